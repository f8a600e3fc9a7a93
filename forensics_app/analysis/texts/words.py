"""A text as a row of words, each with its place."""

from dataclasses import dataclass

import numpy as np
import regex

from forensics_app.analysis.texts.folding import (
    APOSTROPHES,
    FEW_INVISIBLE,
    HYPHENS,
    INVISIBLE,
    LINE_END_HYPHEN,
    word_key,
)

# Scripts without spaces are matched character by character. A character is part of a word.
_HAN_SIZE, _SYLLABLE_SIZE = 0.6, 0.3
# So are letters spaced so evenly that nothing says where their words end.
LEAST_SPACED_LETTERS, _LETTER_SIZE = 5, 0.2
_SYLLABIC = r"\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_LETTER = rf"[[\p{{L}}\p{{N}}]--[\p{{Han}}{_SYLLABIC}{INVISIBLE}ʼ]]"
_LETTERS = rf"{_LETTER}[{_LETTER}\p{{M}}]*"
_JOINT = (
    rf"{FEW_INVISIBLE}?(?:{LINE_END_HYPHEN}|[{HYPHENS}{APOSTROPHES}{INVISIBLE}])[{INVISIBLE}]*+"
)
_WORD = regex.compile(
    rf"{_LETTERS}(?:(?=[^ ,.])(?:{_JOINT}){_LETTERS})*"
    rf"|(?P<han>\p{{Han}})|(?P<syllable>[[{_SYLLABIC}]&&[\p{{L}}\p{{N}}]][\p{{M}}ﾞﾟ]*)",
    regex.V1,
)
_SIZES = {None: 1.0, "han": _HAN_SIZE, "syllable": _SYLLABLE_SIZE}


@dataclass(frozen=True)
class Words:
    keys: list[str]  # see `word_key`
    starts: np.ndarray
    ends: np.ndarray
    sizes: np.ndarray  # 1 for a word, less for one character of a script without spaces

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def count(self) -> int:
        return round(float(self.sizes.sum()))

    @property
    def loose_share(self) -> float:
        """The share that are spaced letters, and not words."""
        return float(np.count_nonzero(self.sizes == _LETTER_SIZE)) / max(len(self), 1)


def split_words(text: str) -> Words:
    """A hyphen or an apostrophe joins its two sides into one word, across a line end too."""
    found = [
        (word_key(m[0]), m.start(), m.end(), _SIZES[m.lastgroup]) for m in _WORD.finditer(text)
    ]
    keys, starts, ends, sizes = zip(*found, strict=True) if found else ((), (), (), ())
    words = Words(list(keys), np.array(starts, int), np.array(ends, int), np.array(sizes, float))
    single = np.array([len(key) == 1 and key.islower() for key in keys], bool)
    edges = np.flatnonzero(np.diff(single, prepend=False, append=False)).reshape(-1, 2)
    for first, end in edges[edges[:, 1] - edges[:, 0] >= LEAST_SPACED_LETTERS]:
        words.sizes[first:end] = _LETTER_SIZE
    return words
