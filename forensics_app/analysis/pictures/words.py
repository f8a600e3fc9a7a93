"""What the locator found, in words that need no training."""

from forensics_app.analysis.pictures.locate import Location
from forensics_app.analysis.pictures.located import Part, SetAsideKind
from forensics_app.ccdae.geometry import Pose
from forensics_app.records.containment import Match

_LEAST_TURN = 2.0  # degrees
_LEAST_STRETCH = 1.08
_SET_ASIDE: dict[SetAsideKind, str] = {
    "frame": "The pictures share only their surroundings, as they would a frame or a template",
    "mock-up": "The pictures share only their setting, as two designs on one mock-up do",
    "watermark": "The pictures share only marks laid over different content, as a watermark is",
    "mark": "The pictures share only a detail that is small in both, as a logo or a caption is",
}
_MATCHED: dict[Match | None, str] = {
    "reproduction": "The search matched the fine detail of {inner} with {outer}",
    "contours": "The search matched the contours, but not the surface, of {inner} with {outer}",
    "scene": "The search matched {inner} with {outer}",
    "layout": "The search matched the layout of {inner} with {outer}",
}
_LEAD: dict[Match | None, str] = {
    "scene": ", but near and far things shift as between two photographs of one place or object",
    "layout": ", but neither the contours nor the fine detail",
}
_WHERE = {
    "a_in_b": ("all or nearly all of {a}", "a part of {b}"),
    "b_in_a": ("all or nearly all of {b}", "a part of {a}"),
    "same": ("all or nearly all of {a}", "all or nearly all of {b}"),
    "partial": ("a part of {a}", "a part of {b}"),
}


def transform_words(part: Part, pose: Pose, in_perspective: bool, location: Location) -> str:
    """How A's part appears in B, such as "mirrored, 31% of the size". Sizes are of lengths."""
    turn, words = pose.turn, []
    if pose.mirrored and abs(turn) > 135:
        words.append("mirrored top to bottom")
        turn -= 180 if turn > 0 else -180
    elif pose.mirrored:
        words.append("mirrored")
    if abs(turn) > 180 - _LEAST_TURN:
        words.append("turned upside down")
    elif abs(turn) >= _LEAST_TURN:
        words.append(f"turned {abs(turn):.0f}° {'clockwise' if turn > 0 else 'anticlockwise'}")
    if abs(pose.scale - 1) < 0.015:
        words.append("the same size")
    elif pose.scale < 2:
        words.append(f"{pose.scale:.{0 if pose.scale >= 0.02 else 1}%} of the size")
    else:
        words.append(f"{pose.scale:.1f} times the size")
    if in_perspective and part.match != "contours":  # a hand drifts in that way too
        words.append("in perspective")
    elif pose.stretch >= _LEAST_STRETCH:
        words.append(f"stretched by {pose.stretch - 1:.0%}")
    if part.warp.drift is not None and part.match == "reproduction":
        words.append("bent")
    if part.colouring:
        words.append(part.colouring)
    for name, canvas, outlines in (
        ("A", location.a, part.outlines_a),
        ("B", location.b, part.outlines_b),
    ):
        # By area, since repeats may overlap, and the edges of a pattern cut some short.
        count = round(canvas.share(outlines) / max(canvas.share(outlines[:1]), 1e-6))
        if count > 1:
            words.append(f"repeated about {count} times in {name}")
    return ", ".join(words)


def location_clause(location: Location, name_a: str = "A", name_b: str = "B") -> str:
    """A sentence without its full stop."""
    if location.obstacle:
        return location.obstacle
    if not location.parts:
        if location.set_aside:
            return (
                f"{_SET_ASIDE[location.set_aside]}, and that is not counted as a match "
                "unless it is marked as the region to compare"
            )
        return "The search found no reproduced part, no contours that agree and no similar layout"
    inner, outer = (side.format(a=name_a, b=name_b) for side in _WHERE[location.extent])
    clause = _MATCHED[location.match].format(inner=inner, outer=outer)
    if len(location.parts) > 1:
        clause += f", in {len(location.parts)} places"
    if any(part.corrected for part in location.parts):
        clause += ", by the analyst’s outline"
    return clause + _LEAD.get(location.match, "")
