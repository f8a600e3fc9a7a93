"""Two texts' words as numbers, each with how much it means that both texts have it."""

import numpy as np

from forensics_app.analysis.texts.language import COMMON_RANKS
from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.ccdae.runs import Row

# Short texts say little about how rare their words are, so counts start from those of an imagined
# English text of this length, in which the common words follow Zipf's law.
_PRIOR_WORDS = 10_000
_SHARE_OF_COMMONEST = 0.08
_MOST_BITS = 13.0
_MOST_BITS_OF_A_NAME = 3.0  # independent works on one subject share its names
_MOST_BITS_IF_FOREIGN = 9.0  # its common words are not known


def word_rows(a: PreparedText, b: PreparedText) -> tuple[Row, Row]:
    """A word that is a name in either text is one in both, so a change of case changes nothing."""
    numbers: dict[str, int] = {}
    ids_a, ids_b = (
        np.array([numbers.setdefault(key, len(numbers)) for key in text.vocabulary], int)[
            text.word_ids
        ]
        for text in (a, b)
    )
    names = np.zeros(len(numbers), bool)
    names[ids_a[a.names]] = names[ids_b[b.names]] = True

    counts = np.bincount(np.concatenate([ids_a, ids_b]), minlength=len(numbers)).astype(float)
    for key in COMMON_RANKS.keys() & numbers.keys():
        counts[numbers[key]] += _PRIOR_WORDS * _SHARE_OF_COMMONEST / COMMON_RANKS[key]
    english = a.language.english and b.language.english
    most = np.where(names, _MOST_BITS_OF_A_NAME, _MOST_BITS if english else _MOST_BITS_IF_FOREIGN)
    bits = np.minimum(np.log2((len(ids_a) + len(ids_b) + _PRIOR_WORDS) / counts), most)
    # Headings follow formulas, such as "Scene II. A room in the palace", so they prove nothing.
    return (
        Row(ids_a, bits[ids_a] * a.words.sizes * ~a.in_heading, names[ids_a]),
        Row(ids_b, bits[ids_b] * b.words.sizes * ~b.in_heading, names[ids_b]),
    )
