"""Which characters of a PDF page a reader sees.

A character is seen if drawing it changes the page. That one test covers colour, transparency,
clipping, cropping, layers and whatever lies on top.
"""

import ctypes
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from PIL import Image
from pypdfium2 import raw

from forensics_app.intake.pdf.annotations import COVERS
from forensics_app.intake.pdf.objects import Box, Drawn, is_speck, switched_off
from forensics_app.intake.pdf.rendering import View, rendered

_PIXELS_PER_POINT, _LONG_SIDES = 1.5, (1000, 3000)
_LEAST_CHANGE = 8  # of 255, in any channel
_LEAST_CONTRAST = 30  # of 255, between a scan's ink and its paper
_PALE = 190
_MOST_PASSES = 6
_SAMPLED_WORDS = 40


@dataclass
class Sight:
    """Characters that are not seen, by their index in the text layer."""

    hidden: set[int] = field(default_factory=set)
    transcript: set[int] = field(default_factory=set)  # unseen, but lying on a picture of words
    hidden_words: int = 0
    unseen_objects: set[Drawn] = field(default_factory=set)  # with no character seen


@dataclass(frozen=True)
class _Glyph:
    index: int
    word: int
    character: str
    pixels: tuple[slice, slice]
    has_outline: bool


class Canvas:
    """Renders a page with a choice of its text."""

    def __init__(self, page: pdfium.PdfPage, objects: list[Drawn]) -> None:
        self.page = page
        self.texts = [drawn for drawn in objects if drawn.is_text]

    def with_only(self, texts: set[Drawn], annotations: Collection[int] = COVERS) -> Image.Image:
        long_side = float(np.clip(max(self.page.get_size()) * _PIXELS_PER_POINT, *_LONG_SIDES))
        with switched_off([text for text in self.texts if text not in texts]):
            return rendered(self.page, long_side, annotations)

    @cached_property
    def ground(self) -> Image.Image:
        return self.with_only(set())

    @cached_property
    def grey_ground(self) -> np.ndarray:
        return np.asarray(self.ground.convert("L"))

    def is_pale(self, box: Box) -> bool:
        """Whether dark text would show anywhere in the box."""
        left, top, right, bottom = self.view.boxes([box])[0].clip(0, 1e6).astype(int).tolist()
        return bool(self.grey_ground[top : bottom + 1, left : right + 1].min(initial=255) > _PALE)

    @cached_property
    def view(self) -> View:
        return View(self.page, self.ground.size)


def look_at(canvas: Canvas, layer: pdfium.PdfTextPage, doubtful: list[Drawn]) -> Sight:
    """Finds the characters of the doubtful text that are not seen."""
    if not doubtful:
        return Sight()
    owners = [
        _address(raw.FPDFText_GetTextObject(layer.raw, i)) for i in range(layer.count_chars())
    ]
    glyphs = _glyphs(canvas, layer, doubtful, owners)
    # PDFium lists text that is drawn twice, for bold or a shadow, under its first copy alone.
    listed = set(owners)
    copies = {text for text in canvas.texts if _address(text.handle) not in listed}
    painted = [text for text in glyphs if not (text.is_unpainted or is_speck(text))]
    seen: set[int] = set()
    for texts in _apart(canvas, {text: glyphs[text] for text in painted}):
        changed = _changed(canvas.ground, canvas.with_only(texts | copies))
        for text in texts:
            seen.update(_seen(glyphs[text], changed))
    words = defaultdict(list)
    for glyph in (glyph for own in glyphs.values() for glyph in own if glyph.index not in seen):
        words[glyph.word].append(glyph)
    sight = _sorted_out(list(words.values()), canvas) if words else Sight()
    sight.unseen_objects = {
        text for text, own in glyphs.items() if seen.isdisjoint(glyph.index for glyph in own)
    }
    return sight


def _glyphs(
    canvas: Canvas, layer: pdfium.PdfTextPage, texts: list[Drawn], owners: list[int]
) -> dict[Drawn, list[_Glyph]]:
    by_address = {_address(text.handle): text for text in texts}
    left, bottom, right, top = (ctypes.c_double() for _ in range(4))
    found, word, handle = [], 0, layer.raw
    boxes: list[Box] = []
    for index, address in enumerate(owners):
        character = chr(min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF))
        if character.isspace():
            word += 1
        elif owner := by_address.get(address):
            raw.FPDFText_GetCharBox(handle, index, left, right, bottom, top)
            boxes.append((left.value, bottom.value, right.value, top.value))
            found.append((index, word, character, owner))
    places = canvas.view.boxes(boxes)
    outlined = (places[:, 2:] - places[:, :2] > 0.05).all(axis=1).tolist()
    edges = np.hstack([np.floor(places[:, :2]), np.ceil(places[:, 2:])]).clip(0, 1e6).astype(int)
    glyphs = defaultdict(list)
    for entry, (x0, y0, x1, y1), has_outline in zip(found, edges.tolist(), outlined, strict=True):
        index, word, character, owner = entry
        glyphs[owner].append(_Glyph(index, word, character, np.s_[y0:y1, x0:x1], has_outline))
    return dict(glyphs)


