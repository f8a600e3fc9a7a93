"""Small files of every format, written here so that their content is known."""

import io
import struct
import zipfile
import zlib

import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFont, ImageStat

from forensics_app.intake.programs import find_program
from forensics_app.intake.read import read_bytes
from forensics_app.records.errors import ForensicsError
from forensics_app.records.work import ReadOptions

LINES = (
    "The keeper climbed the tower every evening",
    "and counted the ships that passed the reef.",
    "In winter the lamp burned for sixteen hours",
    "and he mended nets until the morning came.",
)
_ODT_PREFIXES = ("office", "text", "style", "fo", "dc", "table", "draw")
needs_tesseract = pytest.mark.skipif(not find_program("tesseract"), reason="needs Tesseract")


def read(data, name="sample", **options):
    return read_bytes(
        data.encode() if isinstance(data, str) else data, name, ReadOptions(**options)
    )


def refusal(data, name="sample", **options):
    with pytest.raises(ForensicsError) as caught:
        read(data, name, **options)
    message = str(caught.value)
    assert message.startswith(name) and "; " in message and "\n" not in message
    return message


def noted(work, words):
    return any(words in note for note in work.notes)


def pages_of(work):
    ends = (*work.page_starts[1:], None)
    return [work.text[start:end].strip() for start, end in zip(work.page_starts, ends, strict=True)]


