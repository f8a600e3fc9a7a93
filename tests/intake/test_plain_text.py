import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.intake.samples import noted, pages_of, read, refusal

FRENCH = "Le gardien était là.\n« Où est la lumière ? » dit-il.\n"
RUSSIAN = "Смотритель каждый вечер поднимался на башню и считал корабли, которые шли мимо рифа.\n"
JAPANESE = (
    "灯台守は毎晩塔に登り、岩礁のそばを通る船を数えていました。\n"
    "冬の夜は長く、彼は朝になるまで網を直しながら、ひとりで海の音を聞いていたのです。\n"
)
CHINESE = "守塔人每天晚上都爬上灯塔，数着从礁石旁边经过的船只。冬天的灯要亮十六个小时。\n"
POLISH = (
    "Latarnik każdego wieczoru wspinał się na wieżę i liczył statki, które płynęły obok.\n"
    "Zimą lampa świeciła przez szesnaście godzin, a on musiał naprawiać sieci aż do świtu.\n"
)
GREEK = "Ο φαροφύλακας ανέβαινε κάθε βράδυ στον πύργο και μετρούσε τα πλοία που περνούσαν.\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_a_resaved_text_is_the_same_work(encoding, line_end):
    assert read(FRENCH.replace("\n", line_end).encode(encoding)).text == FRENCH


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("It’s a café.\n", "cp1252"),
        *((RUSSIAN, name) for name in ("cp1251", "koi8-r")),
        *((JAPANESE, name) for name in ("shift_jis", "euc-jp", "iso2022_jp")),
        (CHINESE, "gbk"),
        (POLISH, "cp1250"),
        (GREEK, "cp1253"),
    ],
)
def test_a_guessed_encoding_is_recorded(text, encoding):
    work = read(text.encode(encoding))
    assert work.text == text and noted(work, "guessed")


def test_the_user_can_name_the_encoding():
    assert read(FRENCH.encode("cp850"), encoding="cp850").text == FRENCH
    assert "not valid utf-8 at byte 11" in refusal(FRENCH.encode("cp850"), encoding="utf-8")
    assert "no known encoding" in refusal(b"text", encoding="klingon")


def test_form_feeds_make_pages():
    assert pages_of(read("one\n\ftwo\n\f")) == ["one", "two"]
    work = read("one\ftwo", page=2)
    assert (work.text, work.first_page) == ("two\n", 2)


@given(st.lists(st.text("abé漢 #*<", max_size=8), max_size=8))
def test_every_line_keeps_its_number(lines):
    lines = ["start", *lines, "end"]
    assert read("\r\n".join(lines), "a.txt").text.splitlines() == lines


def test_colour_codes_are_not_part_of_a_word():
    assert read(FRENCH * 9 + "The \x1b[1;32mlamp\x1b[0m").text == FRENCH * 9 + "The lamp\n"


def test_a_timetable_is_not_subtitles():
    assert read("10:30 -> 11:00 Trim the wick\n", "a.srt").text == "10:30 -> 11:00 Trim the wick\n"
