"""What a reader is given, what it gives back, and the steps that every text goes through."""

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from PIL import Image

from forensics_app.intake.faults import NothingToRead, Refusal, check_file_size, past_limit
from forensics_app.intake.limits import MAX_MARKUP_BYTES, MAX_PAGES, MAX_TEXT_CHARACTERS
from forensics_app.records.progress import Progress, silent
from forensics_app.records.regions import WHOLE, Box
from forensics_app.records.work import ReadOptions

PAGE_BREAK = "\f"
RECOGNISING = "Recognising text"
# Short Western text is mistaken for the rarer ones, such as DOS's, so those must be named.
_DETECTED_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le"),
    *("utf-32-be", "cp874", "cp866", "koi8-r", "koi8-u", "mac-roman", "mac-cyrillic"),
    *("cp932", "cp949", "gb18030", "big5hkscs", "euc_jis_2004", "iso2022_jp_2"),
    *(f"cp{number}" for number in range(1250, 1259)),
    *(f"iso8859-{number}" for number in (2, 5, 6, 7, 8)),
)
_LINE_END = re.compile("\r\r\n|\r\n?|[\v\x85\u2028\u2029]")
_UNPRINTABLE = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")


@dataclass(frozen=True)
class Source:
    data: bytes = field(repr=False)
    format: str
    options: ReadOptions = field(default_factory=ReadOptions)
    suffix: str = ""  # settles only what the content leaves open
    progress: Progress = silent
    wanted: tuple[ReadOptions, ...] = ()  # for `read_each`, which opens the file once for them all
    side: int | None = None  # pixels that are enough for a PDF's page, if it is only screened


class Spot(NamedTuple):
    """A picture that a file can be read as."""

    page: int | None = None
    detail: int | None = None
    place: str = ""
    is_print: bool = False
    box: Box = WHOLE  # where a detail lies on its page


@dataclass
class Reading:
    """A finished picture, or a text in which `PAGE_BREAK` stands between pages."""

    format: str
    picture: Image.Image | None = None
    text: str = ""
    paged: bool = False  # true also for a single page of a format that has pages
    first_page: int = 1
    page_chosen: bool = False  # the reader has dealt with `ReadOptions.page`
    in_part: bool = False  # the file has other pages or frames, which were not read
    page: int | None = None
    place: str = ""
    notes: list[str] = field(default_factory=list)
    claims: dict[str, str] = field(default_factory=dict)


def decode(data: bytes, chosen: str | None, notes: list[str]) -> str:
    """Bytes to text, in the chosen encoding or else a detected one. Refuses binary data."""
    import chardet

    check_file_size(len(data), MAX_MARKUP_BYTES)
    encoding = (
        chosen
        or chardet.detect(
            data.replace(b"\r", b"\n"),  # or line ends alone would suggest a Mac's encoding
            max_bytes=len(data) + 1,
            prefer_superset=True,
            compat_names=False,
            include_encodings=_DETECTED_ENCODINGS,
        )["encoding"]
    )
    if encoding is None:
        raise Refusal(
            "is not a picture or text in any supported format, or is damaged; "
            "export it as PDF, PNG, DOCX or UTF-8 text"
        )
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise Refusal(
            f"is not valid {encoding} at byte {error.start:,}, or is cut short; "
            "choose another encoding, or obtain a complete copy"
        ) from error
    except (LookupError, ValueError) as error:
        raise Refusal(
            f"cannot be decoded as {encoding!r}, which is no known encoding; "
            "use a name such as utf-8 or cp1252"
        ) from error
    if chosen:
        notes.append(f"Decoded as {chosen}, as asked.")
    elif not encoding.startswith("utf-8") and text.encode(errors="replace") != data:
        notes.append(
            f"The encoding was guessed to be {encoding}; if letters look wrong, name the encoding."
        )
    return text.removeprefix("\ufeff")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def check_page(page: int, count: int, noun: str = "page") -> None:
    if not 1 <= page <= count:
        fix = "choose 1" if count == 1 else f"choose one from 1 to {count:,}"
        raise Refusal(f"has {counted(count, noun)}, so there is no {noun} {page}; {fix}")


def choice_note(page: int, count: int, noun: str = "page") -> str:
    return f"The file has {counted(count, noun)}, and this is {noun} {page}."


def page_list(indices: list[int]) -> str:
    """Such as "pages 2, 5", from indices that start at 0."""
    shown = ", ".join(str(index + 1) for index in indices[:20])
    return f"page{'s' * (len(indices) > 1)} {shown}{' and more' * (len(indices) > 20)}"


def unify_line_ends(text: str) -> str:
    return _LINE_END.sub("\n", text)


def blanked(match: re.Match[str]) -> str:
    """Stands in for what is removed, so that later lines keep their numbers."""
    return "\n" * match[0].count("\n")


def check_length(characters: int) -> None:
    if characters > MAX_TEXT_CHARACTERS:
        raise past_limit("holds too long a text", f"{MAX_TEXT_CHARACTERS:,} characters")


def check_page_count(count: int, noun: str = "page") -> None:
    if count > MAX_PAGES:
        raise past_limit(f"has {counted(count, noun)}", f"{MAX_PAGES:,}")


def finish_text(reading: Reading, page: int | None) -> tuple[str, tuple[int, ...]]:
    """The text and its page starts. Adds to the reading's notes."""
    check_length(len(reading.text))
    text = _clean(reading.text, reading.notes)
    if not reading.paged:
        text = text.rstrip()
    check_page_count(text.count(PAGE_BREAK) + 1)
    pages = [part.rstrip() for part in text.split(PAGE_BREAK)]
    paged = reading.paged or len(pages) > 1
    if paged and page is not None and not reading.page_chosen:
        check_page(page, len(pages))
        if len(pages) > 1:
            reading.in_part = True
            reading.notes.append(choice_note(page, len(pages)))
        pages, reading.first_page, reading.page_chosen = [pages[page - 1]], page, True
        reading.page, reading.place = page, f"page {page}"
    if not any(pages):
        if reading.page_chosen:
            raise NothingToRead(f"has no text on page {reading.first_page}; choose another page")
        raise NothingToRead("holds no text; check that it is the right file")
    pages = [part + "\n" for part in pages]
    starts = tuple(accumulate(map(len, pages[:-1]), initial=0))
    return "".join(pages), starts if paged else ()


def _clean(text: str, notes: list[str]) -> str:
    if "\r" in text:
        notes.append("Line ends were converted to line feeds.")
    text, removed = _UNPRINTABLE.subn("", unify_line_ends(text))
    if removed:
        notes.append(f"Left out: {counted(removed, 'control character')}.")
    composed = unicodedata.normalize("NFC", text)
    if composed != text:
        notes.append("Letters and their accents were put in Unicode's composed form (NFC).")
    return composed
