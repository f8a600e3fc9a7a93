"""A work in the form in which it is analysed."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from PIL import Image

Kind = Literal["image", "text"]


@dataclass(frozen=True)
class ReadOptions:
    """The user's choices for reading a file. None leaves the choice to the reader."""

    kind: Kind | None = None
    page: int | None = None  # page or frame, counted from 1
    encoding: str | None = None
    password: str | None = field(default=None, repr=False)  # never stored


@dataclass(frozen=True)
class Work:
    """A picture (upright, 8-bit sRGB, mode RGB) or a text (lines end in a line feed)."""

    name: str
    sha256: str  # of the original file's bytes
    picture: Image.Image | None = field(default=None, repr=False)
    text: str | None = field(default=None, repr=False)
    # Offset in `text` at which each page starts; empty for a format without pages. A line is
    # cited by counting line feeds from the start of its page, or of the text.
    page_starts: tuple[int, ...] = ()
    first_page: int = 1  # the number of the page at page_starts[0]
    format: str = ""  # as found from the content, such as "JPEG"
    notes: tuple[str, ...] = ()  # each conversion and guess, as a sentence
    claims: dict[str, str] = field(default_factory=dict)  # metadata that the file claims
    in_part: bool = False  # the file has other pages or frames, which were not read

    @property
    def kind(self) -> Kind:
        return "image" if self.picture is not None else "text"

    @cached_property
    def digest(self) -> str:
        """SHA-256 of what is analysed. It keys caches and seeds the work's random stream."""
        return self._hash(b"").hex()

    @cached_property
    def secret(self) -> bytes:
        """Seals what the cache keeps of the work. It is never stored, and no digest gives it."""
        return self._hash(b"secret ")

    def _hash(self, purpose: bytes) -> bytes:
        if self.picture is not None:
            hasher = hashlib.sha256(purpose + b"image %d %d\n" % self.picture.size)
            hasher.update(self.picture.tobytes())
            return hasher.digest()
        return hashlib.sha256(purpose + b"text\n" + (self.text or "").encode()).digest()


@dataclass(frozen=True)
class WorkRef:
    name: str
    kind: Kind
    sha256: str  # of the original file
    digest: str  # of what was analysed, before any marks

    @classmethod
    def of(cls, work: Work) -> "WorkRef":
        return cls(work.name, work.kind, work.sha256, work.digest)


def text_work(text: str, name: str = "text") -> Work:
    """A text that comes from no file of its own, such as a passage."""
    return Work(name, hashlib.sha256(text.encode()).hexdigest(), text=text)


def picture_work(picture: Image.Image, name: str = "picture") -> Work:
    """A picture that comes from no file of its own, such as a region."""
    rgb = picture.convert("RGB")
    return Work(name, hashlib.sha256(rgb.tobytes()).hexdigest(), picture=rgb)
