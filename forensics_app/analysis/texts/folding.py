"""Undoes what changes a text's characters but not how it reads."""

import unicodedata
from functools import lru_cache

import regex

# Format characters, and the fillers and selectors that also print as nothing.
INVISIBLE = r"\p{Cf}\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180d\u3164\ufe00-\ufe0f\uffa0"
HYPHENS = r"\-\u2010\u2011"
APOSTROPHES = "'’‘ʼ`´′"
FEW_INVISIBLE = rf"[{INVISIBLE}]{{0,8}}"  # unbounded, a flood of them would take quadratic time
LINE_END_HYPHEN = rf"[{HYPHENS}\u00ad]{FEW_INVISIBLE}[^\S\n]*+\n\s{{0,120}}"

# Closed under case, so that Russian in capitals still matches Russian in small letters.
_CYRILLIC = ("авекмнорстухіјѕԁһԛԝӏ", "abekmhopctyxijsdhqwl")
_GREEK = ("αβεζηικμνορτυχ", "abezhikmnoptyx")
_OTHERS = ("ıɡɑոսօ", "iganuo")
_LOOK_ALIKES = str.maketrans(
    {
        ord(change(letter)): change(latin)
        for letters, latins in (_CYRILLIC, _GREEK, _OTHERS)
        for letter, latin in zip(letters, latins, strict=True)
        for change in (str.upper, str.lower)
    }
)
# Among Latin letters these pass for other letters than their capitals do.
_AMONG_LATIN = str.maketrans({"ν": "v", "υ": "u", "η": "n", "μ": "u", "Ӏ": "I"})
_DIGITS_AS_LETTERS = str.maketrans("01", "ol")
_QUOTES = str.maketrans(dict.fromkeys("“”„«»‹›″", '"') | dict.fromkeys(APOSTROPHES, "'"))

_UNSEEN = regex.compile(rf"(?<=\p{{L}}{FEW_INVISIBLE}){LINE_END_HYPHEN}(?=\S)|[{INVISIBLE}]")
_JOINERS = regex.compile(rf"[{HYPHENS}{APOSTROPHES}\s{INVISIBLE}\u0640]")
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}])\p{Mn}+")
_CAPITAL_I_AS_L = regex.compile(r"(?<=\p{Ll}I{0,3})I(?=I{0,3}(?:\p{Ll}|$))")
_LATIN = regex.compile(r"\p{Latin}")
_NOT_ASCII_WORD = regex.compile(r"(?<!\p{L})[A-Za-z]*+\p{L}++")


@lru_cache(maxsize=1 << 16)
def word_key(word: str) -> str:
    """One spelling for all the ways to write a word that a reader would take for the same."""
    letters = _ACCENTS.sub("", unicodedata.normalize("NFKD", _JOINERS.sub("", word)))
    if _LATIN.search(letters):
        letters = letters.translate(_AMONG_LATIN)
        if not letters[0].isdigit() or letters[1:2].isalpha():
            letters = letters.translate(_DIGITS_AS_LETTERS)
    return (
        _CAPITAL_I_AS_L.sub("l", letters.translate(_LOOK_ALIKES)).casefold().translate(_LOOK_ALIKES)
    )


def undisguised(text: str, latin: bool) -> str:
    """`text` on one line, as a model should read it. Look-alikes are put back if it is `latin`."""
    text = unicodedata.normalize("NFKC", _UNSEEN.sub("", text).translate(_QUOTES))
    if latin and not text.isascii():
        text = _NOT_ASCII_WORD.sub(lambda word: _in_latin(word[0]), text)
    return " ".join(text.split())


def _in_latin(word: str) -> str:
    """A word that is truly Greek or Russian stays so."""
    latin = word.translate(_AMONG_LATIN).translate(_LOOK_ALIKES)
    return latin if latin.isascii() or _LATIN.search(word) else word