def flag(size=(64, 48)):
    """No turn or mirroring leaves it the same."""
    picture = Image.new("RGB", size, (30, 60, 200))
    picture.paste((220, 40, 30), (0, 0, size[0] // 2, size[1] // 3))
    picture.paste((240, 220, 60), (size[0] // 2, size[1] // 2, *size))
    return picture


def difference(a, b):
    assert a.size == b.size
    return max(ImageStat.Stat(ImageChops.difference(a, b)).mean)


def saved(picture, format_name, **options):
    file = io.BytesIO()
    picture.save(file, format_name, **options)
    return file.getvalue()


def scanned_page(lines=LINES):
    page = Image.new("L", (700, 420), 245)
    for row, line in enumerate(lines):
        ImageDraw.Draw(page).text((50, 60 + 30 * row), line, 20, ImageFont.load_default(15))
    return page


def png_header(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT" + zlib.compress(b"\0")) + chunk(b"IEND")


def psd(planes, colour=3, depth=8, layer_count=0, resources=(), version=1):
    block = b"".join(
        struct.pack(">4sHHI", b"8BIM", key, 0, len(value)) + value + b"\0" * (len(value) % 2)
        for key, value in resources
    )
    length = "I" if version == 1 else "Q"
    layer = bytes(18) + b"8BIMnorm\xff\0\0\0" + struct.pack(">I12x", 12)
    info = struct.pack(">h", layer_count) + layer * abs(layer_count)
    layers = struct.pack(f">{length}{length}", 4 * version + len(info), len(info)) + info
    width, height = planes[0].size
    header = struct.pack(">4sH6xHIIHH", b"8BPS", version, len(planes), height, width, depth, colour)
    samples = bytes(v for plane in planes for v in plane.tobytes() for _ in range(depth // 8))
    return header + struct.pack(">II", 0, len(block)) + block + layers + b"\0\0" + samples


def camera_raw(preview, orientation=1):
    """A DNG: a JPEG preview, and sensor data that is bright on the left and dark on the right."""

    def directory(tags):
        fields = {t: v if isinstance(v, tuple) else (4, 1, v) for t, v in sorted(tags.items())}
        entries = b"".join(struct.pack("<HHII", tag, *field) for tag, field in fields.items())
        return (struct.pack("<H", len(tags)) + entries).ljust(300, b"\0")

    sensor = (struct.pack("<H", 40_000) * 48 + struct.pack("<H", 1_000) * 48) * 64
    jpeg = saved(preview, "JPEG", quality=95)
    first = {254: 1, 256: preview.width, 257: preview.height, 258: (3, 1, 8), 259: (3, 1, 7)}
    first |= {262: (3, 1, 6), 271: (2, 4, 0x6D6143), 273: 608, 274: (3, 1, orientation)}
    first |= {277: (3, 1, 3), 279: len(jpeg), 330: 308, 50706: (1, 4, 0x0401)}
    raw = {254: 0, 256: 96, 257: 64, 258: (3, 1, 16), 259: (3, 1, 1), 262: (3, 1, 32803)}
    raw |= {273: 608 + len(jpeg), 277: (3, 1, 1), 279: len(sensor)}
    raw |= {33421: (3, 2, 0x20002), 33422: (1, 4, 0x02010100)}
    return b"II*\0\x08\0\0\0" + directory(first) + directory(raw) + jpeg + sensor


def svg(body, attributes='viewBox="0 0 40 30"'):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {spaces} {attributes}>{body}</svg>".encode()


def typed(lines, left=60, top=740):
    shown = " ".join(f"({line}) '" for line in lines)
    return f"BT /F 11 Tf 14 TL {left} {top} Td {shown} ET ".encode()


def pdf(*contents, font=b"/Subtype/Type1/BaseFont/Helvetica", image=None, extra=b""):
    """A page for each content stream. `image` is drawn by `/I Do`; `extra` is object 5."""

    def stream(data, entries=b""):
        data = data if entries else zlib.compress(data)
        entries = entries or b"/Filter/FlateDecode"
        return b"<<%s/Length %d>>stream\n%s\nendstream" % (entries, len(data), data)

    picture = b"null"
    if image:
        space = {"L": b"Gray", "RGB": b"RGB", "CMYK": b"CMYK"}[image.mode]
        entries = b"/Subtype/Image/Width %d/Height %d/BitsPerComponent 8" % image.size
        picture = stream(image.tobytes(), entries + b"/ColorSpace/Device" + space)
    kids = b" ".join(b"%d 0 R" % (7 + 2 * index) for index in range(len(contents)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%s]/MediaBox[0 0 600 800]>>" % (len(contents), kids),
        b"<</Type/Font%s>>" % font,
        picture,
        stream(extra),
        b"<</Author(The Keeper)>>",
    ]
    resources = b"/Resources<</Font<</F 3 0 R>>/XObject<</I 4 0 R>>>>"
    for content in contents:
        page = b"<</Type/Page/Parent 2 0 R%s/Contents %d 0 R>>" % (resources, len(objects) + 2)
        objects += [page, stream(*content) if isinstance(content, tuple) else stream(content)]
    body, table = bytearray(b"%PDF-1.4\n"), bytearray(b"0000000000 65535 f \n")
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(objects) + 1
    ending = b"xref\n0 %d\n%strailer<</Size %d/Root 1 0 R/Info 6 0 R>>\nstartxref\n%d\n%%%%EOF\n"
    return bytes(body) + ending % (size, table, size, len(body))


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
    return file.getvalue()


def docx_parts(body, prologue="", footnotes=""):
    spaces = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="mc"'
    relation = '<Relationship Type="x/officeDocument" Target="word/document.xml"/>'
    document = f"{prologue}<w:document {spaces}><w:body>{body}</w:body></w:document>"
    return {
        "_rels/.rels": f"<Relationships>{relation}</Relationships>",
        "word/document.xml": document,
        "word/footnotes.xml": f"<w:footnotes {spaces}>{footnotes}</w:footnotes>",
    }


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def flat_odt(body, styles=""):
    spaces = " ".join(f'xmlns:{name}="{name}"' for name in _ODT_PREFIXES)
    return (
        f"<office:document {spaces}><office:meta><dc:creator>The Keeper</dc:creator></office:meta>"
        f"<office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:text>{body}</office:text></office:body></office:document>"
    )


def odt_parts(body, styles=""):
    return {"mimetype": "application/vnd.oasis.opendocument.text"} | {
        "content.xml": flat_odt(body, styles)
    }


def epub_parts(*chapters):
    """The chapters are stored in the reverse of their reading order."""
    numbers = range(len(chapters))
    items = "".join(f'<item id="c{n}" href="text/part%20{n}.xhtml"/>' for n in reversed(numbers))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    page = '<?xml version="1.0"?><html><head><title/></head><body>{}</body></html>'
    return {
        "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
        "book/a.opf": "<package><metadata><creator>The Keeper</creator></metadata>"
        f"<manifest>{items}</manifest><spine>{spine}</spine></package>",
        **{f"book/text/part {n}.xhtml": page.format(chapters[n]) for n in reversed(numbers)},
    }
