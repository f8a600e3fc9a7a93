"""Goes down into containers, within the limits on depth and unpacked size."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from pathlib import PurePosixPath

from forensics_app.intake import limits
from forensics_app.intake.containers.members import Member, Packing
from forensics_app.intake.faults import (
    Refusal,
    TooMuch,
    check_file_size,
    empty,
    past_limit,
    printable,
)
from forensics_app.intake.raster import holds_sensor_data
from forensics_app.intake.reading import Source
from forensics_app.intake.sniff import sniff
from forensics_app.records.progress import Progress, silent
from forensics_app.records.work import ReadOptions

_CONTAINERS = {
    **{"ZIP": "zipped", "PDF": "pdf", "HTML": "web", "Mail": "mail", "MHTML": "mail"},
    **dict.fromkeys(("DOCX", "PPTX", "ODT", "EPUB"), "office"),
}
_LONGEST_LABEL = 200


@dataclass(frozen=True)
class Packed:
    """A file, or one that lies inside it."""

    data: bytes = field(repr=False)
    name: str
    member: tuple[str, ...] = ()
    inside: tuple[str, ...] = ()  # the same way, in words
    page: int | None = None  # the page or slide of the document that shows it
    note: str = ""

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def source(self, options: ReadOptions, progress: Progress = silent) -> Source:
        if not self.data:
            raise empty()
        check_file_size(len(self.data))
        format_name = sniff(self.data)
        if format_name == "TIFF" and holds_sensor_data(self.data):
            format_name = "camera RAW"
        suffix = PurePosixPath(self.name).suffix.lower()
        return Source(self.data, format_name, options, suffix, progress)

    def way_to(self, member: Member) -> tuple[str, ...]:
        label = printable(member.label)
        if len(label) > _LONGEST_LABEL:
            label = f"…{label[-_LONGEST_LABEL:]}"
        return (*self.inside, label)

    def open(self, member: Member) -> "Packed":
        way, page = (*self.member, member.key), member.page or self.page
        return Packed(member.read(), member.name, way, self.way_to(member), page, member.note)


class Unpacker:
    """For one file. It keeps open only the containers on the way to the last member."""

    def __init__(self, data: bytes, name: str, password: str | None = None) -> None:
        self.top, self._options = Packed(data, name), ReadOptions(password=password)
        self._open: list[tuple[Packed, dict[str, Member]]] = []
        self._counted: set[tuple[str, ...]] = set()
        self._files = self._bytes = 0

    def packing(self, packed: Packed, source: Source) -> Packing:
        """What a file packs. `source` is that file, as `opened_as` gives it."""
        if source.format not in _CONTAINERS:
            return Packing()
        module = import_module(f"forensics_app.intake.containers.{_CONTAINERS[source.format]}")
        packing: Packing = module.unpack(source)
        if packing.members and packed.member not in self._counted:
            self._counted.add(packed.member)
            self._check(packing.members, len(packed.member) + 1)
        return packing

    def reach(self, member: tuple[str, ...]) -> Packed:
        from forensics_app.intake.documents.kinds import opened_as

        if not member:
            return self.top
        depth = len(member) - 1
        if len(self._open) <= depth or self._open[depth][0].member != member[:-1]:
            holder = self.reach(member[:-1])
            packing = self.packing(holder, opened_as(holder.source(self._options)))
            self._open[depth:] = [(holder, {one.key: one for one in packing.members})]
        holder, members = self._open[depth]
        if member[-1] not in members:
            raise Refusal(f"does not hold {printable(member[-1])}; check the name")
        return holder.open(members[member[-1]])

    def _check(self, members: list[Member], depth: int) -> None:
        """By the declared sizes, so that nothing need be unpacked to be refused."""
        self._files += len(members)
        self._bytes += sum({member.read: member.size for member in members}.values())
        in_step = limits.FREE_UNPACKED_BYTES + limits.MAX_UNPACKED_RATIO * len(self.top.data)
        room = min(in_step, limits.MAX_UNPACKED_BYTES)
        if depth > limits.MAX_CONTAINER_DEPTH:
            raise too_much("packs files too deeply", f"{limits.MAX_CONTAINER_DEPTH} levels")
        if self._files > limits.MAX_ARCHIVE_MEMBERS:
            raise too_much("packs too many files", f"{limits.MAX_ARCHIVE_MEMBERS:,}")
        if self._bytes > room:
            size = f"unpacks to {self._bytes // 1024**2:,} MB or more"
            raise too_much(size, f"{room // 1024**2:,} MB for a file of its size")


def too_much(what: str, limit: str) -> TooMuch:
    return TooMuch(*past_limit(what, limit, "ask for the files that matter, unpacked").args)
