"""The locator: what two pictures share, by geometry alone. It runs no description model."""

from dataclasses import dataclass, replace

import numpy as np

from forensics_app.analysis.pictures.canvas import Canvas, sections_of
from forensics_app.analysis.pictures.features import keypoints_of
from forensics_app.analysis.pictures.layout import Field, find_layouts, first_look
from forensics_app.analysis.pictures.located import Part, SetAsideKind, is_explained
from forensics_app.analysis.pictures.matcher import Matcher
from forensics_app.analysis.pictures.setting import core_of
from forensics_app.ccdae import geometry
from forensics_app.ccdae.containment import finding_from_shares
from forensics_app.ccdae.warp import Warp
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import LEADS, Finding, Match

WHOLE = 0.85  # the share from which a work counts as matched throughout
_ALL_DETAIL = 0.95
_LEAST_SIDE = 16  # pixels
_SURE_SIDE = 64  # to find nothing in a narrower picture shows nothing
_LEAST_DETAIL = 0.015  # of the area
_RIM = 0.07  # of each side, where a scan's edge gives even a blank sheet some detail
_MANY_MARKS = 3
_IN_DOUBT = (
    "The pictures share several small details in one layout, but the search cannot tell those "
    "details from logos or watermarks"
)
_ILL_DETERMINED = (
    "Some lines of the pictures agree, but about as well when one is shifted or turned, as those "
    "of regular patterns and plain shapes do"
)


@dataclass(frozen=True, eq=False)
class Location:
    a: Canvas
    b: Canvas
    parts: tuple[Part, ...] = ()  # all firm, or all leads of one kind; the best supported first
    set_aside: SetAsideKind | None = None
    obstacle: str = ""  # why the search could tell nothing, as a clause

    @property
    def match(self) -> Match | None:
        """That of the largest part."""
        largest = max(self.parts, key=lambda part: geometry.area(part.outline_a), default=None)
        return largest.match if largest else None

    @property
    def outlines(self) -> tuple[list[np.ndarray], list[np.ndarray]]:
        return (
            [outline for part in self.parts for outline in part.outlines_a],
            [outline for part in self.parts for outline in part.outlines_b],
        )

    @property
    def shares(self) -> tuple[float, float]:
        return self.a.share(self.outlines[0]), self.b.share(self.outlines[1])

    @property
    def extent(self) -> Finding:
        """How far the parts reach. Plain margins do not make a match a partial one."""
        by_area = finding_from_shares(*self.shares, WHOLE)
        if by_area != "partial":
            return by_area
        details = self.a.detail_share(self.outlines[0]), self.b.detail_share(self.outlines[1])
        by_detail = finding_from_shares(*details, _ALL_DETAIL)
        return "partial" if by_detail == "none" else by_detail

    @property
    def finding(self) -> Finding:
        """What the locator alone finds."""
        return "indeterminate" if self.obstacle or self.match in LEADS else self.extent

    def swapped(self) -> "Location":
        return replace(self, a=self.b, b=self.a, parts=tuple(part.swapped() for part in self.parts))


def locate(a: Canvas, b: Canvas, toolkit: Toolkit) -> Location:
    """Firm matches if there are any, else a lead. A swap mirrors the result."""
    for name, canvas in (("A", a), ("B", b)):
        if fault := why_unsearchable(canvas):
            return Location(a, b, obstacle=f"{name} {fault}, so there is too little to match")
    if a.work.digest == b.work.digest:
        points = len(keypoints_of(a, toolkit.cache).places)
        whole = Part("reproduction", Warp(np.eye(3)), a.frame, b.frame, points, 1.0)
        return Location(a, b, (whole,))
    in_order = a.work.digest < b.work.digest
    found = _search(a, b, toolkit) if in_order else _search(b, a, toolkit).swapped()
    for name, canvas in (("A", a), ("B", b)):
        if not found.parts and min(canvas.size) * canvas.sharpness < _SURE_SIDE:
            obstacle = f"Nothing matched, but {name} is too small or narrow to be sure"
            return Location(a, b, obstacle=obstacle)
    return found


def _search(a: Canvas, b: Canvas, toolkit: Toolkit) -> Location:
    matcher = Matcher(a, b, toolkit.cache)
    matcher.search()
    if not matcher.is_settled():
        matcher.parts += _in_sections(matcher)
    fields = [Field(canvas, canvas.detail) for canvas in matcher.masked()]
    if not matcher.parts:
        matcher.examine(first_look(fields[0], fields[1], toolkit))
    set_aside = matcher.set_aside[0].kind if matcher.set_aside else None
    if matcher.parts:
        return Location(a, b, tuple(matcher.parts), set_aside)

    hints = [one for one in matcher.by_points[:1] if not one.negative]
    if layouts := find_layouts(fields[0], fields[1], hints, toolkit):
        return Location(a, b, tuple(layouts), set_aside)
    if matcher.ill_determined:
        return Location(a, b, obstacle=_ILL_DETERMINED)
    # In a redrawing, the few strokes that come out exactly alike look like so many marks.
    marks = sum(one.kind in ("mark", "watermark") for one in matcher.set_aside)
    if marks >= _MANY_MARKS and find_layouts(
        Field(a, a.detail), Field(b, b.detail), hints, toolkit
    ):
        return Location(a, b, obstacle=_IN_DOUBT)
    return Location(a, b, set_aside=set_aside)


def _in_sections(whole: Matcher) -> list[Part]:
    """A long screenshot is too shrunk on its canvas to show a small picture."""
    same = np.eye(3)
    sections_a, sections_b = sections_of(whole.a), sections_of(whole.b)
    if sections_a and sections_b:
        return []
    pairs = [(one, (whole.b, same)) for one in sections_a]
    pairs += [((whole.a, same), one) for one in sections_b]
    found: list[Part] = []
    for (a, onto_a), (b, onto_b) in pairs:
        matcher = Matcher(a, b, whole.cache)
        matcher.examine(matcher.by_points)
        found += [part.moved(onto_a, onto_b) for part in matcher.parts if part.match not in LEADS]
    kept = list(whole.parts)
    for part in sorted(found, key=lambda part: -geometry.area(part.outline_a)):
        if not is_explained(kept, part.warp.matrix, core_of(part.outline_a)):
            kept.append(part)
    return kept[len(whole.parts) :]


def why_unsearchable(canvas: Canvas) -> str:
    """What is wrong with the picture, worded to follow its name; empty if nothing is."""
    width, height = canvas.work.picture.size
    if min(width, height) < _LEAST_SIDE:
        return f"measures only {width} by {height} pixels"
    rows, columns = (round(_RIM * side) for side in canvas.detail.shape)
    if canvas.detail[rows : -rows or None, columns : -columns or None].mean() >= _LEAST_DETAIL:
        return ""
    return "is blank or nearly blank" + (" outside its masks" if canvas.hidden.any() else "")
