"""Every page, frame, slide and picture of a file is listed, cited, and loaded as itself."""

import base64
import hashlib
import io
import pickle
import random
import struct
import zipfile
from dataclasses import astuple
from email.message import EmailMessage

import docx
import pypdfium2 as pdfium
import pytest
from PIL import Image

from forensics_app.intake import limits
from forensics_app.intake.parts import list_parts
from forensics_app.intake.read import load_part, load_parts
from forensics_app.records.errors import ForensicsError
from forensics_app.records.regions import Box
from forensics_app.records.work import ReadOptions
from tests.intake import samples
from tests.intake.samples import LINES, difference, flag, pages_of, read, refusal, saved, zipped
from tests.intake.test_fuzzing import ROUNDS, assert_clear, mutated

FLAG, TURNED = saved(flag(), "PNG"), saved(flag().rotate(180), "PNG")
DATA_URI = "data:image/png;base64," + base64.b64encode(FLAG).decode()


def pictures(data, name, folder=None, **options):
    """Each picture by its citation, having checked that the work agrees with the listing."""
    parts = list_parts(data, name, ReadOptions(**options), folder=folder).of_kind("image")
    found = {}
    for part, work in load_parts(data, pickle.loads(pickle.dumps(parts)), failed=pytest.fail):
        assert (work.page, work.sha256) == (part.page, part.sha256)
        assert part.beside or work.citation == part.citation
        found[part.citation] = work
    return found


def shows_flag(work):
    return difference(work.picture.resize((64, 48)), flag()) < 4


def slides(*shapes):
    """The slides are stored in the reverse of their order."""
    spaces, count = 'xmlns:r="r" xmlns:a="a"', len(shapes)
    link = '<Relationship Id="{}" Type="x/{}" Target="{}"/>'.format
    ids = "".join(f'<sldId id="{256 + n}" r:id="s{n}"/>' for n in range(count))
    order = "".join(link(f"s{n}", "slide", f"slides/slide{count - n}.xml") for n in range(count))
    parts = {
        "ppt/presentation.xml": f"<presentation {spaces}>{ids}</presentation>",
        "ppt/_rels/presentation.xml.rels": f"<Relationships>{order}</Relationships>",
        "ppt/media/a.png": FLAG,
    }
    for n, shape in enumerate(shapes):
        parts[f"ppt/slides/slide{count - n}.xml"] = f"<sld {spaces}>{shape}</sld>"
        related = f"<Relationships>{link('p', 'image', '../media/a.png')}</Relationships>"
        parts[f"ppt/slides/_rels/slide{count - n}.xml.rels"] = related
    return zipped(parts)


def letter(**attachments):
    message = EmailMessage()
    message["Subject"] = "The reef"
    message.set_content("See these.")
    for name, data in attachments.items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message


def test_a_pdf_in_an_archive_gives_each_page_and_the_pictures_on_it():
    prose, small = samples.typed(LINES * 2), b"q 120 0 0 90 300 100 cm /I Do Q"
    spring = samples.pdf(prose, prose + small, b"600 0 0 800 0 0 cm /I Do", image=flag())
    data = zipped({"spring.pdf": spring, "__MACOSX/._spring.pdf": "litter"})
    contents = list_parts(data, "all.zip")
    listed = [(p.citation, p.page, p.is_print) for p in contents.of_kind("image")]
    assert listed == [
        ("all.zip › spring.pdf, page 1", 1, True),
        ("all.zip › spring.pdf, page 2", 2, True),
        ("all.zip › spring.pdf, page 2, picture 1", 2, False),
        ("all.zip › spring.pdf, page 3", 3, False),
    ]
    _, page, placed, _ = contents.of_kind("image")
    assert page.sheet == placed.sheet and placed.sha256 == hashlib.sha256(data).hexdigest()
    assert placed.box == Box(0.5, 610 / 800, 0.7, 700 / 800)
    work = load_part(data, placed)
    assert shows_flag(work) and samples.noted(work, hashlib.sha256(spring).hexdigest())
    drafts = [work for _, work in load_parts(data, [page, placed], side=400)]
    assert drafts[0].picture.size == (300, 400) and drafts[1].digest == work.digest


