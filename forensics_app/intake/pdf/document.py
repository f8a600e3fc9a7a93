"""Opens a PDF and chooses how to read it. Run through `isolation`."""

import re
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from copy import deepcopy

import pypdfium2 as pdfium

from forensics_app.intake.claims import add_claim, add_xmp
from forensics_app.intake.faults import Locked, Refusal, damaged
from forensics_app.intake.pdf.page import PageText, filling_of, read_page, read_picture
from forensics_app.intake.pdf.placed import is_print, placed_pictures, read_placed
from forensics_app.intake.pdf.rendering import page_scan
from forensics_app.intake.reading import (
    PAGE_BREAK,
    RECOGNISING,
    Reading,
    Source,
    Spot,
    check_length,
    check_page,
    check_page_count,
    choice_note,
    counted,
    page_list,
)
from forensics_app.intake.scans import INSTALL_TESSERACT, Recogniser
from forensics_app.records.progress import Step
from forensics_app.records.regions import Box
from forensics_app.records.work import OPENED_BY_PASSWORD, UNREAD_SCANS, ReadOptions

_SURVEYED_PAGES = 7
_LEAST_AGREEMENT = 0.4  # share of words that two recognitions of one page have in common


def read_each(source: Source) -> Generator[Reading]:
    opened = Reading("PDF", paged=True)
    with closing(_open(source, opened.notes)) as document:
        check_page_count(len(document))
        _add_claims(document, source.data, opened.claims)
        for options in source.wanted:
            yield _read(document, source, options, deepcopy(opened))


def spots(source: Source) -> tuple[list[Spot], bool]:
    """Each page, and after it the pictures that are placed on it. Also whether it packs files."""
    found = []
    with closing(_open(source, [])) as document:
        check_page_count(count := len(document))
        for number in range(1, count + 1):
            source.progress(Step("Listing pages", number - 1, count))
            with closing(document[number - 1]) as page:
                found.append(Spot(number, None, _place(number, None), is_print(page)))
                width, height = page.get_size()
                for detail, (top, left, bottom, right, _) in enumerate(placed_pictures(page), 1):
                    box = Box(left / width, top / height, right / width, bottom / height)
                    found.append(Spot(number, detail, _place(number, detail), box=box))
        return found, document.count_attachments() > 0


def attachments(source: Source) -> list[tuple[str, bytes]]:
    with closing(_open(source, [])) as document:
        files = map(document.get_attachment, range(document.count_attachments()))
        return [(file.get_name(), _bytes_of(file)) for file in files]


def _bytes_of(file: pdfium.PdfAttachment) -> bytes:
    try:
        return bytes(file.get_data())
    except pdfium.PdfiumError:  # it only names a file elsewhere
        return b""


def _place(page: int, detail: int | None) -> str:
    return f"page {page}" + (f", picture {detail}" if detail else "")


def _read(
    document: pdfium.PdfDocument, source: Source, options: ReadOptions, reading: Reading
) -> Reading:
    count = len(document)
    if options.page is not None:
        check_page(options.page, count)
    indices = range(count) if options.page is None else range(options.page - 1, options.page)
    kind = "image" if options.detail else options.kind or _likely_kind(document, indices, source)
    if kind == "text":
        _read_text(document, indices, source, reading)
    if kind == "image" or not (options.kind or reading.text.strip()):
        kind = "image"
        with closing(document[indices[0]]) as page:
            if options.detail:
                reading.picture = read_placed(page, options.detail, reading.notes, source.side)
            else:
                reading.picture = read_picture(page, reading.notes, source.side)
    if options.kind is None:
        chosen = "text, which mostly fills it"
        if kind == "image":
            chosen = "a picture, since legible text fills little of it"
        reading.notes.insert(0, f"The PDF was read as {chosen}.")
    if options.page is not None or kind == "image":
        reading.first_page, reading.page_chosen = indices[0] + 1, True
        reading.page, reading.place = reading.first_page, _place(reading.first_page, options.detail)
        reading.in_part |= count > 1 or bool(options.detail)
        if count > 1:
            reading.notes.append(choice_note(reading.first_page, count))
    return reading


def _open(source: Source, notes: list[str]) -> pdfium.PdfDocument:
    end = source.data.rfind(b"%%EOF")
    # PDFium would rebuild what it can of half a file, and say nothing of the rest.
    if end < 0 or re.search(rb"\d obj\b", source.data[end:]):
        raise damaged("PDF")
    for password in dict.fromkeys((None, source.options.password or None)):
        try:
            document = pdfium.PdfDocument(source.data, password=password)
        except pdfium.PdfiumError as error:
            if error.err_code == pdfium.raw.FPDF_ERR_SECURITY:
                raise Refusal(
                    "is locked by a certificate or rights management; obtain an unlocked copy"
                ) from error
            if error.err_code != pdfium.raw.FPDF_ERR_PASSWORD:
                raise damaged("PDF") from error
        else:
            document.init_forms()
            if password:
                notes.append(OPENED_BY_PASSWORD)
            return document
    if source.options.password:
        raise Locked("is encrypted, and that password does not open it; check it and try again")
    raise Locked("is encrypted; give its password")


