"""Documents as ZIP archives of XML, read within the limits. The XML can name no other file."""

import io
import zipfile
from collections.abc import Mapping
from typing import Any

from lxml import etree

from forensics_app.intake.faults import Refusal, check_file_size, damaged, decoding, past_limit
from forensics_app.intake.limits import (
    MAX_ARCHIVE_MEMBERS,
    MAX_MARKUP_BYTES,
    MAX_MARKUP_TAGS,
    MAX_NESTING,
)

Element = Any  # lxml ships no types

_MAX_ANCESTORS = 30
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
        if member is None:
            raise damaged(self.format)
        self._expanded += member.file_size
        if self._expanded > MAX_MARKUP_BYTES:
            raise expands_too_far()
        return unpacked(self._zip, member, self.format)

    def size_of(self, name: str) -> int:
        return self._members[_key(name)].file_size

    def read_whole(self, name: str) -> bytes:
        """A picture or an embedded file, which the limit on markup does not cover."""
        return unpacked(self._zip, self._members[_key(name)])

    def xml(self, name: str) -> Element:
        return parse_xml(self.read(name), self.format)


def unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo, what: str = "packed") -> bytes:
    if member.flag_bits & 1:
        raise encrypted()
    # Python unpacks the other methods without regard to the size that was declared.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal("is packed by a method other than Deflate; unpack it, or save it again")
    check_file_size(member.file_size)
    with decoding(what), archive.open(member) as part:
        return part.read(member.file_size + 1)  # a size that lies then fails its checksum


def expands_too_far() -> Refusal:
    return past_limit("expands too far when unpacked", f"{MAX_MARKUP_BYTES // 1024**2} MB")


def encrypted() -> Refusal:
    return Refusal("is encrypted; open it with its password and save a copy without one")


def _key(name: str) -> str:
    return name.replace("\\", "/").lstrip("/").lower()


def too_deep(limit: int = MAX_NESTING) -> Refusal:
    return past_limit(
        "nests its markup too deeply", f"{limit:,} levels", "save it again or print it to PDF"
    )


def check_tag_count(count: int) -> None:
    if count > MAX_MARKUP_TAGS:
        raise past_limit(f"holds {count:,} markup tags", f"{MAX_MARKUP_TAGS:,}")


def parse_xml(data: bytes, format_name: str, encoding: str | None = None) -> Element:
    """`encoding` overrides the declaration, for text that has been decoded already."""
    check_tag_count(data.count(b"<") - data.count(b"</"))
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities="internal",  # Illustrator's SVG needs these; libxml2 bounds their growth
        load_dtd=False,
        no_network=True,
        huge_tree=b"<!ENTITY" not in data.replace(b"\0", b""),  # embedded pictures pass 10 MB
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        message = str(error).lower()
        if "depth" in message:
            raise too_deep() from error
        if "entity" in message and b"<!ENTITY" in data:
            raise Refusal(
                "uses XML entities that name other files or expand past the limit; "
                "save it again from the program that made it"
            ) from error
        raise damaged(format_name) from error
    if root.xpath(f"boolean({'/*' * (MAX_NESTING + 1)})"):
        raise too_deep()
    return root


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    """By local name, since strict and transitional files differ in namespace. Empty if absent."""
    for key, value in element.attrib.items():
        if key.rpartition("}")[2] == name:
            return str(value)
    return ""


def inherited(own: Mapping[str, bool | None], parents: Mapping[str, str]) -> set[str]:
    """The names of the styles that turn a property on, themselves or through an ancestor."""

    def is_on(name: str) -> bool:
        for _ in range(_MAX_ANCESTORS):
            if name not in own or own[name] is not None:
                break
            name = parents[name]
        return bool(own.get(name))

    return set(filter(is_on, filter(None, own)))
