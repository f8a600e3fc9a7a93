"""Where a search gets its works."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Protocol

from forensics_app.intake.read import load_bytes, read_bytes
from forensics_app.records.errors import ForensicsError
from forensics_app.records.search import LeftOut, Member
from forensics_app.records.work import ReadOptions, Work

_NO_CHOICES = ReadOptions()


class Portfolio(Protocol):
    """Any thread may call its methods, which raise `ForensicsError` for a work that is at fault."""

    name: str
    members: Sequence[Member]
    unread: Sequence[LeftOut]  # files that failed before the search began

    def identify(self, member: Member) -> tuple[str, ReadOptions]:
        """The SHA-256 of its bytes, and how they are read. Nothing is decoded."""

    def load(self, member: Member) -> Work: ...


class Files:
    """A portfolio of files that are in no case."""

    def __init__(
        self,
        name: str,
        paths: Iterable[Path],
        unread: Sequence[LeftOut] = (),
        reading: ReadOptions = _NO_CHOICES,
        read: Callable[[bytes, Path], Work] | None = None,
    ) -> None:
        """`read` takes the place of plain reading, and must follow `reading`."""
        self.name, self.unread, self._reading = name, unread, reading
        self.members: Sequence[Member] = [Member(path.name, str(path)) for path in paths]
        self._read = read or (lambda data, path: read_bytes(data, path.name, reading))

    def identify(self, member: Member) -> tuple[str, ReadOptions]:
        return hashlib.sha256(load_bytes(Path(member.path))).hexdigest(), self._reading

    def load(self, member: Member) -> Work:
        path = Path(member.path)
        work = self._read(load_bytes(path), path)
        if member.sha256 not in ("", work.sha256):
            raise ForensicsError(f"{member.name} changed during the search; search again.")
        return work


def failure(member: Member, fault: Exception) -> LeftOut:
    if isinstance(fault, ForensicsError):
        return LeftOut(member, "failed", str(fault))
    reason = (
        f"{member.name} met an unexpected fault ({type(fault).__name__}: {fault}); "
        "compare it alone with --debug, and report what that prints."
    )
    return LeftOut(member, "failed", reason)
