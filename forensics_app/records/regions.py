"""Areas and passages that the analyst marks on the works."""

from dataclasses import dataclass, replace

Point = tuple[float, float]
"""x and y as fractions of the upright picture's width and height, from its top left corner."""

Outline = tuple[Point, ...]


@dataclass(frozen=True)
class Box:
    """A rectangle, in the fractions of `Point`."""

    left: float
    top: float
    right: float
    bottom: float
    label: str = ""  # what it covers, such as "signature"


WHOLE = Box(0, 0, 1, 1)


def bounds(outline: Outline, within: Box = WHOLE) -> Box:
    """The box around an outline, cut to the picture or to a part of it."""
    xs, ys = zip(*outline, strict=True)
    left, right = (min(max(x, within.left), within.right) for x in (min(xs), max(xs)))
    top, bottom = (min(max(y, within.top), within.bottom) for y in (min(ys), max(ys)))
    return Box(left, top, right, bottom)


@dataclass(frozen=True)
class Span:
    """Characters `start` up to `end` of a work's text."""

    start: int
    end: int
    label: str = ""


@dataclass(frozen=True)
class Place:
    """A region of a picture, or a passage of a text."""

    outline: Outline = ()
    span: Span | None = None
    citation: str = ""  # of the passage, such as "page 4, lines 12–19"
    text: str = ""  # the characters of `span`


@dataclass(frozen=True)
class WorkMarks:
    """The analyst's marks on one work. All coordinates refer to the whole work."""

    region: Box | None = None  # compare this part alone
    masks: tuple[Box, ...] = ()  # hidden from the locator and the model
    outline: Outline | None = None  # replaces the outline that the locator found
    excluded: tuple[Span, ...] = ()  # passages of a text that are set aside
    elements: tuple[Box, ...] = ()  # parts of a picture to describe; a label is the part's name
    passages: tuple[Span, ...] = ()  # the same, of a text


@dataclass(frozen=True)
class Marks:
    a: WorkMarks = WorkMarks()
    b: WorkMarks = WorkMarks()

    def for_controls(self) -> "Marks":
        """A keeps its marks, but for an outline, which is of its match with B alone."""
        return Marks(replace(self.a, outline=None))
