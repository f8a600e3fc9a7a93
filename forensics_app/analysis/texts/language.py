"""A text's language. Only the multilingual sentence model reads any but English."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import Any

import regex

from forensics_app.analysis.texts.folding import undisguised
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

_TELLING_WORDS = frozenset(word for word in COMMON_RANKS if len(word) > 2)
_PLAINLY_ENGLISH = 0.12  # share of those, whatever names or invented words stand between them
_ENGLISH_ODDS = 30  # a few words say little, so another language must be this much likelier
_KINDS_OF_ENGLISH = ("en", "pcm")  # the identifier takes slang for Nigerian Pidgin
# From the multilingual model's card. The identifier calls Bokmål "no" as well as "nb".
_COVERED = """
ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my
nb nl no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh
"""
_SAMPLES, _SAMPLE_CHARACTERS = 10, 500
_LATIN = regex.compile(r"\p{Latin}")
_LETTER = regex.compile(r"\p{L}")


@dataclass(frozen=True)
class Language:
    latin: bool  # written mainly in Latin letters
    code: str  # of ISO 639

    @property
    def english(self) -> bool:
        return self.code == "en"

    @property
    def covered(self) -> bool:
        """Whether the multilingual sentence model was trained on it."""
        return self.code in _COVERED.split()


def language_of(text: str, words: Words) -> Language:
    """Identifies the language of `text`, whose words are given, through any look-alikes."""
    counts = {key: count for key, count in Counter(words.keys).items() if _LETTER.search(key)}
    total = sum(counts.values())
    in_latin = sum(n for key, n in counts.items() if len(_LATIN.findall(key)) == len(key))
    latin = in_latin >= 0.6 * total
    if latin and sum(counts.get(key, 0) for key in _TELLING_WORDS) >= _PLAINLY_ENGLISH * total:
        return Language(latin, "en")
    odds = dict(_identifier().rank(undisguised(_sample(text), latin).lower()))
    english = sum(odds.pop(code) for code in _KINDS_OF_ENGLISH)
    other = max(odds, key=odds.__getitem__)
    return Language(latin, "en" if latin and english * _ENGLISH_ODDS >= odds[other] else other)


def stem(key: str) -> str:
    """Enough of a word for its forms to meet. Empty for a common English word."""
    return "" if key in COMMON_RANKS else key.removesuffix("s")[:5]


def _sample(text: str) -> str:
    text = " ".join(text.split())
    step = max(len(text) // _SAMPLES, _SAMPLE_CHARACTERS)
    return "".join(text[at : at + _SAMPLE_CHARACTERS] for at in range(0, len(text), step))


@cache
def _identifier() -> Any:
    """Loads py3langid's model, which takes a second, on first use."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
