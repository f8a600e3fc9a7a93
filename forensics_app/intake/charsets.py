"""Bytes to characters: the user's choice, a byte-order mark, UTF-8, and only then a guess."""

import codecs
import re

from forensics_app.intake.faults import Refusal, check_file_size
from forensics_app.intake.limits import MAX_MARKUP_BYTES
from forensics_app.intake.reading import counted

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARATION = re.compile(
    rb"""<(?:\?xml[^>]*?encoding|meta[^>]*?charset)\s*=\s*["']?([\w-]+)""", re.I
)
_CONTROL = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_HIRAGANA = re.compile("[\u3041-\u3093]")
_SAMPLE = 200_000
# French, German, Iberian, Italian, Nordic, and the loanwords of English.
_WESTERN_ALPHABETS = (
    *("àâæçéèêëîïôœùûüÿ", "äöüßé", "áàâãçéêíñóôõúüªº", "àèéìíòóù", "åäöæøéü"),
    "áàâäçéèêëíïñóôöúü",
)
_WESTERN_SIGNS = set("\xa0‘’‚“”„–—…•€£¥¢©®™§¶°±×÷«»¿¡·´½¼¾²µ†")


def decode(data: bytes, chosen: str | None, notes: list[str]) -> str:
    """Refuses binary data. Says in `notes` how the encoding was found, unless it is plain UTF-8."""
    if chosen:
        check_file_size(len(data), MAX_MARKUP_BYTES)
        text = _decode_as_chosen(data, chosen)
        notes.append(f"Decoded as {chosen}, as asked.")
    else:
        if len(data) > MAX_MARKUP_BYTES and b"\0\0\0\0" in data[:_SAMPLE]:
            raise _not_text()
        check_file_size(len(data), MAX_MARKUP_BYTES)
        text = _detect(data, notes)
    sample = text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > 1 + len(sample) / 50:
        raise _not_text()
    return text.removeprefix("\ufeff")


def _not_text() -> Refusal:
    return Refusal(
        "is not a picture or text in any supported format, or is damaged; "
        "export it as PDF, PNG, DOCX or UTF-8 text"
    )


def _decode_as_chosen(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        raise Refusal(
            f"is not valid {encoding} at byte {error.start:,}; choose another encoding, or none"
        ) from error
    except (LookupError, ValueError) as error:
        raise Refusal(
            f"cannot be decoded as {encoding!r}, which is no known encoding; "
            "use a name such as utf-8 or cp1252"
        ) from error


def _attempt(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except (LookupError, ValueError):
        return None


def _detect(data: bytes, notes: list[str]) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            if (marked := _attempt(data, encoding)) is None:
                raise Refusal(
                    f"begins as {encoding} text but is damaged or cut short; obtain a complete copy"
                )
            notes.append(f"Decoded as {encoding}, by its byte-order mark.")
            return marked
    unmarked = _unmarked_encoding(data[:_SAMPLE])
    if unmarked and (text := _attempt(data, unmarked)) is not None:
        return _guessed(text, unmarked, notes)
    if (text := _attempt(data, "utf-8")) is not None:
        return text
    if declared := _DECLARATION.search(data[:2048]):
        encoding = declared[1].decode().lower()
        encoding = "cp1252" if encoding in ("iso-8859-1", "latin1") else encoding  # as browsers do
        if not encoding.startswith("utf") and (text := _attempt(data, encoding)) is not None:
            notes.append(f"Decoded as {encoding}, as the file declares.")
            return text
    return _guess(data, notes)


def _unmarked_encoding(head: bytes) -> str | None:
    """Encodings whose bytes would also pass for UTF-8."""
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 25 and min(even, odd) * 10 < max(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return "iso2022_jp" if b"\x1b$B" in head else None


def _guess(data: bytes, notes: list[str]) -> str:
    lenient = data.decode("utf-8", "replace")
    broken = lenient.count("\ufffd")
    sound = len(lenient) - len(lenient.encode("ascii", "ignore")) - broken
    if sound >= 4 * broken:
        notes.append(f"Decoded as UTF-8, with \ufffd in place of {counted(broken, 'bad byte')}.")
        return lenient
    western = _attempt(data, "cp1252")
    if western is not None and _reads_as_western(western):
        return _guessed(western, "cp1252", notes)

    for encoding in ("cp932", "euc_jp"):  # it also takes short Japanese for Korean or Chinese
        text = _attempt(data, encoding) or ""
        if len(_HIRAGANA.findall(text)) > max(2, len(text) / 4):
            return _guessed(text, encoding, notes)

    from charset_normalizer import from_bytes

    best = from_bytes(data, preemptive_behaviour=False).best()
    if best is None:
        raise _not_text()
    return _guessed(str(best), best.encoding, notes)


def _reads_as_western(text: str) -> bool:
    """The detector takes short Windows-1252 text, the commonest kind, for rarer encodings."""
    foreign = re.sub("[\0-\x7f]+", "", text)
    letters = {c.lower() for c in set(foreign) - _WESTERN_SIGNS}
    if re.search("[À-ÖØ-öø-ÿ]{4}", text):
        return False
    if len(foreign) < len(text) / 100 and all(c.isalpha() for c in letters):
        return True
    return any(letters <= set(alphabet) for alphabet in _WESTERN_ALPHABETS)


def _guessed(text: str, encoding: str, notes: list[str]) -> str:
    notes.append(
        f"The encoding was guessed to be {encoding}; if letters look wrong, name the encoding."
    )
    return text
