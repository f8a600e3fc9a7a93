"""One PDF page as a reader has it: typed words, a scan, and what was put on top of either."""

from contextlib import closing
from dataclasses import dataclass
from functools import cached_property

import pypdfium2 as pdfium
from PIL import Image

from forensics_app.intake.pdf.annotations import COVERS, FIELDS, SHAPES, annotations_of
from forensics_app.intake.pdf.layout import Ink, measure_ink
from forensics_app.intake.pdf.objects import (
    Box,
    area_of,
    doubtful_text,
    drawn_objects,
    switched_off,
)
from forensics_app.intake.pdf.rendering import View, page_picture, rendered
from forensics_app.intake.pdf.text_layer import has_unknown_letters, text_of, tidy_lines
from forensics_app.intake.pdf.visibility import Canvas, look_at
from forensics_app.records.work import Kind

_SIDE_MARGIN, _END_MARGIN = 0.12, 0.2  # shares of the page, where stamps are put
_LEAST_PRINT = 0.002  # share of the page; about half a line
_SMALL_SCAN_PRINT = 0.01
_STAMP_TYPE_SIZE = 12.5  # points
_CAPTION_WORDS = 40
_SURVEY_SIDE = 1000


@dataclass
class PageText:
    layer: str = ""  # what is kept of the text layer, with any transcript in its place
    typed: str = ""  # the same without the transcript
    transcript: str = ""  # the unseen text that recognition software stores with a scan
    recognised: str = ""
    typed_on: str = ""  # form fields and text boxes
    is_scan: bool = False  # it may show words that were not typed
    has_body: bool = False  # typed words are kept, and stand clear of the margins
    has_stamp: bool = False
    has_marks: bool = False
    has_unknown_letters: bool = False
    hidden_words: int = 0

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (self.layer, self.recognised, self.typed_on)))

    @property
    def has_sound_transcript(self) -> bool:
        """Whether it has one, of which little lies where the scan shows nothing."""
        return self.hidden_words < len(self.transcript.split()) / 20

    def take_recognised(self, words: str) -> None:
        self.recognised, self.layer, self.transcript = words, self.typed, ""
        if self.typed and not self.has_body and len(words) > len(self.typed):
            self.layer, self.typed, self.has_stamp = "", "", True


class _Page:
    """Measures a page, rendering it only when a question needs that."""

    def __init__(self, page: pdfium.PdfPage, layer: pdfium.PdfTextPage) -> None:
        self.page, self.box = page, page.get_bbox()
        self.objects, self.annotations = drawn_objects(page), annotations_of(page)
        self.canvas = Canvas(page, self.objects)
        self.has_unknown_letters = has_unknown_letters(layer)
        covers = [one.box for one in self.annotations if one.subtype in COVERS]
        doubtful = []
        if not self.has_unknown_letters:
            doubtful = doubtful_text(page, self.objects, covers, self.canvas.is_pale)
        self.sight = look_at(self.canvas, layer, doubtful)
        self.pictures = [
            drawn.box for drawn in self.objects if drawn.type == pdfium.raw.FPDF_PAGEOBJ_IMAGE
        ]
        self.seen = [text for text in self.canvas.texts if text not in self.sight.unseen_objects]

    def share(self, boxes: list[Box]) -> float:
        return sum(area_of(box, self.box) for box in boxes) / (area_of(self.box, self.box) or 1)

    def clear_of_margins(self, boxes: list[Box], end: float = _END_MARGIN) -> list[Box]:
        places = View(self.page, (1, 1)).boxes(boxes)
        off_centre = abs((places[:, :2] + places[:, 2:]) / 2 - 0.5)
        inside = (off_centre < (0.5 - _SIDE_MARGIN, 0.5 - end)).all(axis=1)
        return [box for box, is_inside in zip(boxes, inside, strict=True) if is_inside]

    @cached_property
    def body(self) -> list[Box]:
        """Typed text that is neither in a margin nor across the page as a watermark is."""
        return self.clear_of_margins([text.box for text in self.seen if not text.is_slanted])

    @cached_property
    def ink(self) -> Ink:
        """The ink of all but the typed text."""
        boxes = [annotation.box for annotation in self.annotations if annotation.text]
        return measure_ink(self.page, self.canvas.ground, boxes)

    @cached_property
    def is_scan(self) -> bool:
        if self.has_unknown_letters:
            return True
        if len(self.objects) == len(self.canvas.texts):
            return False
        if not self.seen:
            return bool(self.pictures or self.ink.lines or self.ink.blocks) and (
                self.share(self.pictures) > 0.5 or not any(one.text for one in self.annotations)
            )
        if self.share(self.pictures) > 0.5:
            return not self.body or (self.ink.shows_paper and self.ink.inner_lines > _LEAST_PRINT)
        # A cutting, or words drawn as outlines, on a page that has nothing typed but a stamp.
        return not self.body and self.ink.inner_lines > _SMALL_SCAN_PRINT

    @cached_property
    def is_printed_scan(self) -> bool:
        """Whether it is a scan of print, beside which any typed text can only be a stamp."""
        if self.has_unknown_letters or not self.is_scan:
            return False
        ink, body = self.ink, self.share(self.body)
        beside = [box for box in self.body if not any(area_of(box, on) for on in self.pictures)]
        return (
            ink.shows_paper
            and (ink.lines > ink.blocks / 2 or bool(self.sight.transcript))
            and ink.inner_lines > max(body, _LEAST_PRINT)
            and not beside
        )

    @cached_property
    def is_stamped_picture(self) -> bool:
        """Whether it is a scan of anything, with nothing typed but small print at an edge."""
        return (
            bool(self.seen)
            and self.share(self.pictures) > 0.5
            and all(text.type_size < _STAMP_TYPE_SIZE for text in self.seen)
            and not self.clear_of_margins([text.box for text in self.seen], _SIDE_MARGIN)
            and self.ink.inner_lines + self.ink.blocks > 2 * _SMALL_SCAN_PRINT
        )


