"""Texts as a `Medium`."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forensics_app.analysis.medium import MatchSearch, Uses
from forensics_app.analysis.method import BARS, MediumBars
from forensics_app.analysis.parts import DraftElement, Part, PartPair
from forensics_app.analysis.texts.align import align, prepare
from forensics_app.analysis.texts.containment import text_containment
from forensics_app.analysis.texts.elements import text_elements
from forensics_app.analysis.texts.links import cover, share
from forensics_app.analysis.texts.locate import locate
from forensics_app.analysis.texts.matched import closest_passage, matched_passages
from forensics_app.analysis.texts.precedents import text_precedents
from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.analysis.texts.prompts import PROMPTS
from forensics_app.analysis.texts.screen import (
    MOST_OF_A_TEXT,
    TextScreen,
)
from forensics_app.analysis.texts.selection import MOST_WORDS, selected_text
from forensics_app.analysis.texts.uses import text_uses
from forensics_app.analysis.texts.views import view_of
from forensics_app.analysis.texts.wording import find_wording
from forensics_app.analysis.texts.words import split_words
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.alignment import SENTENCE_MODEL, Alignment
from forensics_app.records.containment import Containment, DirectedCurves, Match
from forensics_app.records.filtration import Precedent
from forensics_app.records.progress import Progress
from forensics_app.records.references import Reference
from forensics_app.records.regions import Marks, Place, WorkMarks
from forensics_app.records.request import Request
from forensics_app.records.work import Text

_SHINGLE_WORDS = 4
_SHINGLE_BINS = 2048
_UNCHANGED = 2 / 3  # texts in one formula align throughout, with every other word different


class Texts:
    prompts = PROMPTS
    sets_aside_prior_art = True
    encoder = SENTENCE_MODEL

    @property
    def bars(self) -> MediumBars:
        return BARS.describer.text

    def view(self, work: Text, marks: WorkMarks) -> Text:
        return selected_text(work, marks)

    def cautions(self, view: Text) -> list[str]:
        return []

    def why_featureless(self, view: Text) -> str:
        return "has no words to describe" if self.is_empty(view) else ""

    def is_abridged(self, work: Text) -> bool:
        return len(work.text.split()) > MOST_WORDS

    def is_empty(self, work: Text) -> bool:
        return not len(prepare(work).words)

    def containment(
        self,
        works: tuple[Text, Text],
        request: Request,
        earlier: Sequence[Text],
        toolkit: Toolkit,
        progress: Progress,
    ) -> Containment:
        marks, settings = request.marks, request.settings
        return text_containment(*works, marks, toolkit, settings, progress, prior_art=earlier)

    def directed_curves(
        self,
        works: tuple[Text, Text],
        request: Request,
        found: Containment,
        toolkit: Toolkit,
        progress: Progress,
    ) -> DirectedCurves:
        return found.curves

    def precedents(
        self,
        works: tuple[Text, Text],
        marks: Marks,
        found: Containment,
        earlier: Mapping[int, Reference],
        toolkit: Toolkit,
        progress: Progress,
    ) -> list[Precedent] | None:
        if not (found.alignment and found.match):
            return None
        return text_precedents(works, marks, found.alignment.pairs, earlier, toolkit, progress)

    def match_search(
        self, match: Match, a: Text, marks: WorkMarks, earlier: Sequence[Text], toolkit: Toolkit
    ) -> MatchSearch | None:
        """Scores the order of events, with the `earlier` texts' wording set aside in every work."""
        if match != "events":
            return None
        prior_art = [prepare(work) for work in earlier]
        text = prepare(a, marks, prior_art)

        def search(
            other: Text, its_marks: WorkMarks, progress: Progress
        ) -> tuple[float | None, Match | None]:
            aligned = align(text, prepare(other, its_marks, prior_art), toolkit, progress)
            return aligned.order.score if aligned.order else None, locate(aligned).match

        return search

    def match_size(self, found: Containment) -> float:
        words = found.alignment or Alignment()
        return min(found.share_of_a * words.words_a, found.share_of_b * words.words_b)

    def fingerprint(self, work: Text) -> np.ndarray:
        words = split_words(work.text).keys
        starts = range(max(len(words) - _SHINGLE_WORDS + 1, 1) if words else 0)
        shingles = {" ".join(words[start : start + _SHINGLE_WORDS]) for start in starts}
        hashes = np.array([zlib.crc32(one.encode(errors="replace")) for one in shingles], np.int64)
        # Random signs keep two long, unrelated texts apart, though both fill every bin.
        return np.bincount(hashes % _SHINGLE_BINS, (hashes >> 31) * 2.0 - 1, _SHINGLE_BINS)

    def copy_probe(self, work: Text) -> "_CopyProbe":
        return _CopyProbe(work)

    def screen(self, toolkit: Toolkit) -> TextScreen:
        return TextScreen(toolkit)

    def locate(
        self,
        works: tuple[Text, Text],
        marks: Marks,
        earlier: Sequence[Text],
        toolkit: Toolkit,
        progress: Progress,
    ) -> Uses:
        return text_uses(*works, marks, earlier, toolkit, progress)

    def elements(
        self,
        works: tuple[Text, Text],
        request: Request,
        found: Containment,
        toolkit: Toolkit,
        progress: Progress,
    ) -> list[DraftElement]:
        return text_elements(works, request, found, toolkit, progress)

    def matched_parts(
        self,
        works: tuple[Text, Text],
        marks: Marks,
        earlier: Sequence[Text],
        toolkit: Toolkit,
        progress: Progress,
    ) -> list[PartPair]:
        return matched_passages(works, marks, earlier, toolkit, progress)

    def cut(self, work: Text, marks: WorkMarks, place: Place) -> Text:
        assert place.span is not None
        return view_of(prepare(work, marks), place.span)

    def closest(self, view: Text, other: Text, toolkit: Toolkit) -> tuple[float, Part]:
        return closest_passage(view, other, toolkit)


@dataclass
class _CopyProbe:
    work: Text

    @cached_property
    def text(self) -> PreparedText:
        return prepare(self.work)

    def holds(self, other: "_CopyProbe", toolkit: Toolkit) -> bool:
        held, holder = other.text, self.text
        if not (len(held.words) and len(holder.words)):
            return False
        # A slogan is too short for the alignment to list.
        if f" {' '.join(held.words.keys)} " in f" {' '.join(holder.words.keys)} ":
            return True
        matches = find_wording(held, holder).matches
        same = cover(held, ((n, n + 1) for link in matches.links for n in link.shared_a))
        return share(held, matches.covered_a) >= MOST_OF_A_TEXT and share(held, same) >= _UNCHANGED
