"""Tells apart the formats that first bytes do not: those that are ZIP archives, or text."""

import re
import zlib
from dataclasses import replace

from forensics_app.intake.archive import Archive, expands_too_far, parse_xml
from forensics_app.intake.documents import (
    epub,
    html,
    opendocument,
    screenplay,
    slides,
    subtitles,
    word,
)
from forensics_app.intake.faults import (
    NothingToRead,
    Refusal,
    check_file_size,
    damaged,
    decoding,
    is_archive,
)
from forensics_app.intake.isolation import isolated, isolated_if_long
from forensics_app.intake.limits import MAX_MARKUP_BYTES
from forensics_app.intake.reading import Reading, Source, check_length, decode, unify_line_ends

_HEAD = 20_000
_FIRST_TAG = re.compile(
    r"(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*+<([\w:.-]+)[\s/>]",
    re.DOTALL | re.IGNORECASE,
)
_HTML_ROOTS = ("html", "head", "body", "meta", "title")
_WORD_XML_ROOTS = ("w:wordDocument", "pkg:package")
_MARKDOWN_SIGNS = (r"^#{1,6} \S", r"\[[^\[\]\n]+\]\([^()\s]+\)|\*\*\w[^*\n]*\*\*|^```")
_FOUNTAIN_SIGNS = (r"\A\s*Title:", r"^(INT|EXT)[. ]")
_TIMING = re.compile(rf"^(?=.{{0,20}}\d[.,]\d){subtitles.TIMING}$", re.MULTILINE)
_SUBTITLES = re.compile(r"\s*+(?:WEBVTT\b|\[Script Info\]|\{\d+\}\{\d+\})")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
# Apple Mail puts a length before the headers, and a mailbox a "From " line.
_HEADERS = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?P<length>\d+ *\n)?"
    rb"(?P<headers>(?:From .*\n)?(?:[!-9;-~]++:.*\n(?:[ \t].*\n)*+)++)"
)
_MAIL_HEADER = re.compile(rb"^(?:MIME-Version|Message-ID|Content-Type|Return-Path):", re.I | re.M)
_OTHER_ARCHIVES = {
    "xl/": "a spreadsheet, not a work; print it to PDF to analyse it",
    "index/document.iwa": "an Apple iWork file, which is not supported; export it as PDF or DOCX",
}


def read(source: Source) -> Reading:
    if source.format == "ZIP":
        return _read_archive(Archive(source.data))
    if mail := _as_mail(source):  # before decoding, since each part has its own encoding
        return isolated_if_long("documents.mail", mail)
    notes: list[str] = []
    data = _unpacked(source.data) if source.format == "SVGZ" else source.data
    text = decode(data, source.options.encoding, notes)
    root = _root_of(text)
    if root.rpartition(":")[2] == "svg":
        reading: Reading = isolated("svg", replace(source, data=_utf8(text), format="SVG"))
    elif root == "FinalDraft":
        reading = screenplay.read_final_draft(parse_xml(_utf8(text), "Final Draft", "utf-8"))
    elif root == "office:document":
        reading = opendocument.read_parts(parse_xml(_utf8(text), "ODT", "utf-8"))
    elif root in _WORD_XML_ROOTS:
        raise Refusal("is a Word XML file, which is not supported; save it as DOCX")
    elif root == "SAMI" or (root == "tt" and "/ns/ttml" in text[:_HEAD]):
        reading = isolated_if_long("documents.subtitles", Source(_utf8(text), "subtitle"))
    elif _is_html(text[:_HEAD], root, source.suffix):
        reading = html.read(text, xhtml=source.suffix == ".xhtml")
    elif mail := _as_mail(replace(source, data=_utf8(text))):  # saved again as UTF-16
        reading = isolated_if_long("documents.mail", mail)
    else:
        reading = _read_typed(text, source)
    reading.notes[:0] = notes
    return reading


def archive_format(archive: Archive) -> str:
    if "META-INF/container.xml" in archive:
        return "EPUB"
    if "content.xml" in archive and "mimetype" in archive:
        return "ODT"
    if "_rels/.rels" in archive and any(name.startswith("word/") for name in archive.names):
        return "DOCX"
    if "ppt/presentation.xml" in archive:
        return "PPTX"
    for prefix, what in _OTHER_ARCHIVES.items():
        if any(name.startswith(prefix) for name in archive.names):
            raise Refusal(f"is {what}")
    return "ZIP"


