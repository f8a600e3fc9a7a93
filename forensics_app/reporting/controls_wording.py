"""Plain sentences for a pair's rank among controls."""

from forensics_app.records.controls import LEAST_CONTROLS, NOMINAL_RATE, ControlRank, Rank
from forensics_app.records.result import Comparison
from forensics_app.reporting.wording import MATCH_NAMES, count, percent

WHOLE_WORKS = (
    "The distance is between the whole works, so it can be large even where one holds a part of "
    "the other."
)

_TOO_FEW = f"There are too few controls for a rate, which needs {LEAST_CONTROLS}."


def is_by_parts(controls: ControlRank) -> bool:
    return controls.ranked_by == "matched_distance"


def distances(controls: ControlRank) -> list[float | None]:
    """Each control's distance from A, of the kind that they were ranked by."""
    return [getattr(control, controls.ranked_by) for control in controls.works]


def ranked_distance(result: Comparison) -> float | None:
    """B's own. None where it was not ranked by distance."""
    if not (result.controls and result.controls.distance):
        return None
    if is_by_parts(result.controls):
        return result.matched_distance
    return result.measurement.distance if result.measurement else None


def rank_label(rank: Rank) -> str:
    return f"Closer than {rank.beaten:,} of {count(rank.total, 'control')}"


def label(controls: ControlRank) -> tuple[str, str]:
    """The rank in a few words, and a few more to stand under them."""
    rank = controls.match.rank if controls.match else controls.distance
    if rank is None:
        return "Not ranked", "among controls"
    if rank.rate is None:
        return "Too few controls for a rate", f"closer than {rank.beaten:,} of {rank.total:,}"
    return rank_label(rank), "by its match" if controls.match else "by distance"


def summary(controls: ControlRank) -> list[str]:
    """The rank by distance, and then by the strength of a layout or an order of events."""
    if not controls.works:
        return ["No work that was offered as a control could be used."]
    sentences = []
    if rank := controls.distance:
        between = "the parts that correspond" if is_by_parts(controls) else "the whole works"
        sentences += _ranked(rank, f"By the distance between {between}, B is closer to A than")
    if found := controls.match:
        sentences = [sentence for sentence in sentences if sentence != _TOO_FEW]  # said once
        opening = f"By its match ({MATCH_NAMES[found.match]}), B is closer to A than"
        sentences += _ranked(found.rank, opening)
        sentences.append(
            f"The same search finds a match between A and {found.matched:,} of the "
            f"{count(found.rank.total, 'control')}."
        )
    return sentences or [
        "The run has no distance, and no layout or order of events, to rank among its controls."
    ]


def _ranked(rank: Rank, opening: str) -> list[str]:
    ties = f", and level with {rank.tied:,}" if rank.tied else ""
    place = f"{opening} {rank.beaten:,} of {count(rank.total, 'control')}{ties}."
    if rank.rate is None or rank.interval is None or rank.p_value is None:
        return [place, _TOO_FEW]
    low, high = rank.interval
    verdict = "stands out" if rank.flagged else "does not stand out"
    return [
        place,
        f"Of the controls, {percent(rank.rate)} are at least as close (exact 95% interval "
        f"{low:.1%} to {high:.1%}), and B {verdict} from them at the {NOMINAL_RATE:.0%} level "
        f"(p = {rank.p_value:.3f}).",
    ]
