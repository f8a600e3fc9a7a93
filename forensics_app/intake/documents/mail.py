"""Mail and saved web pages (MHTML): the words that a reader is shown. Nothing is fetched."""

import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import Message
from typing import Any

import webencodings

from forensics_app.intake.archive import encrypted
from forensics_app.intake.claims import add_claim
from forensics_app.intake.documents import flow
from forensics_app.intake.documents.html import Collector
from forensics_app.intake.faults import damaged, decoding, past_limit
from forensics_app.intake.limits import MAX_ARCHIVE_MEMBERS
from forensics_app.intake.reading import Reading, Source, decode, unify_line_ends

_CLAIMED = ("From", "To", "Cc", "Subject", "Date", "Message-ID", "Snapshot-Content-Location")
_NEXT_MESSAGE = re.compile(rb"\nFrom \S+ .*\d{4}.*\n(?=[\w-]+:)")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


def read(source: Source) -> Reading:
    """The source's data starts at the first header, or at a mailbox's "From " line."""
    reading = Reading(source.format)
    collector = Collector(reading.claims)
    with decoding(source.format):
        for data in messages_of(source.data):
            message = message_from_bytes(data, policy=policy.default)
            for name in _CLAIMED:
                add_claim(reading.claims, f"{source.format} {name}", message[name])
            _collect(message, collector, source, reading.notes)
    collector.left_out.append("the headers")
    return flow.finish(reading, collector.text, collector.left_out)


def messages_of(data: bytes) -> list[bytes]:
    if data.lower().count(b"\ncontent-type:") > MAX_ARCHIVE_MEMBERS:
        raise past_limit("packs too many files", f"{MAX_ARCHIVE_MEMBERS:,}")
    return _NEXT_MESSAGE.split(data) if data.startswith(b"From ") else [data]


def _collect(message: Message, collector: Collector, source: Source, notes: list[str]) -> None:
    def text_of(part: Message) -> str:
        data: Any = part.get_payload(decode=True)
        label = part.get_content_charset("us-ascii")
        declared = None if label == "us-ascii" else webencodings.lookup(label)  # as browsers do
        if declared and not source.options.encoding:
            return str(declared.codec_info.decode(data, "replace")[0])
        return decode(data, source.options.encoding, notes)

    sheets: dict[str, Any] = {
        str(part["Content-Location"]): part.get_payload(decode=True)
        for part in message.walk()
        if part.get_content_type() == "text/css"
    }
    for part in _shown(message):
        kind = part.get_content_type()
        if kind in _ENCRYPTED:
            raise encrypted()
        if kind.startswith("image/"):
            collector.left_out.append("pictures")
        elif part.get_content_disposition() == "attachment" and source.format == "Mail":
            collector.left_out.append("attachments")
        elif kind == "text/html":
            collector.collect(text_of(part), sheets.get)
        elif kind == "text/plain":
            collector.add_plain(_unwrapped(unify_line_ends(text_of(part)), part))
        elif part.get_filename():
            collector.left_out.append("attachments")


def _shown(part: Any) -> Iterator[Message]:
    """The leaves in order, with forwarded messages. Of alternatives, the one that is shown."""
    if any("BoundaryNotFound" in type(defect).__name__ for defect in part.defects):
        raise damaged("mail or MHTML")
    if not part.is_multipart() or part.get_content_type() in _ENCRYPTED:
        yield part
        return
    children = [list(_shown(child)) for child in part.get_payload()]
    if part.get_content_type() == "multipart/alternative":
        children = [leaves for leaves in children if any(map(_has_words, leaves))][-1:]
    for leaves in children:
        yield from leaves


def _has_words(part: Message) -> bool:
    readable = part.get_content_type() in ("text/plain", "text/html")
    return readable and bool(str(part.get_payload()).strip())


def _unwrapped(text: str, part: Message) -> str:
    """In flowed text, a line that ends in a space runs on into the next."""
    if str(part.get_param("format")).lower() != "flowed":
        return text
    joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
    return re.sub(r"(?<!\n--) \n(?!\n)>* ?", joint, text)
