"""Opens a PDF and chooses how to read it. Run through `isolation`."""

import re
from contextlib import closing

import pypdfium2 as pdfium

from forensics_app.intake.claims import add_claim, add_xmp
from forensics_app.intake.faults import Locked, Refusal, damaged
from forensics_app.intake.pages import check_length, check_page_count
from forensics_app.intake.pdf.layout import filling_of
from forensics_app.intake.pdf.rendering import page_picture, page_scan
from forensics_app.intake.pdf.text_layer import is_scan, text_of
from forensics_app.intake.reading import (
    PAGE_BREAK,
    RECOGNISING,
    Reading,
    Source,
    check_page,
    choice_note,
    counted,
    page_list,
)
from forensics_app.intake.scans import INSTALL_TESSERACT, Recogniser
from forensics_app.records.progress import Step

_SURVEYED_PAGES = 7


def read(source: Source) -> Reading:
    reading, options = Reading("PDF", paged=True), source.options
    with closing(_open(source, reading.notes)) as document:
        count = len(document)
        check_page_count(count)
        if options.page is not None:
            check_page(options.page, count)
        indices = range(count) if options.page is None else range(options.page - 1, options.page)
        kind = options.kind or _likely_kind(document, indices, source)
        if kind == "text":
            _read_text(document, indices, source, reading)
        if kind == "image" or not (options.kind or reading.text.strip()):
            kind, reading.picture = "image", page_picture(document[indices[0]], reading.notes)
        if options.kind is None:
            chosen = "text, which mostly fills it"
            if kind == "image":
                chosen = "a picture, since legible text fills little of it"
            reading.notes.insert(0, f"The PDF was read as {chosen}.")
        if options.page is not None or kind == "image":
            reading.first_page, reading.page_chosen = indices[0] + 1, True
            if count > 1:
                reading.notes.append(choice_note(reading.first_page, count))
        _add_claims(document, source.data, reading.claims)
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
            if password:
                notes.append("The file is encrypted, and was opened with a password.")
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
    pages: dict[int, str] = {}
    scans, characters = [], 0
    for done, index in enumerate(indices):
        source.progress(Step("Reading pages", done, len(indices)))
        with closing(document[index]) as page:
            pages[index] = text_of(page, reading.notes)
            if is_scan(page, pages[index]):
                scans.append(index)
        check_length(characters := characters + len(pages[index]))
    if scans:
        _recognise(document, scans, pages, source, reading)
    reading.text = PAGE_BREAK.join(pages.values())


def _recognise(
    document: pdfium.PdfDocument,
    scans: list[int],
    pages: dict[int, str],
    source: Source,
    reading: Reading,
) -> None:
    typed = any(pages[index].strip() for index in pages.keys() - scans)
    recogniser = Recogniser.find() if typed else Recogniser.required()
    if recogniser is None:
        reading.notes.append(
            f"Not read: {counted(len(scans), 'page')} with pictures or scans in place of text "
            f"({page_list(scans)}); {INSTALL_TESSERACT} to read any words there."
        )
        return
    illegible = []
    for done, index in enumerate(scans):
        source.progress(Step(RECOGNISING, done, len(scans)))
        with closing(document[index]) as page:
            recognised = recogniser.read(page_scan(page))
        if not recognised:
            illegible.append(index)
        pages[index] = max(pages[index], recognised, key=len)
    if any(text.strip() for text in pages.values()):
        recogniser.conclude(reading)
        if illegible:
            reading.notes.append(f"No legible scanned text was found on {page_list(illegible)}.")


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
