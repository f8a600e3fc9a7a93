"""The files of a ZIP archive. None is written to disk, so a member's name is only ever a label."""

import io
import zipfile
from collections import Counter
from functools import partial

from forensics_app.intake.archive import unpacked
from forensics_app.intake.containers.members import Member, Packing
from forensics_app.intake.faults import decoding
from forensics_app.intake.folders import is_litter
from forensics_app.intake.reading import Source

_UTF8_NAME = 0x800


def unpack(source: Source) -> Packing:
    with decoding("ZIP"):
        archive = zipfile.ZipFile(io.BytesIO(source.data))
    members, seen = [], Counter[str]()
    for entry in archive.infolist():
        name = _name_of(entry)
        if not entry.file_size or any(map(is_litter, name.split("/"))):
            continue
        seen[name] += 1
        key = f"{seen[name]}:{name}"  # two members may have one name
        label = name + f" ({seen[name]})" * (seen[name] > 1)
        members.append(Member(key, label, name, entry.file_size, partial(unpacked, archive, entry)))
    return Packing(sorted(members, key=lambda member: member.label.casefold()))


def _name_of(entry: zipfile.ZipInfo) -> str:
    """macOS and Linux write UTF-8 without saying so."""
    name = entry.filename.replace("\\", "/")
    if entry.flag_bits & _UTF8_NAME:
        return name
    try:
        return name.encode("cp437").decode()
    except UnicodeError:
        return name
