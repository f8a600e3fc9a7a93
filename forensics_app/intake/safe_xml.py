"""XML that can name no other file, and whose tree is of bounded size."""

from typing import Any

from lxml import etree

from forensics_app.intake.faults import Refusal, damaged, past_limit
from forensics_app.intake.limits import MAX_MARKUP_TAGS, MAX_NESTING

Element = Any  # lxml ships no types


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


def attribute(element: Element, name: str) -> str | None:
    """By local name, since strict and transitional files use different namespaces."""
    for key, value in element.attrib.items():
        if key.rpartition("}")[2] == name:
            return str(value)
    return None
