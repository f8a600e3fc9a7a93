"""Whether a text is in English, the one language that the models were validated for."""

from collections import Counter
from dataclasses import dataclass

import regex

from forensics_app.analysis.texts.words import Words

# Roughly by falling frequency: a word's place stands in for its rarity in a short text.
_COMMON = """
the of and to a in i that is was he it for you with his as be not on her had at she by but have
this they from my are or him we which all me so an were there one their will would if no when what
been your has them said up out do who can more into then our now could some than its like other
these did only very about upon over any such may how should us those shall must much also after
before where well down through just here most back each both own because being too while again off
same does am yet nor why whom whose dont im cant let go come know see get got made make say
thou thy thee hath tis o
"""
COMMON_RANKS = {word: rank for rank, word in enumerate(_COMMON.split(), start=1)}

# Frequent in English, and not words of its neighbours.
_ENGLISH_SIGNS = frozenset(COMMON_RANKS) - frozenset(
    regex.findall(r"\w+", "a in i is was he to on as be her had at by my are or we all me so an")
    + regex.findall(r"\w+", "were will no has do us also am o of for her over let come go it")
)
_FOREIGN_SIGNS = frozenset(
    regex.findall(
        r"\w+",
        """le la les des une et est dans que qui pour pas du au il elle sur der das und ist nicht
        ein eine zu den mit sich von auf ich el los las y en un una por con se su del de di che
        della non sono uma nao em os het een van niet och att ett det og ikke jest nie sie ve bir
        yang dan""",
    )
)
_LATIN = regex.compile(r"\p{Latin}")
_LETTER = regex.compile(r"\p{L}")
_ENOUGH_TO_TELL = 40  # words; below this a lack of English words proves nothing


@dataclass(frozen=True)
class Language:
    latin: bool  # written mainly in Latin letters
    english: bool


def language_of(words: Words) -> Language:
    """Goes by folded words, so look-alike letters do not make a text foreign."""
    counts = Counter(words.keys)
    lettered = {key: count for key, count in counts.items() if _LETTER.search(key)}
    total = sum(lettered.values())
    in_latin = sum(n for key, n in lettered.items() if len(_LATIN.findall(key)) == len(key))
    if in_latin < 0.6 * total:
        return Language(latin=False, english=False)
    english = sum(counts[key] for key in _ENGLISH_SIGNS)
    *others, commonest = sorted(counts[key] for key in _FOREIGN_SIGNS)
    foreign = sum(others) + min(commonest, 1)  # "la la la" makes no song French
    if total < _ENOUGH_TO_TELL:
        return Language(latin=True, english=foreign < 2 or english >= foreign)
    return Language(latin=True, english=english >= max(0.05 * total, 2 * foreign))
