"""What the description model is given of a text that is too long for it."""

from dataclasses import replace

import numpy as np

from forensics_app.analysis.texts.language import COMMON_RANKS
from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.analysis.texts.set_aside import find_asides
from forensics_app.records.errors import ForensicsError
from forensics_app.records.regions import WorkMarks
from forensics_app.records.work import Text

MOST_WORDS = 600
_STRETCHES = 12
_MOST_CHARACTERS_A_WORD = 20  # on average; beyond it the "words" are code or a wall of symbols
GAP = " […] "


def selected_text(work: Text, marks: WorkMarks) -> Text:
    """A short text as it is, and a long one as a selection that spans it. A note says which.

    The text is parted into equal stretches, and each gives the sentences whose words are most
    typical of it. No model and no chance take part, so the selection is always the same.
    """
    whole = work.text
    text = PreparedText(work, find_asides(work, marks))
    count = text.words.count
    if text.asides and not len(text.words):
        raise ForensicsError(
            f"All of {work.name} is excluded or is boilerplate; leave some of its text to compare."
        )
    notes = []
    if count > MOST_WORDS:
        chosen = _choose(text)
        seen = GAP.join(text.reading(*part) for part in chosen)
        notes.append(
            f"The description model was given {sum(text.size(*part) for part in chosen):,.0f} of "
            f"the {count:,} words of {work.name}: the most typical sentences from each of "
            f"{len(chosen)} equal stretches. The alignment reads every word."
        )
    elif text.asides:
        seen = text.reading(0, len(text.words))
    else:
        seen = whole
    if text.asides:
        notes.append(f"The description model was not given the parts of {work.name} set aside.")
    if len(seen) > (most := MOST_WORDS * _MOST_CHARACTERS_A_WORD):
        step, piece = len(seen) // _STRETCHES, most // _STRETCHES // 4
        seen = GAP.join(seen[n * step : n * step + piece] for n in range(_STRETCHES))
        notes.append(
            f"{work.name} does not divide into ordinary words, so the description model was given "
            f"{_STRETCHES} evenly spaced pieces of {piece} characters."
        )
    if not notes:
        return work
    return replace(work, text=seen, page_starts=(), notes=(*work.notes, *notes))


def _choose(text: PreparedText) -> list[tuple[int, int]]:
    """From each stretch, the run of sentences that fits its allowance and is most typical."""
    before = np.concatenate([[0.0], np.cumsum(text.words.sizes)])
    firsts, ends = np.array(text.sentences).T
    stretch_of_word = np.minimum(before[:-1] * _STRETCHES // before[-1], _STRETCHES - 1).astype(int)
    worth = np.concatenate([[0.0], np.cumsum(_typicality(text, stretch_of_word))])
    reach = np.searchsorted(before[ends], before[firsts] + MOST_WORDS / _STRETCHES, side="right")
    stops = ends[np.maximum(reach - 1, np.arange(len(ends)))]
    chosen = [(0, 0)]
    for stretch in range(_STRETCHES):
        options = np.flatnonzero((stretch_of_word[firsts] == stretch) & (firsts >= chosen[-1][1]))
        if len(options):
            best = options[np.argmax(worth[stops[options]] - worth[firsts[options]])]
            chosen.append((int(firsts[best]), int(stops[best])))
    return chosen[1:]


def _typicality(text: PreparedText, stretch_of_word: np.ndarray) -> np.ndarray:
    """High for a word that recurs in its own stretch, and is not all over the text."""
    ids = text.word_ids
    counts = np.zeros((_STRETCHES, len(text.vocabulary)))
    np.add.at(counts, (stretch_of_word, ids), 1)
    rarity = np.log((_STRETCHES + 1) / (counts > 0).sum(axis=0))
    rarity[[key in COMMON_RANKS for key in text.vocabulary]] = 0
    return np.asarray(np.log1p(counts[stretch_of_word, ids]) * rarity[ids])
