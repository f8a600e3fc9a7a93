"""The report as a PDF to look at. It imports no Qt, since a child process runs `draft_pdf`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image

from forensics_app.jobs.report import preview_report
from forensics_app.records.progress import Progress
from forensics_app.reporting.pdf import PDFIUM

_SMOOTH_FROM = 1200  # pixels across a page


@dataclass(frozen=True, eq=False)
class Typeset:
    pdf: bytes
    page_sizes: tuple[tuple[float, float], ...]  # points
    sections: tuple[tuple[str, int], ...]  # each heading, and its page from 0
    warnings: tuple[str, ...] = ()


def draft_pdf(case_path: Path, folder: Path, progress: Progress) -> Typeset:
    """The caller owns `folder`, and so can empty it even if this process is ended."""
    warnings = preview_report(case_path, folder / "preview.pdf", progress)
    return surveyed((folder / "preview.pdf").read_bytes(), warnings)


def surveyed(pdf: bytes, warnings: tuple[str, ...] = ()) -> Typeset:
    with _opened(pdf) as document:
        sizes = tuple(document.get_page_size(number) for number in range(len(document)))
        sections = tuple(
            (mark.get_title(), page)
            for mark in document.get_toc()
            if mark.level == 0 and (place := mark.get_dest()) and (page := place.get_index())
        )
    return Typeset(pdf, sizes, sections, warnings)


def page_picture(typeset: Typeset, number: int, pixels_wide: int) -> Image.Image:
    with _opened(typeset.pdf) as document, closing(document[number]) as page:
        # PDFium puts small letters on whole pixels, which spaces them unevenly.
        finer = 2 if pixels_wide < _SMOOTH_FROM else 1
        scale = finer * pixels_wide / typeset.page_sizes[number][0]
        with closing(page.render(scale=scale, may_draw_forms=False)) as bitmap:
            picture: Image.Image = bitmap.to_pil().copy()
    return picture.reduce(finer)


@contextmanager
def _opened(pdf: bytes) -> Iterator[Any]:
    import pypdfium2  # not needed until a page is shown

    with PDFIUM, closing(pypdfium2.PdfDocument(pdf)) as document:
        yield document
