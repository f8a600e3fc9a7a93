"""What the directed curves compare: a few sentences that span one text, each with its closest
counterpart in the other."""

from dataclasses import dataclass

import numpy as np

from forensics_app.analysis.texts.align import Aligned
from forensics_app.analysis.texts.links import Stretch
from forensics_app.analysis.texts.locate import Located
from forensics_app.analysis.texts.paraphrase import nearest
from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.analysis.texts.selection import GAP
from forensics_app.records.work import Text, text_work

SENTENCES = 3
_WORDS_OF_A_RUN = 25

Probe = tuple[Text, Text]


@dataclass(frozen=True)
class _Side:
    text: PreparedText
    vectors: np.ndarray
    covered: np.ndarray
    runs: list[np.ndarray]  # this side's words in each run of shared wording, best run first
    passages: list[Stretch]  # this side of each pair, closest likeness last


def probes(aligned: Aligned, located: Located) -> list[Probe]:
    """A with its counterparts in B, then B with those in A, then for "partial" part with part.

    The texts must have been embedded.
    """
    assert aligned.vectors is not None
    runs = aligned.wording.runs
    links = [link for matches in aligned.found[::-1] for link in matches.links]
    in_a, in_b = [link.a for link in links], [link.b for link in links]
    a = _Side(aligned.a, aligned.vectors[0], located.covered_a, [run.a for run in runs], in_a)
    b = _Side(aligned.b, aligned.vectors[1], located.covered_b, [run.b for run in runs], in_b)
    found = [_probe(a, b, _spanning(a, b)), _probe(b, a, _spanning(b, a))]
    if located.finding == "partial":
        parts = _best_runs(a, b) if located.match == "wording" else _best_sentences(a, b)
        found.append(_probe(a, b, parts))
    return found


def _probe(own: _Side, other: _Side, pairs: list[tuple[Stretch, Stretch]]) -> Probe:
    """Without names or capitals, so that neither disguise moves the curves."""

    def joined(side: _Side, stretches: list[Stretch]) -> Text:
        readings = (side.text.nameless_reading(*stretch, "someone") for stretch in stretches)
        return text_work(GAP.join(readings).lower(), side.text.work.name)

    return joined(own, [here for here, _ in pairs]), joined(other, [there for _, there in pairs])


def _spanning(own: _Side, other: _Side) -> list[tuple[Stretch, Stretch]]:
    """One sentence from each stretch: its best matched if most of it is matched, or its middle."""
    closest, merit = _closest(own, other)
    pairs = []
    for stretch in np.array_split(np.arange(len(merit)), min(SENTENCES, len(merit))):
        matched = np.mean(merit[stretch] > 0) >= 0.5
        chosen = stretch[np.argmax(merit[stretch]) if matched else len(stretch) // 2]
        sentence = own.text.sentences[chosen]
        counterpart = _worded(own, other, sentence) or other.text.sentences[closest[chosen]]
        pairs.append((sentence, counterpart))
    return pairs


def _closest(own: _Side, other: _Side) -> tuple[np.ndarray, np.ndarray]:
    """Each sentence's counterpart, and how well the two show the match: 0 if outside it.

    The counterpart is the nearest sentence of the paired passage, or failing that of the text.
    """
    closest, _ = nearest(own.vectors, other.vectors)
    cosines = np.zeros(len(closest))
    for pair in zip(own.passages, other.passages, strict=True):
        here, there = own.text.sentences_in(*pair[0]), other.text.sentences_in(*pair[1])
        at, cosines[here] = nearest(own.vectors[here], other.vectors[there])
        closest[here] = there.start + at
    firsts, ends = np.array(own.text.sentences).T
    inside = np.add.reduceat(own.covered.astype(int), firsts) >= (ends - firsts) / 2
    return closest, inside * (1 + cosines.clip(0) * own.text.says_enough)


def _worded(own: _Side, other: _Side, sentence: Stretch) -> Stretch | None:
    """The other text's words for this sentence, if a run holds most of it."""
    first, end = sentence
    for here, there in zip(own.runs, other.runs, strict=True):
        low, high = np.searchsorted(here, sentence)
        if high - low > (end - first) / 2:
            return int(there[low]), int(there[high - 1]) + 1
    return None


def _best_runs(a: _Side, b: _Side) -> list[tuple[Stretch, Stretch]]:
    def opening(run: np.ndarray) -> Stretch:
        return int(run[0]), int(run[:_WORDS_OF_A_RUN][-1]) + 1

    return [(opening(i), opening(j)) for i, j in zip(a.runs, b.runs, strict=True)][:SENTENCES]


def _best_sentences(a: _Side, b: _Side) -> list[tuple[Stretch, Stretch]]:
    closest, merit = _closest(a, b)
    best = sorted(np.argsort(-merit, kind="stable")[:SENTENCES])
    return [(a.text.sentences[n], b.text.sentences[closest[n]]) for n in best]
