"""Which words are proper names. Changing a name is the cheapest disguise there is."""

from collections import Counter

import numpy as np

from forensics_app.analysis.texts.language import COMMON_RANKS
from forensics_app.analysis.texts.words import Words

_MOST_CAPITALISED = 0.4  # above this the text is in capitals or title case, which tells nothing
_LEAST_CUES = 3


def find_names(text: str, words: Words) -> np.ndarray:
    """True for each word that an English text mostly capitalises where it has no need to.

    A word in capitals that keeps standing on a line of its own is a speaker's name.
    """
    starts, ends = words.starts.tolist(), words.ends.tolist()
    capital = [text[start].isupper() for start in starts]
    unforced: Counter[str] = Counter()
    cues: Counter[str] = Counter()
    small: Counter[str] = Counter()
    for index, key in enumerate(words.keys):
        start, end = starts[index], ends[index]
        if not capital[index]:
            small[key] += 1
        elif key in COMMON_RANKS or text[start : start + 2] in ("I'", "I’"):
            continue
        elif index and text[ends[index - 1] : start] in (" ", ", "):
            unforced[key] += 1
        elif text[start:end].isupper() and _alone_on_line(text, start, end):
            cues[key] += 1
    if unforced.total() > _MOST_CAPITALISED * len(words) and len(words) > 5:
        return np.zeros(len(words), bool)
    names = {key for key, count in unforced.items() if count > small[key]}
    names |= {key for key, count in cues.items() if count >= _LEAST_CUES}
    names |= {key + "s" for key in names}  # possessives
    return np.array(
        [up and key in names for up, key in zip(capital, words.keys, strict=True)], bool
    )


def _alone_on_line(text: str, start: int, end: int) -> bool:
    before, after = text[max(0, start - 60) : start], text[end : end + 60]
    return not before.rpartition("\n")[2].strip() and not after.partition("\n")[0].strip(" :.")