def _read_archive(archive: Archive) -> Reading:
    readers = {"EPUB": epub.read, "ODT": opendocument.read, "DOCX": word.read, "PPTX": slides.read}
    if reader := readers.get(archive_format(archive)):
        return reader(archive)
    raise NothingToRead(
        "holds no picture or text that can be read; check that it is the right file"
    )


def opened_as(source: Source) -> Source:
    """Names the format of a ZIP or a text where it can hold pictures. Markup comes as UTF-8."""
    if source.format == "ZIP":
        return replace(source, format=archive_format(Archive(source.data)))
    if source.format != "text":
        return source
    if mail := _as_mail(source):
        return mail
    text = decode(source.data, source.options.encoding, [])
    root, recoded = _root_of(text), replace(source, data=_utf8(text))
    if root.rpartition(":")[2] == "svg":
        return replace(source, format="SVG")
    if _is_html(text[:_HEAD], root, source.suffix):
        return replace(recoded, format="HTML")
    return _as_mail(recoded) or source


def _root_of(text: str) -> str:
    first = _FIRST_TAG.match(text[:_HEAD])
    return first[1] if first else ""


def _as_mail(source: Source) -> Source | None:
    """A memo also starts with "From:", so it takes a mail program's header or name."""
    check_file_size(len(source.data), MAX_MARKUP_BYTES)
    if b"\n" not in source.data[:_HEAD]:  # as old Mac mail programs saved it
        source = replace(source, data=source.data.replace(b"\r", b"\n"))
    found, page = _HEADERS.match(source.data[: 10 * _HEAD]), source.suffix in (".mht", ".mhtml")
    if not found or not (page or source.suffix == ".eml" or _MAIL_HEADER.search(found[0])):
        return None
    start = found.start("headers")
    end = start + int(found["length"][:12]) if found["length"] else None
    page = page or b"<Saved by " in found[0]
    return replace(source, data=source.data[start:end], format="MHTML" if page else "Mail")


def _utf8(text: str) -> bytes:
    return text.lstrip().encode(errors="replace")


def _unpacked(data: bytes) -> bytes:
    inflater = zlib.decompressobj(wbits=31)
    with decoding("SVGZ"):
        if b"<svg" not in inflater.copy().decompress(data[:_HEAD], _HEAD):
            raise is_archive()
        unpacked = inflater.decompress(data, MAX_MARKUP_BYTES)
    if not inflater.eof:
        raise expands_too_far() if len(unpacked) == MAX_MARKUP_BYTES else damaged("SVGZ")
    return unpacked


def _is_html(head: str, root: str, suffix: str) -> bool:
    if root.lower() in _HTML_ROOTS or re.match(r"\s*<!doctype html", head, re.IGNORECASE):
        return True
    if suffix in (".html", ".htm", ".xhtml"):
        return bool(re.search(r"<[a-zA-Z]\w*[\s/>]", head))
    return root.lower() in ("p", "div", "h1", "article") and suffix not in (".md", ".markdown")


def _read_typed(text: str, source: Source) -> Reading:
    """Markdown, Fountain and subtitles are valid plain text, so here the name has a say."""
    check_length(len(text))
    head, suffix = unify_line_ends(text[:_HEAD]), source.suffix

    def shows(signs: tuple[str, ...]) -> bool:
        return suffix != ".txt" and all(re.search(sign, head, re.MULTILINE) for sign in signs)

    def parsed(module: str, format_name: str) -> Reading:
        data = unify_line_ends(text).encode(errors="replace")
        return isolated_if_long(f"documents.{module}", Source(data, format_name))

    opening = head if suffix in (".srt", ".vtt") else "\n".join(head.lstrip().split("\n")[:3])
    timed = _SUBTITLES.match(head) or _TIMING.search(opening)
    if timed and suffix != ".txt":
        return parsed("subtitles", "subtitle")
    if suffix in (".fountain", ".spmd") or shows(_FOUNTAIN_SIGNS):
        return screenplay.read_fountain(unify_line_ends(text))
    if suffix in (".md", ".markdown") or shows(_MARKDOWN_SIGNS):
        return parsed("markdown", "Markdown")
    reading = Reading("plain text", text=_TERMINAL_COLOUR.sub("", text))
    if len(reading.text) < len(text):
        reading.notes.append("Left out: a terminal's colour codes.")
    if timed:
        reading.notes.append("It is read as typed; name it .srt to leave its subtitle times out.")
    return reading