def test_a_file_attached_to_a_pdf_is_a_part_of_it():
    document, file = pdfium.PdfDocument(samples.pdf(samples.typed(LINES * 2))), io.BytesIO()
    document.new_attachment("art.png").set_data(FLAG)
    document.save(file)
    part = list_parts(file.getvalue(), "a.pdf").of_kind("image")[-1]
    assert part.citation == "a.pdf › art.png" and shows_flag(load_part(file.getvalue(), part))


@samples.needs_tesseract
def test_a_screenshot_too_tall_to_recognise_is_cut_between_its_lines(monkeypatch):
    monkeypatch.setattr("forensics_app.intake.scans._MOST_ROWS", 250)  # within a line
    page = samples.scanned_page([""] * 5 + [LINES[0]] * 3)
    assert read(saved(page, "PNG"), kind="text").text.count(LINES[0]) == 3


def test_a_picture_that_a_pdf_covers_stays_covered():
    data = samples.pdf(b"q 120 0 0 90 300 100 cm /I Do Q 0 g 290 90 140 110 re f", image=flag())
    placed = list_parts(data, "a.pdf").of_kind("image")[1]
    assert load_part(data, placed).picture.convert("L").getextrema() == (0, 0)


@pytest.mark.parametrize(("format_name", "noun"), [("GIF", "frame"), ("TIFF", "page")])
def test_frames_loaded_together_are_those_loaded_alone(format_name, noun):
    others = [flag().rotate(180), flag()]
    data = saved(Image.new("RGB", (64, 48)), format_name, save_all=True, append_images=others)
    found = pictures(data, "a")
    assert list(found) == [f"a, {noun} {n}" for n in (1, 2, 3)]
    assert [w.digest for w in found.values()] == [read(data, page=n).digest for n in (1, 2, 3)]
    assert shows_flag(found[f"a, {noun} 3"])
    assert list(pictures(data, "a", page=2)) == [f"a, {noun} 2"]


def test_the_strips_of_a_long_picture_keep_the_pixels_that_the_whole_loses(monkeypatch):
    monkeypatch.setattr("forensics_app.intake.colour._REDUCE_ABOVE_PIXELS", 300_000)
    monkeypatch.setattr("forensics_app.intake.colour.reduction_factor", lambda s: 1 + (s[1] > 600))
    long = Image.new("RGB", (300, 1400), "white")
    long.paste(flag(), (10, 880))  # across the end of the second strip
    whole, *strips = pictures(saved(long, "PNG"), "a.png").values()
    assert whole.picture.size == (150, 700)
    assert [work.place for work in strips] == [f"strip {n} of 4" for n in (1, 2, 3, 4)]
    assert strips[2].picture.crop((10, 280, 74, 328)).tobytes() == flag().tobytes()


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_strip_lies_where_its_box_says(orientation):
    exif = Image.Exif()
    exif[274] = orientation
    data = saved(flag((1000, 40)), "JPEG", exif=exif)
    part, whole = list_parts(data, "a.jpg").of_kind("image")[1], read(data).picture
    left, top, right, bottom, _ = astuple(part.box)
    corners = left * whole.width, top * whole.height, right * whole.width, bottom * whole.height
    assert whole.crop(corners).tobytes() == load_part(data, part).picture.tobytes()


def test_a_word_file_gives_pictures_on_the_pages_that_it_records():
    document, file = docx.Document(), io.BytesIO()
    document.sections[0].header.paragraphs[0].add_run().add_picture(io.BytesIO(TURNED))
    document.add_paragraph("One")
    document.add_page_break()
    run = document.add_paragraph().add_run()
    run._r.append(docx.oxml.OxmlElement("w:lastRenderedPageBreak"))
    run.add_picture(io.BytesIO(FLAG))
    hidden = document.add_paragraph().add_run()
    hidden.font.hidden = True
    hidden.add_picture(io.BytesIO(saved(flag(), "GIF")))
    document.save(file)
    found = pictures(file.getvalue(), "a.docx")
    assert {cited: (work.page, shows_flag(work)) for cited, work in found.items()} == {
        "a.docx › page 2, picture 1": (2, True),
        "a.docx › header or footer, picture 1": (None, False),
    }


