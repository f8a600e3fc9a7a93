"""SVG drawings, drawn from their own content alone. Run through `isolation`."""

import io
import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import resvg_py
from lxml import etree
from PIL import Image

from forensics_app.intake.archive import Element, local_name, parse_xml
from forensics_app.intake.claims import add_claim, add_xmp
from forensics_app.intake.colour import to_srgb
from forensics_app.intake.faults import Refusal
from forensics_app.intake.reading import Reading, Source, counted

_LONG_SIDE = 2048
_NAMESPACE = "http://www.w3.org/2000/svg"
# The renderer takes whatever is not a well-formed data address or a known name for a path.
_EMBEDDED = re.compile(r"data:[^,#]*,")


def read(source: Source) -> Reading:
    """The source's data is UTF-8, whatever it declares."""
    reading, root = Reading("SVG"), parse_xml(source.data, "SVG", "utf-8")
    if removed := _remove_outside_pictures(root):
        reading.notes.append(f"Left out: {counted(removed, 'picture')} linked from other files.")
    fonts: dict[str, Any] = {"skip_system_fonts": True}
    if next(root.iter("{*}text"), None) is not None:
        fonts = _fallback_fonts()
        reading.notes.append("Lettering was set in this computer's fonts, and may differ.")
    if not root.tag.startswith("{"):
        root.set("xmlns", _NAMESPACE)
    markup = etree.tostring(root, encoding="unicode")
    drawn = resvg_py.svg_to_bytes(markup, width=_LONG_SIDE, height=_LONG_SIDE, dpi=96, **fonts)
    image = Image.open(io.BytesIO(drawn), formats=["PNG"]).convert("RGBA")
    if image.getbbox() is None:
        raise Refusal("draws nothing by itself; embed its linked pictures, or export it as PNG")
    reading.notes.append(f"The drawing was rendered at {image.width:,} × {image.height:,} pixels.")
    reading.picture = to_srgb(image, reading.notes)
    for name in ("title", "desc"):
        add_claim(reading.claims, f"SVG {name}", root.findtext(f"{{*}}{name}"))
    if (metadata := root.find("{*}metadata")) is not None:
        add_xmp(reading.claims, etree.tostring(metadata, with_tail=False))
    return reading


def _remove_outside_pictures(root: Element) -> int:
    removed = 0
    names = {f"#{name}" for name in root.xpath("//@id") if re.fullmatch(r"[\w-]+", name)}
    for element in root.iter("{*}image", "{*}feImage"):
        for key, target in element.attrib.items():
            inside = local_name(element) == "feImage" and target in names
            if key.rpartition("}")[2] == "href" and not (inside or _EMBEDDED.match(target)):
                del element.attrib[key]
                removed += 1
    return removed


def _fallback_fonts() -> dict[str, Any]:
    """Lettering in a font that is missing would vanish, so matplotlib's fonts stand in."""
    package = find_spec("matplotlib")
    assert package and package.origin
    return {
        "font_dirs": [str(Path(package.origin).parent / "mpl-data" / "fonts" / "ttf")],
        "serif_family": "DejaVu Serif",
        "sans_serif_family": "DejaVu Sans",
        "monospace_family": "DejaVu Sans Mono",
    }
