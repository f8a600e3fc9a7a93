"""Closes up words that spaced letters or split ligatures have broken.

A space inside a word becomes an invisible joiner, so every offset into the text still holds.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from math import log

import regex

from forensics_app.analysis.texts.folding import APOSTROPHES, HYPHENS, word_key
from forensics_app.analysis.texts.words import LEAST_SPACED_LETTERS

_JOINER = "\u2060"
_LONGEST_WORD = 24

_CHARACTER = r"[\p{Lu}\p{Ll}\d]\p{M}*+"
_LONE = rf"\p{{P}}{{0,3}}{_CHARACTER}(?:[{HYPHENS}{APOSTROPHES}]{_CHARACTER})?\p{{P}}{{0,3}}(?!\S)"
_SPACED = regex.compile(
    rf"(?<!\S){_LONE}(?:(?:\s++\p{{P}}(?!\S)){{0,4}}\s++{_LONE}){{{LEAST_SPACED_LETTERS - 1},}}"
)
_CHARACTERS = regex.compile(_CHARACTER)
_GAP = regex.compile(r"(?<=[\p{L}\p{M}])[^\S\n]+(?=\p{L})")
_JOINT = regex.compile(rf"[^\S\n]{{0,3}}(?:[{HYPHENS}{APOSTROPHES}][^\S\n]{{0,3}})?")

# Hardly any word ends in these, so the space after one needs no second opinion.
_AFTER_LIGATURE = regex.compile(r" (?<=(?:[ﬁﬂﬃﬄ]|ff[il]|(?<!\S)f[il]) )(?=\p{Ll})")
_BESIDE_LIGATURE = regex.compile(r" (?:(?<=(?:[ﬀ-ﬆ]|f[filt]|Th) )(?=\p{Ll})|(?=[ﬀ-ﬆ]|f[fil]))")
_WORD_BEFORE = regex.compile(rf"(?r)[\p{{L}}{_JOINER}]{{1,{_LONGEST_WORD}}}")
_WORD_AFTER = regex.compile(rf"[\p{{L}}{_JOINER}{APOSTROPHES}]{{1,{_LONGEST_WORD}}}")


def closed_up(text: str, known: Counter[str]) -> str:
    """Joins broken words. `known` counts word keys, and settles what the gaps leave open."""
    text = _SPACED.sub(lambda run: _closed_run(run[0], known), text)
    text = _AFTER_LIGATURE.sub(_JOINER, text)
    if not known:
        return text
    return _BESIDE_LIGATURE.sub(lambda gap: _JOINER if _is_in_word(gap, known) else " ", text)


def _is_in_word(gap: regex.Match[str], known: Counter[str]) -> bool:
    """Whether the pieces on either side make a known word."""
    before = _WORD_BEFORE.match(gap.string, 0, gap.start())
    after = _WORD_AFTER.match(gap.string, gap.end())
    if not (before and after):
        return False
    head, tail = word_key(before[0]), word_key(after[0])
    whole = known[head + tail]
    if "ff" not in (head, tail) and min(known[head], known[tail]) > 2 * whole > 0:
        return not (before[0] + after[0]).isascii()  # "a fire" is no "afire"
    if not whole and tail in ("ff", "ft"):  # as in "di ff erent"
        rest = _WORD_AFTER.match(gap.string, after.end() + 1)
        whole = known[head + tail + word_key(rest[0])] if rest else 0
    elif not whole and head in ("ff", "ft"):
        rest = _WORD_BEFORE.match(gap.string, 0, max(before.start() - 1, 0))
        whole = known[word_key(rest[0]) + head + tail] if rest else 0
    return whole > 0


def _closed_run(run: str, known: Counter[str]) -> str:
    gaps = Counter(_GAP.findall(run))
    if not gaps:
        return run
    # Where words stand further apart than letters, the gaps say everything.
    letter_gap = gaps.most_common(1)[0][0] if len(gaps) > 1 else None
    closed = list(run)
    for piece in _pieces(run, letter_gap):
        keys = [word_key(letter[0]) for letter in piece]
        whole = letter_gap is not None and len(piece) <= _LONGEST_WORD
        for first, end in [(0, len(piece))] if whole else _known_words(keys, known):
            for at in range(piece[first].end(), piece[end - 1].start()):
                if run[at].isspace():
                    closed[at] = _JOINER
    return "".join(closed)


def _pieces(run: str, letter_gap: str | None) -> list[list[regex.Match[str]]]:
    """Parts the letters at line ends, punctuation and gaps that are known to lie between words."""
    pieces: list[list[regex.Match[str]]] = []
    for letter in _CHARACTERS.finditer(run):
        gap = run[pieces[-1][-1].end() : letter.start()] if pieces else "\n"
        spaces = regex.findall(r"\s+", gap)
        if not _JOINT.fullmatch(gap) or (letter_gap and set(spaces) - {letter_gap}):
            pieces.append([])
        pieces[-1].append(letter)
    return pieces


def _known_words(keys: list[str], known: Counter[str]) -> Iterator[tuple[int, int]]:
    """Finds the likeliest way to read the letters as known words (Viterbi), from the last word.

    Letters that no known word accounts for stay apart.
    """
    if not known:
        return
    letters, offsets = "".join(keys), list(accumulate(map(len, keys), initial=0))
    rarest = log(known.total() + 1)
    best = [(0.0, 0)]
    for end in range(1, len(keys) + 1):
        options = [(best[-1][0] + 2 * rarest, end - 1)]
        for first in range(max(end - _LONGEST_WORD, 0), end):
            if count := known.get(letters[offsets[first] : offsets[end]]):
                options.append((best[first][0] + rarest - log(count), first))
        best.append(min(options))
    end = len(keys)
    while end:
        yield best[end][1], end
        end = best[end][1]
