from email.message import EmailMessage

import pytest

from tests.intake.samples import LINES, noted, read, refusal

STORY = "Café. " + " ".join(LINES) + "\n"


def letter(text=STORY, **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë <keeper@example.com>", "The reef"
    message.set_content(text, **options)
    return message


@pytest.mark.parametrize("transfer", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_mail_gives_its_words_and_claims_its_headers(transfer, charset, line_end):
    work = read(bytes(letter(cte=transfer, charset=charset)).replace(b"\n", line_end), "a.txt")
    assert work.text == STORY
    assert work.claims == {"Mail From": "Zoë <keeper@example.com>", "Mail Subject": "The reef"}


def test_mail_is_read_however_it_was_saved():
    data = bytes(letter(cte="base64"))
    assert read(b"%d\n%s<plist/>" % (len(data), data)).text == STORY
    assert read(data.decode().encode("utf-16")).text == STORY
    assert read(data + b"\n" * 60_000).text == STORY
    mailbox = b"From keeper Mon Jun  3 10:00:00 2019\n" + data + b"\n"
    assert read(mailbox * 2).text == f"{STORY}\n{STORY}"


def test_one_alternative_is_read_and_a_forwarded_message_too():
    message = letter("View this in a browser")
    message.add_alternative("<p>See <b>below</b></p>", subtype="html")
    message.add_attachment(letter())
    message.add_attachment("Another work", filename="other.txt")
    work = read(bytes(message))
    assert work.text == f"See below\n\n{STORY}" and noted(work, "attachments")


def test_flowed_lines_are_joined():
    message = letter("A light \nhouse\n", params={"format": "flowed", "delsp": "yes"})
    assert read(bytes(message)).text == "A lighthouse\n"


def test_a_memo_is_not_mail():
    memo = "From: The Keeper\nTo: The Board\n\nSend oil.\n"
    assert read(memo).text == memo and read(memo, "a.eml").text == "Send oil.\n"


def test_mail_that_cannot_be_read_says_why():
    message = letter("")
    message.add_attachment(b"%PDF", "application", "pdf", filename="a.pdf")
    assert "a.pdf is named .pdf but holds only a few words" in refusal(bytes(message))
    assert "cut-short" in refusal(bytes(message)[:-20])
    assert "encrypted" in refusal("Content-Type: application/pkcs7-mime\n\nAAAA")


def test_a_saved_web_page_gives_what_it_shows():
    sheet = "https://example.com/a.css"
    page = letter(f'<link rel="stylesheet" href="{sheet}"><p>{STORY}<p id="x">no', subtype="html")
    page.add_related("#x {display: none}", subtype="css", headers=[f"Content-Location: {sheet}"])
    page.add_related(b"GIF89a", "image", "gif")
    work = read(bytes(page), "a.mhtml")
    assert (work.format, work.text) == ("MHTML", STORY)


SUBTITLES = {
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>Nets & oil</i>\n\n"
    "2\n00:00:03,000 --> 00:00:04,000 X1:0\nsince\n1857\n\n3\n00:00:05,000 --> 00:00:06,000\n",
    "a.vtt": "WEBVTT\nKind: captions\n\nSTYLE\n::cue {}\n\n"
    "opening\n00:01.000 --> 00:02.000 line:0\n"
    "<v Ann>Nets &amp; oil\n\nNOTE private\n\n00:03.000 --> 00:04.000\nsince\n1857\n",
    "rolling.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\n \n"
    "Nets<00:01.200><c> &amp;</c><c> oil</c>\n\n"
    "00:02.000 --> 00:03.000\nNets &amp; oil\nsince\n\n00:03.000 --> 00:04.000\nsince\n1857\n",
    "a.sbv": "0:00:01.000,0:00:02.000\nNets & oil\nsince\n1857\n\n0:00:03.000,0:00:04.000\n",
    "a.ass": "[Script Info]\n[V4+ Styles]\n[Events]\n"
    "Dialogue: 0,0:00:03.00,0:00:04.00,Default,,0,0,0,,since\\N1857\n"
    "Comment: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,private\n"
    "Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\\i1}Nets & oil\n",
    "a.sub": "{10}{20}Nets & oil\n{30}{40}since|1857\n",
    "a.ttml": '<tt xmlns="http://www.w3.org/ns/ttml"><body><div>'
    '<p begin="00:00:01.000" end="00:00:02.000">Nets &amp; oil<br/>since<br/>1857</p>'
    "</div></body></tt>",
}


@pytest.mark.parametrize("name", SUBTITLES)
def test_subtitles_give_their_words_alone(name):
    for data in (SUBTITLES[name], SUBTITLES[name].replace("\n", "\r\n").encode("utf-16")):
        assert read(data, name).text == read(data).text == "Nets & oil\nsince\n1857\n"


def test_subtitles_named_as_plain_text_are_read_as_typed():
    work = read(SUBTITLES["a.srt"], "a.txt")
    assert work.text == SUBTITLES["a.srt"] and noted(work, "name it .srt")
