"""Damaged files end in a work or a clear refusal. FORENSICS_FUZZ_ROUNDS asks for a longer run."""

import os
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics_app.intake.dates import parse_date
from forensics_app.intake.metadata import read_metadata
from forensics_app.intake.pairs import read_pairs
from forensics_app.records.errors import ForensicsError
from tests.intake import samples
from tests.intake.samples import LINES, flag, read, run, saved, zipped

ROUNDS = int(os.environ.get("FORENSICS_FUZZ_ROUNDS", "60"))
PROSE = "Café " + " ".join(LINES)
SPLINTERS = (
    *(b"\0", b"\xff\xff\xff\x7f", b"-1", b"99999999999", b"<", b"&#0;", b"&#xd800;", b'"', b"\f"),
    *(b"{", b"}", b"\\u-1", b"\\bin9 ", b"\\ansicpg0", b"\r", b"\n", b"\xc2\xb2", b"\xed\xa0\x80"),
)


def _pictures():
    tagged, small = flag(), flag((16, 12))
    tagged.getexif().update({274: 6, 315: "The Keeper"})
    exif = tagged.getexif().tobytes()
    frames = {"save_all": True, "append_images": [small.rotate(180)]}
    return {
        **{name: saved(small, name, exif=exif) for name in ("JPEG", "AVIF", "BMP")},
        **{
            name: saved(small, name, exif=exif, **frames) for name in ("PNG", "TIFF", "WebP", "GIF")
        },
        "PSD": samples.psd(flag((4, 4)).convert("RGBA").split(), 3, 8, -1, [(1058, exif)]),
        "RAW": samples.camera_raw(small, 6),
    }


SEEDS = {
    **_pictures(),
    "a.txt": PROSE.encode("utf-16"),
    "b.txt": PROSE.encode("cp1252"),
    "a.md": f"---\na: b\n---\n# A\n\n> *{PROSE}*\n```\nx\n```\n|a|\n|-|\n<p>[a](b)</p>".encode(),
    "a.html": f'<html><meta charset="cp1252"><title>A</title><pre>{PROSE}<br>'.encode("cp1252"),
    "a.fountain": f"Title: A\n\nINT. A #1#\n\n@B\n*{PROSE}* [[x]] /* y */".encode(),
    "a.fdx": b'<FinalDraft><Content><Paragraph Type="Action"><SceneProperties Page="2"/>'
    b"<Text>Light</Text></Paragraph></Content></FinalDraft>",
    "a.rtf": rb"{\rtf1\ansicpg1252{\fonttbl{\f0\fcharset128 A;}}{\info{\title T}}\uc1\u945?"
    rb"\'e9 a\par{\*\footnote b}\page{\pict\bin2 xx}c}",
    "a.eml": b"Subject: =?utf-8?q?A?=\nContent-Type: multipart/mixed; boundary=b\n\n--b\n"
    b"Content-Type: text/html; charset=utf-8\n\n<style>.a{display:none}</style>Light\n--b--\n",
    "a.srt": f"1\n00:00:01,000 --> 00:00:02,000\n<i>{PROSE}</i>\n".encode(),
    "DOCX": samples.docx_parts(f'<w:p>{run(PROSE)}<w:r><w:br w:type="page"/></w:r></w:p>'),
    "ODT": samples.odt_parts(f'<text:p>{PROSE}<text:s text:c="3"/></text:p>'),
    "EPUB": samples.epub_parts(f"<p>{PROSE}</p>"),
    "PDF": samples.pdf((samples.typed(LINES), b" ")),
    "SVG": samples.svg('<path d="M0 0L9 9H2z"/>', 'viewBox="0 0 400 10"'),
}


def mutated(seed, chance):
    if isinstance(seed, dict):  # damage inside a part gets past the archive's checksums
        if chance.random() < 0.3:
            return mutated(zipped(seed), chance)
        name = chance.choice(list(seed))
        return zipped(seed | {name: mutated(seed[name].encode(), chance)})
    data = bytearray(seed)
    for _ in range(chance.randint(1, 3)):
        at, span, how = chance.randrange(len(data) + 1), chance.randint(1, 30), chance.random()
        if how < 0.45:
            data[at : at + 1] = chance.randbytes(1)
        elif how < 0.65:
            data[at:at] = chance.choice(SPLINTERS)
        elif how < 0.8 and (numbers := list(re.finditer(rb"\d+", bytes(data)))):
            data[slice(*chance.choice(numbers).span())] = chance.choice(SPLINTERS)
        elif how < 0.95:
            data[at : at + span] = data[at : at + span] * chance.choice((0, 2))
        else:
            del data[at:]
    return bytes(data)


def assert_clear(error, name):
    assert re.fullmatch(rf"{re.escape(name)} .+; .+\.", str(error)), str(error)


@pytest.mark.parametrize("name", SEEDS)
def test_a_damaged_work_is_read_or_refused(name, no_programs):
    chance = random.Random(name)
    for _ in range(
        ROUNDS // 20 if name in ("PDF", "SVG", "RAW") else ROUNDS
    ):  # these start a process
        try:
            work = read(mutated(SEEDS[name], chance), name, page=chance.choice((None, None, 2)))
        except ForensicsError as error:
            assert_clear(error, name)
            continue
        " ".join([work.digest, *work.notes, *work.claims, *work.claims.values()]).encode()
        if work.picture:
            assert work.picture.mode == "RGB" and min(work.picture.size) > 0
        else:
            assert work.text.strip() and work.text.endswith("\n") and "\r" not in work.text
            assert list(work.page_starts) == sorted(set(work.page_starts))


@pytest.mark.parametrize("reader", [read_pairs, read_metadata])
def test_a_damaged_table_is_read_or_refused(reader, tmp_path):
    seed = b'Title\nfile,a,b,role,created\n"x, 1.png",y,z,control,13/02/2024\nw,y,z,,3 May 1857\n'
    chance, path = random.Random(reader.__name__), tmp_path / "list.csv"
    for _ in range(5 * ROUNDS):
        path.write_bytes(mutated(seed, chance))
        try:
            assert reader(path)
        except ForensicsError as error:
            assert_clear(error, path.name)


@given(st.text("0123456789/-.: maydec²٣T", max_size=14))
def test_typed_dates_give_iso_or_a_refusal(text):
    try:
        assert re.fullmatch(r"[0-9]{4}(-\d\d){0,2}", parse_date(text))
    except ForensicsError as error:
        assert_clear(error, "The date")