def test_slides_give_their_words_and_pictures_in_the_order_shown():
    words = "<a:p><a:t>Light</a:t><a:br/><a:t>house</a:t></a:p>"
    hidden = '<sp><nv><cNvPr hidden="1"/></nv><a:p><a:t>Unseen</a:t></a:p></sp>'
    data = slides(words + hidden, "", '<fill><a:blip r:embed="p"/></fill>')
    assert pages_of(read(data, "a.pptx")) == ["Light\nhouse", "", ""]
    ((cited, work),) = pictures(data, "a.pptx").items()
    assert (cited, work.page, shows_flag(work)) == ("a.pptx › slide 3, picture 1", 3, True)
    assert not pictures(data, "a.pptx", page=1)


def test_a_document_with_no_words_is_read_as_its_first_picture():
    work = read(slides("", '<fill><a:blip r:embed="p"/></fill>'), "a.pptx")
    assert shows_flag(work) and work.page == 2 and work.in_part


@pytest.mark.parametrize(
    "markup",
    [
        f'<img src="{DATA_URI}">',
        f"<IMG SRC={DATA_URI.rstrip('=')}>",
        f'<img src="{DATA_URI[:60]}\r\n{DATA_URI[60:].replace("+", "&#43;")}">',
        f'<img srcset="{DATA_URI} 1x, {DATA_URI} 2x">',
        f'<style>:root{{--a:url("{DATA_URI}")}}</style>',
        f'<div style="background:url({DATA_URI})"></div>',
    ],
    ids=range(6),
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_web_page_gives_the_pictures_that_it_holds(markup, encoding):
    ((cited, work),) = pictures(f"<html>Shop {markup}".encode(encoding), "a.html").items()
    assert cited == "a.html › picture 1" and shows_flag(work)


def test_only_files_in_a_web_page_s_own_folder_are_read(tmp_path):
    folder, private = tmp_path / "saved", tmp_path / "private.png"
    (folder / "a page_files").mkdir(parents=True)
    (folder / "a page_files" / "1.png").write_bytes(FLAG)
    private.write_bytes(TURNED)
    (folder / "link.png").symlink_to(private)
    out = ["../private.png", "%2e%2e/private.png", "..\\private.png", private, private.as_uri()]
    addresses = ["./a%20page_files/1.png?w=2", "link.png", "https://shop.example/1.png", *out]
    counter = '<img width="1" src="https://shop.example/seen.gif">'
    data = ("<html>" + counter + "".join(f'<img src="{one}">' for one in addresses)).encode()
    ((cited, work),) = pictures(data, "a.html", folder).items()
    assert cited == "a.html › a page_files/1.png" and shows_flag(work)
    assert work.sha256 == hashlib.sha256(FLAG).hexdigest()
    assert "links to 7 pictures" in list_parts(data, "a.html", folder=folder).unseen[0]


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_mail_gives_its_attachments_however_they_are_nested(line_end):
    outer = letter(**{"Zoë’s.zip": zipped({"art/1.png": FLAG})})
    outer.add_attachment(letter(**{"2.png": TURNED}), filename="first.eml")
    found = pictures(bytes(outer).replace(b"\n", line_end), "a.eml")
    assert {cited: shows_flag(work) for cited, work in found.items()} == {
        "a.eml › Zoë’s.zip › art/1.png": True,
        "a.eml › first.eml › 2.png": False,
    }


def test_a_message_that_is_forwarded_in_base64_is_opened():
    inner = base64.encodebytes(bytes(letter(**{"1.png": FLAG})))
    data = (
        b"MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: "
        b"message/rfc822\nContent-Transfer-Encoding: base64\n\n" + inner + b"--b--\n"
    )
    assert list(pictures(data, "a.eml")) == ["a.eml › forwarded message.eml › 1.png"]


def test_a_saved_page_tells_the_pictures_that_it_holds_from_those_that_it_lacks():
    page = EmailMessage()
    page.set_content('<img src="1.png"><img src="2.png">', "html")
    page["Content-Location"] = "https://shop.example/"
    page.add_related(FLAG, "image", "png", headers=["Content-Location: https://shop.example/1.png"])
    assert list(pictures(bytes(page), "a.mhtml")) == ["a.mhtml › 1.png"]
    assert "links to 1 picture " in list_parts(bytes(page), "a.mhtml").unseen[0]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_odd_names_are_only_labels():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name in ("../up.png", "C:\\x\x1b[2J.png", "twice.png", "XXt.png"):
            archive.writestr(name, FLAG)
        archive.writestr("twice.png", TURNED)
    found = pictures(file.getvalue().replace(b"XXt", "ét".encode()), "a.zip")
    assert {cited.removeprefix("a.zip › "): shows_flag(w) for cited, w in found.items()} == {
        **dict.fromkeys(("../up.png", "C:/x\ufffd[2J.png", "twice.png", "ét.png"), True),
        "twice.png (2)": False,
    }


def test_a_member_that_cannot_be_read_fails_alone():
    data = bytearray(zipped({"locked.png": FLAG, "cut.png": FLAG[:-40], "whole.png": FLAG}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    contents, faults = list_parts(bytes(data), "a.zip"), []
    assert [s.partition(";")[0] for s in contents.unread] == ["a.zip › locked.png is encrypted"]
    loaded = load_parts(
        bytes(data), contents.of_kind("image"), failed=lambda _, s: faults.append(s)
    )
    assert [part.citation for part, _ in loaded] == ["a.zip › whole.png"]
    assert [s.partition(" is ")[0] for s in faults] == ["a.zip › cut.png"]


def test_an_archive_that_is_all_encrypted_says_so():
    data = bytearray(zipped({"a.png": FLAG}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    assert "a.png is encrypted" in refusal(bytes(data), "a.zip")


def test_files_past_a_limit_are_refused_before_they_are_unpacked(monkeypatch):
    bomb = bytearray(zipped({"a.png": FLAG}))
    struct.pack_into("<I", bomb, bomb.index(b"PK\x01\x02") + 24, 1024**3)
    assert "unpacks to 1,024 MB" in refusal(zipped({"a": FLAG, "b.zip": bytes(bomb)}), "a.zip")
    deep = FLAG
    for _ in range(limits.MAX_CONTAINER_DEPTH):
        deep = zipped({"a": deep})
    assert shows_flag(read(deep, "a.zip"))
    assert "too deeply" in refusal(zipped({"a": deep}), "a.zip")
    monkeypatch.setattr(limits, "MAX_PARTS", 3)
    assert "3 parts" in refusal(zipped({"a": FLAG, "b": FLAG}), "a.zip")


def test_a_file_that_changes_after_it_was_listed_is_not_read(tmp_path):
    (path := tmp_path / "a.png").write_bytes(TURNED)
    with pytest.raises(ForensicsError, match="changed"):
        load_part(path, list_parts(FLAG, "a.png").parts[0])


@pytest.mark.parametrize("name", ["a.zip", "a.pptx", "a.eml", "a.html"])
def test_a_damaged_container_is_listed_or_refused(name):
    with zipfile.ZipFile(io.BytesIO(slides('<f><a:blip r:embed="p"/></f>'))) as deck:
        markup = {part: deck.read(part).decode("latin-1") for part in deck.namelist()}
    seed = {
        "a.zip": zipped({"a.png": FLAG, "b.zip": zipped({"c.txt": "Light"})}),
        "a.pptx": markup,
        "a.eml": bytes(letter(**{"é.png": FLAG})),
        "a.html": f'<html><img srcset="a 1x" src="{DATA_URI}">'.encode(),
    }[name]
    chance = random.Random(name)
    for _ in range(ROUNDS):
        try:
            parts = list_parts(data := mutated(seed, chance), name).parts
        except ForensicsError as error:
            assert_clear(error, name)
            continue
        for part, work in load_parts(data, [part for part in parts if not part.recognised]):
            assert work.kind == part.kind and work.citation.encode()