def read_picture(page: pdfium.PdfPage, notes: list[str], side: int | None = None) -> Image.Image:
    """Draws the page, without any stamp typed on a scan."""
    if side:  # a stamp does not mislead the screen
        return page_picture(page, notes, side)
    with closing(page.get_textpage()) as layer:
        view = _Page(page, layer)
    stamp = view.seen if view.is_stamped_picture else []
    if stamp:
        notes.append("Left out: a stamp typed in the margin of a scan.")
    with switched_off(stamp):
        return page_picture(page, notes)


def read_page(page: pdfium.PdfPage, notes: list[str]) -> PageText:
    """Reads what a page shows, short of recognising a scan."""
    with closing(page.get_textpage()) as layer:
        view = _Page(page, layer)
        sight = view.sight
        found = PageText(
            is_scan=view.is_scan,
            has_marks=any(one.is_mark and not one.text for one in view.annotations),
            has_unknown_letters=view.has_unknown_letters,
            hidden_words=sight.hidden_words,
        )
        if not view.has_unknown_letters:
            found.layer = found.typed = text_of(layer, sight.hidden, notes)
        if sight.transcript:
            unseen = sight.hidden | sight.transcript
            others = {i for i in range(layer.count_chars()) if not _is_space(layer, i)}
            found.typed = text_of(layer, unseen, notes)
            found.transcript = text_of(layer, others - sight.transcript, notes)
    worded = [annotation for annotation in view.annotations if annotation.text]
    if view.is_printed_scan or (view.is_stamped_picture and not view.has_unknown_letters):
        inner = view.clear_of_margins([annotation.box for annotation in worded])
        kept = [one for one in worded if one.subtype in FIELDS or one.box in inner]
        found.has_stamp = bool(found.typed) or kept != worded
        found.layer, found.typed, worded = found.transcript, "", kept
    found.has_body = found.is_scan and bool(found.typed and view.body)
    found.typed_on = tidy_lines("\n".join(annotation.text for annotation in worded))
    return found


def _is_space(layer: pdfium.PdfTextPage, index: int) -> bool:
    return chr(min(pdfium.raw.FPDFText_GetUnicode(layer, index), 0xFFFF)).isspace()


def filling_of(page: pdfium.PdfPage) -> Kind | None:
    """Whether text or pictures mostly fill the page. None for a blank one."""
    with closing(page.get_textpage()) as layer:
        view = _Page(page, layer)
        words = len(layer.get_text_range().split()) - view.sight.hidden_words
    if view.has_unknown_letters:
        ink, words = measure_ink(page, rendered(page, _SURVEY_SIDE, SHAPES), []), 0
    else:
        texts = view.canvas.texts if view.sight.transcript else view.seen
        # A watermark's box would take in most of the page.
        boxes = [text.box for text in texts if not text.is_slanted]
        boxes += [annotation.box for annotation in view.annotations if annotation.text]
        ink = measure_ink(page, view.canvas.with_only(set(), ()), boxes)
    if not ink.shows_paper and words <= _CAPTION_WORDS:
        return "image"
    if ink.typed + (ink.lines if view.is_scan else 0) > ink.blocks:
        return "text"
    return "image" if ink.blocks else None
