"""Where a search gets its works."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from forensics_app.intake.read import load_bytes, read_bytes
from forensics_app.records.errors import ForensicsError
from forensics_app.records.search import LeftOut, Member
from forensics_app.records.work import ReadOptions, Work

_NO_CHOICES = ReadOptions()


class Identity(NamedTuple):
    """A file, before it is decoded."""

    sha256: str
    secret: bytes = b""  # from its bytes; without one, the work is loaded for every search
    choices: ReadOptions = _NO_CHOICES

    @classmethod
    def of(cls, parts: Iterable[bytes], choices: ReadOptions) -> "Identity":
        public, secret = hashlib.sha256(), hashlib.sha256(b"secret file\n")
        for part in parts:
            public.update(part)
            secret.update(part)
        return cls(public.hexdigest(), secret.digest(), choices)


class Portfolio(Protocol):
    """Any thread may call its methods, which raise `ForensicsError` for a work that is at fault."""

    name: str
    members: Sequence[Member]
    unread: Sequence[LeftOut]  # files that failed before the search began

    def identify(self, member: Member) -> Identity:
        """Hashes the bytes as they are now. Nothing is decoded."""

    def load(self, member: Member) -> Work: ...

    def was_locked(self, member: Member) -> bool:
        """Whether loading it took a password."""

    def date(self, member: Member) -> str:
        """When it was created, or else published; empty if that is not known."""


class Files:
    """A portfolio of files that are in no case."""

    def __init__(
        self,
        name: str,
        paths: Iterable[Path],
        unread: Sequence[LeftOut] = (),
        reading: ReadOptions = _NO_CHOICES,
        read: Callable[[bytes, Path], tuple[Work, bool]] | None = None,
    ) -> None:
        """`read` takes the place of plain reading, and must follow `reading`. It also tells
        whether it used a password."""
        self.name, self.unread, self._reading = name, unread, reading
        self.members: Sequence[Member] = [Member(path.name, str(path)) for path in paths]
        self._read = read or self._read_plainly
        self._locked: set[str] = set()

    def identify(self, member: Member) -> Identity:
        return Identity.of([load_bytes(Path(member.path))], self._reading)

    def load(self, member: Member) -> Work:
        path = Path(member.path)
        work, was_locked = self._read(load_bytes(path), path)
        if was_locked:
            self._locked.add(member.path)
        if member.sha256 not in ("", work.sha256):
            raise ForensicsError(f"{member.name} changed during the search; search again.")
        return work

    def was_locked(self, member: Member) -> bool:
        return member.path in self._locked

    def date(self, member: Member) -> str:
        return ""

    def _read_plainly(self, data: bytes, path: Path) -> tuple[Work, bool]:
        return read_bytes(data, path.name, self._reading), self._reading.password is not None


def failure(member: Member, fault: Exception) -> LeftOut:
    if isinstance(fault, ForensicsError):
        return LeftOut(member, "failed", str(fault))
    reason = (
        f"{member.name} met an unexpected fault ({type(fault).__name__}: {fault}); "
        "compare it alone with --debug, and report what that prints."
    )
    return LeftOut(member, "failed", reason)
