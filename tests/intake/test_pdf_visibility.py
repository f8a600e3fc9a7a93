"""A PDF's text is what its reader sees."""

import random

import pypdfium2 as pdfium
import pytest
from PIL import Image

from forensics_app.intake.pdf import page as page_module
from forensics_app.intake.pdf.page import read_page, read_picture
from tests.intake.samples import LINES, flag, needs_tesseract, noted, read, refusal

SEEN = "The tide was out."
STAMP = [
    "Supplied by the harbour archive to a registered reader on the ninth of June, for study",
    "alone. It may not be passed on, sold, or placed on any network without leave in writing",
    "from the archivist, whose terms can be read at the front desk during opening hours.",
]
FULL_PAGE = "q 600 0 0 800 0 0 cm /I Do Q "
PRINT = [*LINES, *(line.replace("the", "that") for line in LINES)] * 2


def put(text, x=60, y=600, state="", size=12):
    return f"q {state} BT /F {size} Tf {x} {y} Td ({text}) Tj ET Q "


def block(lines, top=620, state="", size=12):
    return "".join(put(line, 60, top - 20 * n, state, size) for n, line in enumerate(lines))


def document(content, page="", form="", image=None, annotations=(), fields=""):
    """One page. `/X Do` draws `form`, as does the appearance 8 0 R; `/I Do` draws `image`."""

    def stream(entries, data):
        return b"<<%s/Length %d>>stream\n%s\nendstream" % (entries.encode(), len(data), data)

    image = (image or flag()).convert("RGB")
    resources = (
        "/Resources<</Font<</F 5 0 R>>/Properties<</Off 6 0 R>>/XObject<</I 7 0 R/X 8 0 R>>"
        "/ExtGState<</Clear<</ca 0>>/Half<</ca .4>>/Multiply<</BM/Multiply>>>>>>"
    )
    listed = " ".join(f"{9 + n} 0 R" for n in range(len(annotations)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R/OCProperties<</OCGs[6 0 R]/D<</OFF[6 0 R]>>>>{fields}>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R{resources}{page}"
        f"/Annots[{listed}]>>",
        stream("", content.encode()),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        "<</Type/OCG/Name(drafts)>>",
        stream(
            f"/Subtype/Image/Width {image.width}/Height {image.height}/BitsPerComponent 8"
            "/ColorSpace/DeviceRGB",
            image.tobytes(),
        ),
        stream(f"/Subtype/Form/BBox[0 0 600 800]{resources}", form.encode()),
        *(f"<</Type/Annot{entries}>>" for entries in annotations),
    ]
    body = b"".join(
        b"%d 0 obj\n%s\nendobj\n" % (number, part if isinstance(part, bytes) else part.encode())
        for number, part in enumerate(objects, 1)
    )
    return b"%PDF-1.7\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF\n"


def text_in(data):
    return read_page(pdfium.PdfDocument(data)[0], []).text


def picture_in(data):
    notes = []
    picture = read_picture(pdfium.PdfDocument(data)[0], notes)
    return hash(picture.tobytes()), " ".join(notes)


def scan_of(content):
    return pdfium.PdfDocument(document(content))[0].render(scale=2).to_pil()


@pytest.fixture(scope="module")
def scan():
    return scan_of(block(PRINT))


SECRET = put("Privileged jottings")
HIDDEN = {
    "white on white": put("secret", state="1 g"),
    "nearly white": put("secret", state=".99 g"),
    "the colour of its ground": "q 0 0 .5 rg 50 590 200 30 re f " + put("secret") + "Q",
    "unpainted": put("secret", state="3 Tr"),
    "a clip for nothing": put("secret", state="7 Tr"),
    "a white outline": put("secret", state="1 Tr 1 G"),
    "transparent": put("secret", state="/Clear gs"),
    "a speck": put("secret", size=0.5),
    "clipped": put("secret", state="0 0 10 10 re W n"),
    "clipped by a triangle": put("secret", state="0 0 m 600 0 l 600 800 l h W n"),
    "off the page": put("secret", x=700) + put("secret", y=-50),
    "under a black box": SECRET + "50 595 200 18 re f",
    "under a box that leaves its tails": SECRET + "50 599.5 200 18 re f",
    "under a white box": SECRET + "1 g 50 595 200 18 re f",
    "under a picture": SECRET + "q 300 0 0 100 40 560 cm /I Do Q",
    "unpainted on a picture": "q 300 0 0 100 40 560 cm /I Do Q " + put("secret", state="3 Tr"),
    "on a layer that is off": f"/OC /Off BDC {SECRET} EMC",
    "on that layer, among seen words": f"/OC /Off BDC {put('secret', 63, 701)} EMC",
}


@pytest.mark.parametrize(("in_form", "turn"), [(False, 0), (True, 90)])
@pytest.mark.parametrize("hidden", HIDDEN.values(), ids=HIDDEN)
def test_hidden_text_is_left_out(hidden, in_form, turn):
    content = put(SEEN, y=700) + hidden
    parts = ("q .9 0 0 .9 20 30 cm /X Do Q", content) if in_form else (content, "")
    assert text_in(document(parts[0], f"/Rotate {turn}", parts[1])) == SEEN


SHOWN = {
    "white on black": "50 590 200 30 re f " + put(SEEN, state="1 g"),
    "pale grey": put(SEEN, state=".85 g"),
    "red on a green as bright": "0 .51 0 rg 50 590 200 30 re f " + put(SEEN, state="1 0 0 rg"),
    "outlined": put(SEEN, state="1 Tr"),
    "small print": put(SEEN, size=3, state="/Half gs"),
    "under a tint": put(SEEN) + "/Half gs 1 1 0 rg 50 590 200 30 re f",
    "under a highlighter": put(SEEN) + "/Multiply gs 1 1 0 rg 50 590 200 30 re f",
    "struck through": put(SEEN) + "50 603 200 1 re f",
    "on a picture": FULL_PAGE + put(SEEN, state="1 g"),
    "over its own white shadow": put(SEEN, 60.3, state="1 g") + put(SEEN),
    "typed over what was whited out": SECRET + "q 1 g 50 595 200 18 re f Q " + put(SEEN),
}


@pytest.mark.parametrize("shown", SHOWN.values(), ids=SHOWN)
def test_text_that_shows_is_kept(shown):
    assert text_in(document(shown)) == SEEN


def test_a_box_takes_out_only_the_words_under_it_and_that_is_noted():
    work = read(document(put("Pay Wenna the rest") + "82 596 41 15 re f"), kind="text")
    assert work.text == "Pay the rest\n" and noted(work, "hidden text")


def test_a_crop_box_takes_out_the_other_half_of_a_spread():
    assert text_in(document(put(SEEN) + put("secret", x=320), "/CropBox[20 30 300 800]")) == SEEN


def test_skipping_the_rendering_of_plain_text_changes_nothing(monkeypatch):
    rng = random.Random(0)
    parts = [f"q {part} Q " for part in (*HIDDEN.values(), *SHOWN.values())]
    pages = [
        "".join(f"q 1 0 0 1 0 {rng.randrange(-500, 150)} cm {part} Q " for part in chosen)
        for chosen in (rng.sample([*parts, *[put(SEEN)] * 10], 4) for _ in range(25))
    ]
    quick = [text_in(document(page)) for page in pages]
    monkeypatch.setattr(
        page_module, "doubtful_text", lambda _, objects, *__: [o for o in objects if o.is_text]
    )
    assert quick == [text_in(document(page)) for page in pages]


def test_a_plain_page_is_not_rendered(monkeypatch):
    monkeypatch.delattr(pdfium.PdfPage, "render")
    content = "q 1 g 0 0 600 800 re f Q 0 0 600 800 re W n 50 700 500 1 re f " + block(LINES)
    assert text_in(document(content)) == "\n".join(LINES)


def test_fields_and_typed_on_text_are_read_and_comments_are_not():
    annotations = [
        "/Subtype/FreeText/Contents(typed on)/Rect[60 400 300 420]",
        "/Subtype/Widget/Parent 11 0 R/Rect[60 500 300 540]",
        "/FT/Tx/T(verse)/Ff 4096/V(first line\\rsecond line)/Kids[10 0 R]",
        "/Subtype/Widget/FT/Tx/T(b)/V(secret)/F 2/Rect[60 300 300 320]",
        "/Subtype/Widget/FT/Tx/T(c)/V(secret)/Ff 8192/Rect[60 250 300 270]",
        "/Subtype/Widget/FT/Btn/T(d)/V/Yes/Rect[60 200 70 210]",
        "/Subtype/Text/Contents(secret)/Rect[400 600 420 620]",
        "/Subtype/FreeText/IT/FreeTextCallout/Contents(secret)/Rect[400 500 500 520]",
    ]
    fields = "/AcroForm<</Fields[11 0 R 12 0 R 13 0 R 14 0 R]>>"
    work = read(document(put(SEEN), annotations=annotations, fields=fields))
    assert work.text.splitlines() == [SEEN, "first line", "second line", "typed on"]
    assert noted(work, "Form fields") and noted(work, "marks and comments")


@pytest.mark.parametrize(("subtype", "text"), [("Highlight", SEEN), ("Square", "")])
def test_a_highlight_hides_nothing_but_a_blacked_out_box_does(subtype, text):
    mark = f"/Subtype/{subtype}/Rect[50 590 300 620]/AP<</N 8 0 R>>"
    assert text_in(document(put(SEEN), form="0 0 600 800 re f", annotations=[mark])) == text


@pytest.mark.parametrize("subtype", ["Square", "Stamp", "FreeText"])
def test_a_reviewers_mark_is_no_part_of_the_picture(subtype):
    mark = f"/Subtype/{subtype}/Rect[100 200 500 600]/AP<</N 8 0 R>>"
    red, blue = "1 0 0 rg 0 0 600 800 re f", "0 0 1 rg 50 50 500 700 re f"
    picture, notes = picture_in(document(blue, form=red, annotations=[mark]))
    assert picture == picture_in(document(blue))[0] and "1 mark that a reviewer added" in notes


def test_a_stamp_is_no_part_of_a_scanned_picture_but_a_headline_is():
    plain, _ = picture_in(document(FULL_PAGE))
    picture, notes = picture_in(document(FULL_PAGE + block(STAMP, 70)))
    assert picture == plain and "a stamp" in notes
    assert picture_in(document(FULL_PAGE + put("SALE", y=30, size=40)))[0] != plain


@pytest.mark.parametrize(
    "content",
    [FULL_PAGE + block(PRINT, state="3 Tr"), block(PRINT) + FULL_PAGE],
    ids=["over", "under"],
)
def test_a_scans_own_text_layer_is_read_without_its_stamp(content, scan, no_programs):
    work = read(document(content + block(STAMP, 70), image=scan))
    assert work.text.splitlines() == PRINT
    assert noted(work, "stored with the scan") and noted(work, "a stamp")
    assert not noted(work, "hidden")


def test_words_blacked_out_on_a_scan_leave_its_text_layer(scan):
    data = document(FULL_PAGE + block(PRINT, state="3 Tr") + "50 595 400 18 re f", image=scan)
    assert text_in(data).splitlines() == [PRINT[0], *PRINT[2:]]


def test_text_under_a_photograph_is_no_transcript():
    grain = Image.frombytes("L", (150, 200), random.Random(0).randbytes(30_000))
    photograph = grain.resize((600, 800), Image.Resampling.BICUBIC)
    assert text_in(document(block(PRINT) + FULL_PAGE, image=photograph)) == ""


STAMPS = {
    "at the foot": block(STAMP, 70),
    "in the middle": block(STAMP, 280),
    "up the side": put(STAMP[0], 0, 0, "0 1 -1 0 30 100 cm"),
    "across the words": put("NOT FOR SALE", 0, 0, ".7 .7 -.7 .7 100 250 cm", 70),
}


@pytest.mark.parametrize("stamp", STAMPS.values(), ids=STAMPS)
def test_a_stamp_is_never_taken_for_a_scans_words(stamp, scan):
    page = read_page(pdfium.PdfDocument(document(FULL_PAGE + stamp, image=scan))[0], [])
    assert page.is_scan and page.has_stamp and page.text == ""


def test_without_tesseract_a_stamped_scan_is_called_a_scan(scan, no_programs):
    assert "is a scan" in refusal(document(FULL_PAGE + block(STAMP, 70), image=scan))


@needs_tesseract
@pytest.mark.parametrize(
    "layer",
    ["".join(STAMPS.values()), block([line[::-1] for line in PRINT], state="3 Tr")],
    ids=["stamps", "a false transcript"],
)
def test_a_scan_is_read_whatever_is_typed_on_it(layer, scan):
    assert read(document(FULL_PAGE + layer, image=scan)).text.splitlines() == PRINT


@pytest.mark.parametrize("lines", [PRINT, LINES[:1]])
def test_a_letter_typed_on_scanned_notepaper_is_no_stamp(lines):
    notepaper = scan_of(put("Harbour Office, Skerry Road, by the old lifeboat station", y=760))
    data = document(FULL_PAGE + block(lines, 700), image=notepaper)
    assert text_in(data).splitlines() == list(lines)


@pytest.mark.parametrize(
    "content", [block(" ".join(line) for line in LINES), block(LINES, state="5 Tc 4 Tw")]
)
def test_spaced_letters_are_closed_up_by_the_width_of_their_gaps(content):
    assert text_in(document(content)).splitlines() == list(LINES)
