"""Where a search gets its works."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Protocol

from forensics_app.intake.parts import Contents, Part, list_parts
from forensics_app.intake.read import PasswordNeeded, load_bytes, load_parts
from forensics_app.records.errors import ForensicsError
from forensics_app.records.search import LeftOut, Member
from forensics_app.records.work import ReadOptions, Work

_NO_CHOICES = ReadOptions()

Failed = Callable[[Part, str], None]


class Identity(NamedTuple):
    """A file, before it is decoded."""

    sha256: str
    secret: bytes = b""  # from its bytes; without one, the file is read for every search
    choices: ReadOptions = _NO_CHOICES

    @classmethod
    def of(cls, parts: Iterable[bytes], choices: ReadOptions) -> "Identity":
        public, secret = hashlib.sha256(), hashlib.sha256(b"secret file\n")
        for part in parts:
            public.update(part)
            secret.update(part)
        return cls(public.hexdigest(), secret.digest(), choices)


class Portfolio(Protocol):
    """Any thread may call its methods, which raise `ForensicsError` for a file that is at fault."""

    name: str
    members: Sequence[Member]
    unread: Sequence[LeftOut]  # files that failed before the search began

    def identify(self, member: Member) -> Identity:
        """Hashes the bytes as they are now. Nothing is decoded."""

    def contents(self, member: Member) -> tuple[Contents, bool]:
        """With whether the cache may keep it: not where it took more than the file's bytes."""

    def load(
        self, member: Member, parts: Sequence[Part], failed: Failed, side: int | None = None
    ) -> Iterator[tuple[Part, Work]]:
        """As `intake.read.load_parts`."""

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
        ask_password: Callable[[Path], str | None] = lambda path: None,
    ) -> None:
        self.name, self.unread, self._reading, self._ask = name, unread, reading, ask_password
        self.members: Sequence[Member] = [Member(path.name, str(path)) for path in paths]
        self._bytes = lru_cache(maxsize=2)(_unchanged_bytes)  # a long file is read in stretches

    def identify(self, member: Member) -> Identity:
        return Identity.of([load_bytes(Path(member.path))], self._reading)

    def contents(self, member: Member) -> tuple[Contents, bool]:
        path, options = Path(member.path), self._reading
        data, tried = _unchanged_bytes(member.path, member.sha256), {None, "", options.password}
        while True:
            try:
                return list_parts(
                    data, path.name, options, folder=path.parent
                ), not options.password
            except PasswordNeeded:
                if (password := self._ask(path)) in tried:
                    raise
                tried.add(password)
                options = replace(options, password=password)

    def load(
        self, member: Member, parts: Sequence[Part], failed: Failed, side: int | None = None
    ) -> Iterator[tuple[Part, Work]]:
        read = self._bytes if len(parts) > 1 or parts[0].page else _unchanged_bytes
        return load_parts(read(member.path, member.sha256), parts, failed=failed, side=side)

    def date(self, member: Member) -> str:
        return ""


class Held:
    """A portfolio of one work that has been read already."""

    unread: Sequence[LeftOut] = ()

    def __init__(self, work: Work) -> None:
        self.name, self._work = work.name, work
        self.members: Sequence[Member] = [Member(work.name, sha256=work.sha256)]

    def identify(self, member: Member) -> Identity:
        return Identity(member.sha256)

    def contents(self, member: Member) -> tuple[Contents, bool]:
        work = self._work
        options = ReadOptions(work.kind, work.page)
        part = Part(work.name, work.sha256, work.kind, work.page, work.citation, options)
        unseen = f"Only a part of {work.name} was searched; give its file to search the rest."
        return Contents((part,), unseen=(unseen,) if work.in_part else ()), False

    def load(
        self, member: Member, parts: Sequence[Part], failed: Failed, side: int | None = None
    ) -> Iterator[tuple[Part, Work]]:
        return ((part, self._work) for part in parts)

    def date(self, member: Member) -> str:
        return ""


def _unchanged_bytes(path: str, sha256: str) -> bytes:
    data = load_bytes(Path(path))
    if sha256 not in ("", hashlib.sha256(data).hexdigest()):
        raise ForensicsError(f"{Path(path).name} changed during the search; search again.")
    return data


def failure(member: Member, fault: Exception) -> LeftOut:
    if isinstance(fault, ForensicsError):
        return LeftOut(member, "failed", str(fault))
    reason = (
        f"{member.name} met an unexpected fault ({type(fault).__name__}: {fault}); "
        "compare it alone with --debug, and report what that prints."
    )
    return LeftOut(member, "failed", reason)
