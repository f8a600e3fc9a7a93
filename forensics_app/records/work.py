"""A work in the form in which it is analysed."""

import hashlib
import io
from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Literal

from PIL import Image, PngImagePlugin

Kind = Literal["image", "text"]

# In the note on a text that was read without Tesseract. Released cases record it in no other way.
UNREAD_SCANS = "with pictures or scans in place of text"
OPENED_BY_PASSWORD = "The file is encrypted, and was opened with a password."
_OPENING_CHARACTERS = 400


@dataclass(frozen=True)
class ReadOptions:
    """The user's choices for reading a file. None leaves the choice to the reader."""

    kind: Kind | None = None
    page: int | None = None  # page or frame, counted from 1
    encoding: str | None = None
    password: str | None = field(default=None, repr=False)  # never stored
    member: tuple[str, ...] = ()  # the way to a packed file: its name in each container in turn
    detail: int | None = None  # a picture on a PDF page, or a strip of a long picture, from 1


@dataclass(frozen=True)
class Origin:
    """The file that a work was read from, in which a comparison looks for other parts."""

    data: bytes = field(repr=False)
    options: ReadOptions
    folder: Path | None = None  # where it lies, with any pictures that were saved beside it
    fault: str = ""  # why its bytes cannot be had


@dataclass(frozen=True)
class _Work(ABC):
    """What a picture and a text have in common."""

    name: str
    sha256: str  # of the original file's bytes
    _: KW_ONLY
    format: str = ""  # as found from the content, such as "JPEG"
    notes: tuple[str, ...] = ()  # each conversion and guess, as a sentence
    claims: dict[str, str] = field(default_factory=dict)  # metadata that the file claims
    first_page: int = 1  # the number of the first page that was read
    in_part: bool = False  # the file has other pages or frames, which were not read
    inside: tuple[str, ...] = ()  # the packed file that was read, after those that hold it
    place: str = ""  # in the innermost file, such as "page 4, picture 2"
    page: int | None = None  # the page, frame or slide that it lies on, if on one
    origin: Origin | None = field(default=None, compare=False, repr=False)  # for scripts alone

    @property
    def citation(self) -> str:
        return citation(self.name, self.inside, self.place)

    @cached_property
    def digest(self) -> str:
        """SHA-256 of what is analysed. It keys caches and seeds the work's random stream."""
        return self._hash(b"").hex()

    @cached_property
    def secret(self) -> bytes:
        """Seals what the cache keeps of the work. It is never stored, and no digest gives it."""
        return self._hash(b"secret ")

    @abstractmethod
    def _hash(self, purpose: bytes) -> bytes: ...


@dataclass(frozen=True)
class Picture(_Work):
    """Upright, in 8-bit sRGB and mode RGB."""

    picture: Image.Image = field(repr=False)

    kind: ClassVar[Literal["image"]] = "image"
    noun: ClassVar[str] = "picture"
    suffix: ClassVar[str] = ".png"
    # Scripts may read these of any work.
    text: ClassVar[None] = None
    page_starts: ClassVar[tuple[int, ...]] = ()

    @property
    def own_words(self) -> str:
        """None are read from a picture."""
        return ""

    @property
    def pixel_count(self) -> int:
        return self.picture.width * self.picture.height

    @property
    def extent(self) -> str:
        return f"{self.picture.width:,} × {self.picture.height:,} pixels"

    def analysed_bytes(self) -> bytes:
        """The pixels as a PNG file, with nothing lost."""
        file = io.BytesIO()
        self.picture.save(file, "PNG", compress_level=2)
        return file.getvalue()

    def preview(self, side: int) -> Image.Image:
        """A copy that fits a square of `side` pixels."""
        small = self.picture.reduce(max(1, max(self.picture.size) // (2 * side)))
        small.thumbnail((side, side))
        return small

    def _hash(self, purpose: bytes) -> bytes:
        hasher = hashlib.sha256(purpose + b"image %d %d\n" % self.picture.size)
        hasher.update(self.picture.tobytes())
        return hasher.digest()


@dataclass(frozen=True)
class Text(_Work):
    """Its lines end in a line feed."""

    text: str = field(repr=False)
    # Offset in `text` at which each page starts; empty for a format without pages. A line is
    # cited by counting line feeds from the start of its page, or of the text.
    page_starts: tuple[int, ...] = ()

    kind: ClassVar[Literal["text"]] = "text"
    noun: ClassVar[str] = "text"
    suffix: ClassVar[str] = ".txt"
    picture: ClassVar[None] = None  # scripts may read it of any work

    @property
    def own_words(self) -> str:
        return self.text

    @property
    def pixel_count(self) -> int:
        return 0

    @property
    def extent(self) -> str:
        return f"{len(self.text.split()):,} words"

    def analysed_bytes(self) -> bytes:
        return self.text.encode()

    def preview(self, side: int) -> str:
        """The opening, whatever the room for it."""
        return self.text.lstrip()[:_OPENING_CHARACTERS]

    def _hash(self, purpose: bytes) -> bytes:
        return hashlib.sha256(purpose + b"text\n" + self.text.encode()).digest()


Work = Picture | Text
WORK_TYPES: dict[Kind, type[Work]] = {"image": Picture, "text": Text}


@dataclass(frozen=True)
class WorkRef:
    name: str
    kind: Kind
    sha256: str  # of the original file
    digest: str  # of what was analysed, before any marks

    @classmethod
    def of(cls, work: Work) -> "WorkRef":
        return cls(work.name, work.kind, work.sha256, work.digest)


def citation(name: str, inside: tuple[str, ...], place: str) -> str:
    """Such as "catalogue.zip › spring.pdf, page 4"."""
    return " › ".join((name, *inside)) + (f", {place}" if place else "")


def text_work(text: str, name: str = "text") -> Text:
    """A text that comes from no file of its own, such as a passage."""
    return Text(name, hashlib.sha256(text.encode()).hexdigest(), text)


def picture_work(picture: Image.Image, name: str = "picture") -> Picture:
    """A picture that comes from no file of its own, such as a region."""
    rgb = picture.convert("RGB")
    return Picture(name, hashlib.sha256(rgb.tobytes()).hexdigest(), rgb)


def from_analysed(kind: Kind, data: bytes, page_starts: tuple[int, ...], **details: Any) -> Work:
    """The work whose `analysed_bytes` are `data`. `details` are its other fields."""
    if kind == "text":
        return Text(text=data.decode(), page_starts=page_starts, **details)
    return Picture(picture=PngImagePlugin.PngImageFile(io.BytesIO(data)).copy(), **details)
