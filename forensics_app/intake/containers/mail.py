"""The attachments and pictures of mail and of MHTML pages, with those of forwarded messages."""

import posixpath
from base64 import b64decode
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from email import message_from_bytes
from email.header import decode_header, make_header
from email.message import Message
from functools import partial
from typing import Any
from urllib.parse import unquote, urljoin

from forensics_app.intake.archive import check_tag_count
from forensics_app.intake.containers.members import Member, Packing
from forensics_app.intake.containers.web import Pictures
from forensics_app.intake.documents.mail import messages_of
from forensics_app.intake.faults import decoding
from forensics_app.intake.reading import Source

_NOT_WORKS = ("signature", "text/calendar", "vcard", "delivery-status", "font", "javascript")


def unpack(source: Source) -> Packing:
    check_tag_count(source.data.count(b"\n"))
    members, pictures, held = list[Member](), Pictures(), set[str]()
    links: list[str] = []
    messages, labels = messages_of(source.data), Counter[str]()
    with decoding(source.format):
        for number, data in enumerate(messages, 1):
            top = f"message {number} › " * (len(messages) > 1)
            for way, part in _leaves(message_from_bytes(data), top):
                address = "".join(str(part["Content-Location"] or "").split())
                held |= {address, f"cid:{str(part['Content-ID']).strip('<> ')}"}
                if member := _member(part, address, source.format):
                    labels[label := way + member.label] += 1
                    label += f" ({labels[label]})" * (labels[label] > 1)
                    members.append(replace(member, key=str(len(members) + 1), label=label))
                elif part.get_content_type() == "text/css":
                    pictures.add_style(_content(part).decode(errors="replace"))
                elif part.get_content_type() == "text/html":
                    pictures.add_page(_content(part).decode(errors="replace").encode())
                    links += (_resolved(link, address) for link in pictures.links)
                    pictures.links = []
    return Packing(members + pictures.embedded(), [link for link in links if link not in held])


def _leaves(part: Any, way: str) -> Iterator[tuple[str, Message]]:
    """A forwarded message is gone through in place, since its words are part of the mail's."""
    if not part.is_multipart():
        yield way, part
    elif part.get_content_type() != "message/rfc822":
        for child in part.get_payload():
            yield from _leaves(child, way)
    elif str(part["Content-Transfer-Encoding"]).lower() == "base64":  # forbidden, but often sent
        part.set_payload(b64decode(part.get_payload(0).as_bytes()))
        del part["Content-Transfer-Encoding"]
        yield way, part
    else:
        yield from _leaves(part.get_payload(0), f"{way}{_name(part) or 'forwarded message'} › ")


def _member(part: Message, address: str, format_name: str) -> Member | None:
    kind, name = part.get_content_type(), _name(part)
    is_attached = part.get_content_disposition() == "attachment" and format_name == "Mail"
    is_shown = kind in ("text/plain", "text/html", "text/css") and not is_attached
    if is_shown or any(word in kind for word in _NOT_WORKS):
        return None
    is_picture = kind.startswith("image/") and not is_attached
    name = name or unquote(posixpath.basename(address.partition("?")[0]))
    if kind == "message/rfc822":
        name = name or "forwarded message.eml"
    label = name or ("picture" if is_picture else "attachment")
    size = len(str(part.get_payload()))
    return Member("", label, name, size, partial(_content, part), None, is_picture)


def _name(part: Message) -> str:
    name = " ".join(str(part.get_filename("")).split())
    try:
        return str(make_header(decode_header(name)))
    except (LookupError, ValueError):  # in an encoding that is unknown, or not the one it names
        return name


def _content(part: Message) -> bytes:
    data: Any = part.get_payload(decode=True)
    return bytes(data or b"")


def _resolved(link: str, base: str) -> str:
    try:
        return urljoin(base, link)
    except ValueError:
        return link