def _likely_kind(document: pdfium.PdfDocument, indices: range, source: Source) -> str:
    votes = []
    for index in indices[:: -(-len(indices) // _SURVEYED_PAGES)]:
        source.progress(Step("Reading pages", 0, len(indices)))
        with closing(document[index]) as page:
            votes.append(filling_of(page))
    return "text" if votes.count("text") >= max(1, votes.count("image")) else "image"


def _read_text(
    document: pdfium.PdfDocument, indices: range, source: Source, reading: Reading
) -> None:
    pages: dict[int, PageText] = {}
    characters = 0
    for done, index in enumerate(indices):
        source.progress(Step("Reading pages", done, len(indices)))
        with closing(document[index]) as page:
            pages[index] = read_page(page, reading.notes)
        check_length(characters := characters + len(pages[index].text))
    if any(page.is_scan for page in pages.values()):
        _recognise(document, pages, source, reading)
    reading.text = PAGE_BREAK.join(page.text for page in pages.values())
    if reading.text.strip():
        reading.notes += _notes_on(pages)


def _recognise(
    document: pdfium.PdfDocument, pages: dict[int, PageText], source: Source, reading: Reading
) -> None:
    """Reads the scans that have no transcript, or all of them if a transcript proves false."""
    scans = [index for index, page in pages.items() if page.is_scan]
    unread = [index for index in scans if not pages[index].has_sound_transcript]
    has_words = any(
        page.transcript or page.has_body if page.is_scan else page.text for page in pages.values()
    )
    recogniser = Recogniser.find() if has_words else Recogniser.required()
    if recogniser is None:
        if unread:
            reading.in_part = True
            reading.notes.append(
                f"Not read: {counted(len(unread), 'page')} {UNREAD_SCANS} "
                f"({page_list(unread)}); {INSTALL_TESSERACT} to read any words there."
            )
        return

    def recognised(index: int, done: int, reader: Recogniser) -> str:
        source.progress(Step(RECOGNISING, done, len(scans)))
        with closing(document[index]) as page:
            return reader.read(page_scan(page, with_text=pages[index].has_unknown_letters))

    if transcribed := [index for index in scans if pages[index].has_sound_transcript]:
        middle = transcribed[len(transcribed) // 2]
        if _agrees(pages[middle].transcript, recognised(middle, 0, deepcopy(recogniser))):
            scans = unread
    illegible = []
    for done, index in enumerate(scans):
        if words := recognised(index, done, recogniser):
            pages[index].take_recognised(words)
        elif not (pages[index].transcript or pages[index].has_body):
            illegible.append(index)
    if any(page.text for page in pages.values()):
        recogniser.conclude(reading)
        if illegible:
            reading.in_part = True
            reading.notes.append(f"No legible scanned text was found on {page_list(illegible)}.")


def _agrees(transcript: str, recognised: str) -> bool:
    stored, seen = (set(re.findall(r"\w{3,}", text.lower())) for text in (transcript, recognised))
    return not seen or len(stored & seen) >= _LEAST_AGREEMENT * max(len(stored), len(seen))


def _notes_on(pages: dict[int, PageText]) -> Iterator[str]:
    wordings: dict[str, Callable[[PageText], object]] = {
        "Left out: hidden text, which is covered, cropped or invisible ({}).": (
            lambda page: page.hidden_words and not page.recognised
        ),
        "Left out: unseen text that does not fit the scan, which was read instead ({}).": (
            lambda page: page.hidden_words and page.recognised
        ),
        "Left out: a stamp typed on a scan ({}).": lambda page: page.has_stamp,
        "Left out: reviewers' marks and comments ({}).": lambda page: page.has_marks,
        "Form fields and typed-on text follow their page's own lines ({}).": (
            lambda page: page.typed_on
        ),
        "Scanned words were taken from the text stored with the scan ({}); check quotations "
        "against the original.": lambda page: page.transcript,
    }
    for wording, applies in wordings.items():
        if indices := [index for index, page in pages.items() if applies(page)]:
            yield wording.format(page_list(indices))


def _add_claims(document: pdfium.PdfDocument, data: bytes, claims: dict[str, str]) -> None:
    for key in document.METADATA_KEYS:
        try:
            add_claim(claims, f"PDF {key}", document.get_metadata_value(key))
        except UnicodeError:
            continue
    # Placed pictures bring XMP packets of their own; the document's is the one that says PDF.
    mark = data.rfind(b"http://ns.adobe.com/pdf/1.3/")
    start, end = data.rfind(b"<rdf:RDF", 0, max(mark, 0)), data.find(b"</rdf:RDF>", max(mark, 0))
    if 0 <= start < end:
        add_xmp(claims, data[start:end] + b"</rdf:RDF>")
