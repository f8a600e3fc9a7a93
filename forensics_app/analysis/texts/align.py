"""Aligns two texts in stages: wording, then paraphrase or translation, then the order of events."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from forensics_app.analysis.texts.events import find_events
from forensics_app.analysis.texts.links import Matches, share
from forensics_app.analysis.texts.paraphrase import find_paraphrase
from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.analysis.texts.set_aside import find_asides, listed
from forensics_app.analysis.texts.translation import find_translation
from forensics_app.analysis.texts.vectors import multilingual_vectors, sentence_vectors
from forensics_app.analysis.texts.wording import Wording, find_wording, without_prior_art
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.alignment import (
    MULTILINGUAL_MODEL,
    SENTENCE_MODEL,
    Alignment,
    Coverage,
    EventOrder,
)
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.regions import WorkMarks
from forensics_app.records.work import Text


@dataclass(frozen=True)
class Aligned:
    """An alignment in word numbers. Events are sought in English alone, and in a language that
    no sentence model covers there is only the wording."""

    a: PreparedText
    b: PreparedText
    wording: Wording
    paraphrase: Matches | None = None  # or, between two languages, translation
    events: Matches | None = None
    order: EventOrder | None = None
    vectors: tuple[np.ndarray, np.ndarray] | None = None

    @property
    def english(self) -> bool:
        return self.a.language.english and self.b.language.english

    @property
    def found(self) -> list[Matches]:
        """Closest likeness first."""
        stages = self.wording.matches, self.paraphrase, self.events
        return [matches for matches in stages if matches and matches.links]

    def record(self) -> Alignment:
        a, b = self.a, self.b
        encoder = SENTENCE_MODEL if self.english else MULTILINGUAL_MODEL
        sought = (
            "The order of events was not sought." if self.vectors else "Only wording was sought."
        )
        return Alignment(
            pairs=tuple(pair for matches in self.found for pair in matches.cited(a, b)),
            length_a=len(a.work.text),
            length_b=len(b.work.text),
            words_a=a.words.count,
            words_b=b.words.count,
            coverage=tuple(
                Coverage(matches.likeness, share(a, matches.covered_a), share(b, matches.covered_b))
                for matches in self.found
            ),
            order=self.order,
            set_aside=(*listed(a.work, a.asides, "a"), *listed(b.work, b.asides, "b")),
            notices=tuple(
                f"Work {side} does not appear to be in English, the only language that the "
                f"description model was validated for. {sought} Any distance or description of "
                "it is unvalidated."
                for side, text in (("A", a), ("B", b))
                if not text.language.english
            ),
            encoder=encoder if self.vectors else "",
        )


def prepare(
    work: Text, marks: WorkMarks | None = None, prior_art: Sequence[PreparedText] = ()
) -> PreparedText:
    """The text without what is excluded, boilerplate, running heads and prior-art wording."""
    text = PreparedText(work, find_asides(work, marks or WorkMarks()))
    return without_prior_art(text, prior_art)


def align(
    a: PreparedText, b: PreparedText, toolkit: Toolkit, progress: Progress = silent
) -> Aligned:
    progress(Step("Finding shared wording"))
    a, b = a.read_beside(b), b.read_beside(a)
    wording = find_wording(a, b)
    if not all(len(text.words) and text.language.covered for text in (a, b)):
        return Aligned(a, b, wording)
    if not (a.language.english and b.language.english):
        vectors = (
            multilingual_vectors(a, toolkit, progress),
            multilingual_vectors(b, toolkit, progress),
        )
        progress(Step("Finding translation"))
        translation = find_translation(a, b, *vectors, wording.matches)
        return Aligned(a, b, wording, translation, vectors=vectors)
    vectors = sentence_vectors(a, toolkit, progress), sentence_vectors(b, toolkit, progress)
    progress(Step("Finding paraphrase and the order of events"))
    paraphrase = find_paraphrase(a, b, *vectors, wording.matches)
    order, events = find_events(a, b, *vectors)
    return Aligned(a, b, wording, paraphrase, events, order, vectors)
