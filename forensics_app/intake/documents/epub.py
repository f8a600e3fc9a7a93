"""EPUB books, in the order of their spine."""

import posixpath
import re
from functools import cache, partial
from urllib.parse import unquote

from forensics_app.intake.archive import Archive, local_name
from forensics_app.intake.claims import add_claim
from forensics_app.intake.documents import flow
from forensics_app.intake.documents.html import Collector
from forensics_app.intake.faults import Refusal, damaged
from forensics_app.intake.reading import Reading, decode

_ENCRYPTION = "META-INF/encryption.xml"
_CLAIMED = ("title", "creator", "contributor", "publisher", "date", "rights", "identifier")


def read(archive: Archive) -> Reading:
    archive.format = "EPUB"
    entry = archive.xml("META-INF/container.xml").find(".//{*}rootfile[@full-path]")
    if entry is None:
        raise damaged("EPUB")
    package, folder = archive.xml(entry.get("full-path")), posixpath.dirname(entry.get("full-path"))
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    reading, collector, locked = Reading("EPUB"), Collector({}), _locked_parts(archive)

    @cache
    def sheet(beside: str, address: str) -> bytes | None:
        name = _resolved(beside, address)
        return archive.read(name) if name in archive else None

    for key in dict.fromkeys(ref.get("idref") for ref in package.iterfind("{*}spine/{*}itemref")):
        if key not in items:
            raise damaged("EPUB")
        name = _resolved(folder, items[key].get("href", ""))
        if name in locked:
            raise Refusal("is locked by digital rights management; obtain an unlocked copy")
        if "nav" in items[key].get("properties", "").split():
            collector.left_out.append("the table of contents")
        elif re.match("image/(?!svg)", items[key].get("media-type", "")):
            collector.left_out.append("pictures")
        else:
            markup = decode(archive.read(name), None, reading.notes)
            collector.collect(markup, partial(sheet, posixpath.dirname(name)), xhtml=True)
    for field in package.iterfind("{*}metadata//*"):
        if local_name(field) in _CLAIMED:
            add_claim(reading.claims, f"EPUB {local_name(field)}", field.text)
    return flow.finish(reading, collector.text, collector.left_out)


def _resolved(folder: str, address: str) -> str:
    return posixpath.normpath(posixpath.join(folder, unquote(address)))


def _locked_parts(archive: Archive) -> set[str]:
    """Books without rights management list their disguised fonts here too."""
    if _ENCRYPTION not in archive:
        return set()
    references = archive.xml(_ENCRYPTION).iter("{*}CipherReference")
    return {unquote(reference.get("URI", "")) for reference in references}