def _address(handle: Any) -> int:
    return ctypes.addressof(handle.contents) if handle else 0


def _apart(canvas: Canvas, glyphs: dict[Drawn, list[_Glyph]]) -> list[set[Drawn]]:
    """Groups text that does not overlap, so that none is credited with another's ink."""
    passes: list[tuple[set[Drawn], np.ndarray]] = []
    for text, own in glyphs.items():
        pixels = _middle(_around(own))
        free = next((one for one in passes if not one[1][pixels].any()), None)
        if free is None and len(passes) < _MOST_PASSES:
            passes.append((set(), np.zeros(canvas.ground.size[::-1], bool)))
        texts, taken = free or passes[-1]
        texts.add(text)
        taken[pixels] = True
    return [texts for texts, _ in passes]


def _around(glyphs: list[_Glyph]) -> tuple[slice, slice]:
    rows, columns = (
        slice(min(part.start for part in parts), max(part.stop for part in parts))
        for parts in zip(*(glyph.pixels for glyph in glyphs), strict=True)
    )
    return rows, columns


def _middle(pixels: tuple[slice, slice]) -> tuple[slice, slice]:
    """Trims the edges, where neighbours touch and a tail may show below a black box."""
    rows, columns = pixels
    trim = min(rows.stop - rows.start, columns.stop - columns.start) // 4
    return slice(rows.start + trim, rows.stop - trim), slice(
        columns.start + trim, columns.stop - trim
    )


def _changed(before: Image.Image, after: Image.Image) -> np.ndarray:
    a, b = np.asarray(before), np.asarray(after)
    far = np.maximum(a, b) - np.minimum(a, b) > _LEAST_CHANGE
    return np.asarray(far[..., 0] | far[..., 1] | far[..., 2])


def _seen(glyphs: list[_Glyph], changed: np.ndarray) -> list[int]:
    """A glyph with no outline, as from a font that is not installed, goes with the one before."""
    words = defaultdict(list)
    shows = bool(changed[_around(glyphs)].size) or not any(g.has_outline for g in glyphs)
    for glyph in glyphs:
        if glyph.has_outline:
            shows = bool(changed[glyph.pixels].any())
        words[glyph.word].append((glyph, shows))
    seen = []
    for word in words.values():
        showing = [glyph for glyph, shows in word if shows]
        if 0 < len(showing) < len(word):  # perhaps only tails and edges show
            showing = [glyph for glyph in showing if _crosses_middle(glyph, changed)]
        seen += [glyph.index for glyph in showing]
    return seen


def _crosses_middle(glyph: _Glyph, changed: np.ndarray) -> bool:
    """Whether ink shows in the middle third of the glyph, both ways."""
    ink = changed[glyph.pixels]
    profiles = [np.asarray(ink.any(axis=axis)) for axis in (0, 1)]
    return not glyph.has_outline or all(
        profile[len(profile) // 3 : len(profile) - len(profile) // 3].any() for profile in profiles
    )


def _sorted_out(words: list[list[_Glyph]], canvas: Canvas) -> Sight:
    """Tells a scan's transcript, which lies on the words that it spells, from hidden text."""
    grey = canvas.grey_ground
    patches = [grey[_around(word)] for word in words]
    inked = [
        number
        for number, word in enumerate(words)
        if (core := grey[_middle(_around(word))]).size and np.ptp(core) >= _LEAST_CONTRAST
    ]
    sample = inked[:: len(inked) // _SAMPLED_WORDS + 1]
    printed = sum(_looks_printed(patches[number], len(words[number])) for number in sample)
    transcribed = set(inked) if printed > len(sample) / 2 else set()
    sight = Sight()
    for number, word in enumerate(words):
        indices = [glyph.index for glyph in word]
        is_word = any(glyph.character.isalnum() for glyph in word)
        if number in transcribed or (not is_word and number - 1 in transcribed):
            sight.transcript.update(indices)
        else:
            sight.hidden.update(indices)
            if is_word:
                sight.hidden_words += 1
    return sight


def _looks_printed(patch: np.ndarray, letters: int) -> bool:
    """Whether much of it is one shade, crossed by about a stroke for each letter."""
    shades = (patch - patch.min()) / np.ptp(patch)
    ink = shades < 0.6 if shades.mean() > 0.5 else shades > 0.4
    paper = max(np.mean(shades > 0.8), np.mean(shades < 0.2))
    edges = max(np.diff(ink, axis=axis).sum(axis=axis).max() for axis in (0, 1))
    return bool(paper > 0.3 and edges >= max(letters, 3))
