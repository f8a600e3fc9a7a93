"""The parts of a ZIP-based file, read from memory and only so far as the limits allow."""

import io
import zipfile

from forensics_app.intake.faults import Refusal, damaged, decoding, past_limit
from forensics_app.intake.limits import MAX_ARCHIVE_MEMBERS, MAX_MARKUP_BYTES
from forensics_app.intake.safe_xml import Element, parse_xml

_DIRECTORY_ENTRY = b"PK\x01\x02"


class Archive:
    def __init__(self, data: bytes, format_name: str = "ZIP, DOCX, ODT or EPUB") -> None:
        self.format = format_name
        if data.count(_DIRECTORY_ENTRY) > MAX_ARCHIVE_MEMBERS:
            raise past_limit("packs too many files", f"{MAX_ARCHIVE_MEMBERS:,}", "unpack it")
        with decoding(format_name):
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._members = {_key(member.filename): member for member in self._zip.infolist()}
        self._expanded = 0

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._members

    @property
    def names(self) -> list[str]:
        return list(self._members)

    def read(self, name: str) -> bytes:
        member = self._members.get(_key(name))
        if member is None or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise damaged(self.format)
        if member.flag_bits & 1:
            raise encrypted()
        self._expanded += member.file_size
        if self._expanded > MAX_MARKUP_BYTES:
            raise expands_too_far()
        with decoding(self.format), self._zip.open(member) as part:
            return part.read(member.file_size + 1)  # a size that lies then fails its checksum

    def xml(self, name: str) -> Element:
        return parse_xml(self.read(name), self.format)


def expands_too_far() -> Refusal:
    return past_limit("expands too far when unpacked", f"{MAX_MARKUP_BYTES // 1024**2} MB")


def encrypted() -> Refusal:
    return Refusal("is encrypted; open it with its password and save a copy without one")


def _key(name: str) -> str:
    return name.replace("\\", "/").lstrip("/").lower()
