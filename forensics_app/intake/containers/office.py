"""The pictures and embedded files of DOCX, PPTX, ODT and EPUB documents."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache, partial

from forensics_app.intake.archive import Archive, Element, attribute, local_name
from forensics_app.intake.containers.members import Member, Packing
from forensics_app.intake.documents import flow, word
from forensics_app.intake.documents.slides import relations_of, slides_of
from forensics_app.intake.reading import Reading, Source

_PICTURE = re.compile(r"\.(jpe?g|png|gif|webp|bmp|tiff?|svg|avif|emf|wmf|svm)$")
_PICTURE_TAGS = ("blip", "imagedata")
_EMBEDDED = ("package", "oleObject", "aFChunk")
_ELSEWHERE = {
    r"word/(header|footer)\d*\.xml": "header or footer",
    r"word/(foot|end)notes\.xml": "notes",
    r"word/diagrams/data\d*\.xml": "SmartArt",
    r"ppt/slide(layout|master)s/[^/]+\.xml": "template",
}
_MARK = re.compile("\x0e([^\x0f]*)\x0f")
_CROPPED = "The document crops this picture, and all that it stores of it is analysed."


def unpack(source: Source) -> Packing:
    document = _Document(Archive(source.data, source.format))
    if source.format == "DOCX":
        document.add_pages()
    elif source.format == "PPTX":
        document.add_slides()
    else:
        for name in sorted(filter(_PICTURE.search, document.archive.names)):
            if not name.startswith("thumbnails/"):
                document.add(name, posixpath.basename(name))
    for pattern, where in _ELSEWHERE.items():
        parts = sorted(name for name in document.archive.names if re.fullmatch(pattern, name))
        for number, name in enumerate(dict.fromkeys(document.pictures_of(*parts)), 1):
            document.add(name, f"{where}, picture {number}")
    return document.packing


class _Document:
    def __init__(self, archive: Archive) -> None:
        self.archive, self.packing = archive, Packing()
        self._cropped, self._keys = set[str](), set[str]()
        # One function for each stored file, so that its size counts once however often it shows.
        self._reader = cache(lambda name: partial(archive.read_whole, name))

    def add(self, name: str, label: str, page: int | None = None, is_picture: bool = True) -> None:
        key = f"{name}#{page}" if page else name
        if name not in self.archive:
            self.packing.links.append(name)
        elif key not in self._keys:
            self._keys.add(key)
            size, note = self.archive.size_of(name), _CROPPED * (name in self._cropped)
            member = Member(key, label, name, size, self._reader(name), page, is_picture, note)
            self.packing.members.append(member)

    def add_pages(self) -> None:
        body, reading = _MarkedBody(self.archive), Reading("DOCX")
        word.add_properties(self.archive, reading)
        pages = flow.pages(body.text(), reading.claims.get("DOCX Pages", ""), [])
        relations = relations_of(self.archive, body.name)
        for page, text in enumerate(pages, 1):
            shown = (body.pictures[int(number)] for number in _MARK.findall(text))
            names = (self._target(picture, relations) for picture in shown)
            self._add_on(list(filter(None, names)), "page", page if len(pages) > 1 else None)
        self._add_embedded(body.name, "", None)

    def add_slides(self) -> None:
        for page, slide in enumerate(slides_of(self.archive), 1):
            related = relations_of(self.archive, slide).values()
            diagrams = (name for kind, name in related if kind == "diagramData")
            self._add_on(list(self.pictures_of(slide, *diagrams)), "slide", page)
            self._add_embedded(slide, f"slide {page}, ", page)

    def pictures_of(self, *parts: str) -> Iterator[str]:
        for part in parts:
            relations = relations_of(self.archive, part)
            if any(kind == "image" for kind, _ in relations.values()):
                pictures = self.archive.xml(part).iter(*(f"{{*}}{tag}" for tag in _PICTURE_TAGS))
                yield from filter(None, (self._target(one, relations) for one in pictures))

    def _target(self, picture: Element, relations: dict[str, tuple[str, str]]) -> str:
        keys = (attribute(picture, name) for name in ("embed", "id", "link"))
        if (key := next(filter(None, keys), None)) not in relations:
            return ""
        if not (name := relations[key][1]):
            self.packing.links.append(key)
        crop = picture.getparent().find("{*}srcRect")
        if crop is not None and any(value != "0" for value in crop.attrib.values()):
            self._cropped.add(name)
        return name

    def _add_on(self, names: list[str], noun: str, page: int | None) -> None:
        for number, name in enumerate(dict.fromkeys(names), 1):
            self.add(name, f"{noun} {page}, " * bool(page) + f"picture {number}", page)

    def _add_embedded(self, part: str, where: str, page: int | None) -> None:
        for kind, name in relations_of(self.archive, part).values():
            if kind in _EMBEDDED and name:
                self.add(name, where + posixpath.basename(name), page, is_picture=False)


class _MarkedBody(word.Body):
    """Leaves a mark in the text for each picture that is shown, so that it falls on its page."""

    def __init__(self, archive: Archive) -> None:
        super().__init__(archive)
        self.pictures: list[Element] = []

    def _element(self, element: Element) -> str:
        if local_name(element) in _PICTURE_TAGS and element.getroottree().getroot() is self._root:
            self.pictures.append(element)
            return f"\x0e{len(self.pictures) - 1}\x0f"
        return super()._element(element)
