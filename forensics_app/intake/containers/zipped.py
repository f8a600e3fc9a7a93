"""The files of a ZIP archive. None is written to disk, so a member's name is only ever a label."""

import io
import zipfile
from collections import Counter
from functools import partial

from forensics_app.intake.archive import encrypted
from forensics_app.intake.containers.members import Member, Packing
from forensics_app.intake.faults import Refusal, check_file_size, decoding
from forensics_app.intake.folders import is_litter
from forensics_app.intake.reading import Source

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


def unpack(source: Source) -> Packing:
    with decoding("ZIP"):
        archive = zipfile.ZipFile(io.BytesIO(source.data))
    members, seen = [], Counter[str]()
    for entry in archive.infolist():
        name = _name_of(entry)
        if name.endswith("/") or any(map(is_litter, name.split("/"))):
            continue
        seen[name] += 1
        while (label := name if seen[name] == 1 else f"{name} ({seen[name]})") != name:
            if label not in seen:
                seen[label] = 1
                break
            seen[name] += 1
        members.append(Member(label, label, name, entry.file_size, partial(_read, archive, entry)))
    return Packing(sorted(members, key=lambda member: member.key.casefold()))


def _name_of(entry: zipfile.ZipInfo) -> str:
    """macOS and Linux write UTF-8 without saying so."""
    name = entry.filename.replace("\\", "/")
    if entry.flag_bits & _UTF8_NAME:
        return name
    try:
        return name.encode("cp437").decode()
    except UnicodeError:
        return name


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & _ENCRYPTED:
        raise encrypted()
    # Python unpacks the other methods without regard to the size that was declared.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal("is packed by a method other than Deflate; unpack it and add the file")
    check_file_size(entry.file_size)
    with decoding("packed"), archive.open(entry) as member:
        return member.read(entry.file_size + 1)  # a size that lies then fails its checksum
