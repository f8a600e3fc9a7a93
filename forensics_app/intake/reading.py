"""What a reader is given, and what it gives back."""

from dataclasses import dataclass, field

from PIL import Image

from forensics_app.intake.faults import Refusal
from forensics_app.records.progress import Progress, silent
from forensics_app.records.work import ReadOptions

PAGE_BREAK = "\f"
RECOGNISING = "Recognising text"


@dataclass(frozen=True)
class Source:
    data: bytes = field(repr=False)
    format: str
    options: ReadOptions = field(default_factory=ReadOptions)
    suffix: str = ""  # settles only what the content leaves open
    progress: Progress = silent


@dataclass
class Reading:
    """A finished picture, or a text in which `PAGE_BREAK` stands between pages."""

    format: str
    picture: Image.Image | None = None
    text: str = ""
    paged: bool = False  # true also for a single page of a format that has pages
    first_page: int = 1
    page_chosen: bool = False  # the reader has dealt with `ReadOptions.page`
    notes: list[str] = field(default_factory=list)
    claims: dict[str, str] = field(default_factory=dict)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def check_page(page: int, count: int, noun: str = "page") -> None:
    if not 1 <= page <= count:
        mend = "choose 1" if count == 1 else f"choose one from 1 to {count:,}"
        raise Refusal(f"has {counted(count, noun)}, so there is no {noun} {page}; {mend}")


def choice_note(page: int, count: int, noun: str = "page") -> str:
    return f"The file has {counted(count, noun)}; only {noun} {page} is analysed."


def page_list(indices: list[int]) -> str:
    """Such as "pages 2, 5", from indices that start at 0."""
    shown = ", ".join(str(index + 1) for index in indices[:20])
    return f"page{'s' * (len(indices) > 1)} {shown}{' and more' * (len(indices) > 20)}"
