"""Plain sentences for what held when a comparison was rerun."""

from collections.abc import Collection
from dataclasses import replace

from forensics_app.records.result import Comparison
from forensics_app.records.sensitivity import Recheck, Rerun, Sensitivity
from forensics_app.reporting import wording
from forensics_app.reporting.wording import count, series

_MOST_NAMED = 8


def is_unstable(result: Comparison) -> bool:
    """Whether a rerun gave another finding on containment."""
    return result.sensitivity is not None and result.sensitivity.finding_held is False


def finding_label(result: Comparison) -> str:
    """The finding, called unstable if it is. Empty where containment was not examined."""
    if result.containment is None:
        return ""
    label = wording.finding_label(result.containment, result.provenance.request.marks)
    return f"{label} (unstable)" if is_unstable(result) else label


def rerun_finding(result: Comparison, rerun: Rerun) -> str:
    if result.containment is None or rerun.finding is None:
        return ""
    found = replace(result.containment, finding=rerun.finding)
    return wording.finding_label(found, result.provenance.request.marks)


def label(result: Comparison) -> str:
    """The worst that the reruns showed, in a few words."""
    tried = result.sensitivity
    if tried is None:
        return "Not rerun"
    if tried.finding_held is False:
        return "The finding is unstable"
    if tried.rank_held is False:
        return "The rank is unstable"
    if tried.finding_held:
        return "The finding held"
    return "Distance {:.2f} to {:.2f}".format(*span) if (span := tried.distance_range) else "Rerun"


def summary(result: Comparison, rejected: Collection[str] = ()) -> list[str]:
    """Says what held over the reruns, if any, without the descriptions that were `rejected`."""
    tried = result.sensitivity
    if tried is None:
        return []
    sentences = []
    if tried.finding_held is not None:
        sentences.append(_finding_sentence(result, tried))
    if tried.distance_range:
        (low, high), reruns = tried.distance_range, count(len(tried.reruns), "rerun")
        sentences.append(
            f"Over the run and {reruns}, the distance lay between {low:.2f} and {high:.2f}."
        )
    if tried.rank_held is not None:
        outcome = "did not change" if tried.rank_held else "changed, so the rank is unstable"
        sentences.append(f"Whether B stands out from the controls {outcome}.")
    if rechecked := [one for one in tried.descriptions if one.id not in rejected]:
        sentences.append(_descriptions_sentence(rechecked, len(tried.checks)))
    return sentences or ["The run has nothing that a rerun could change."]


def _finding_sentence(result: Comparison, tried: Sensitivity) -> str:
    tested = [rerun for rerun in tried.reruns if rerun.finding]
    if tried.finding_held:
        return f"The finding held in the {count(len(tested), 'rerun')} that tested it."
    own = result.containment.finding if result.containment else None
    others = [f"“{rerun_finding(result, rerun)}”" for rerun in tested if rerun.finding != own]
    return (
        f"The finding is unstable: {len(others):,} of the {count(len(tested), 'rerun')} that "
        f"tested it gave {series(dict.fromkeys(others))} instead."
    )


def _descriptions_sentence(rechecked: list[Recheck], wordings: int) -> str:
    failed = [one.id for one in rechecked if not one.held]
    held = (
        f"With the check put in {count(wordings, 'other wording')}, "
        f"{len(rechecked) - len(failed):,} of {count(len(rechecked), 'description')} held"
    )
    return f"{held}; {series(failed, _MOST_NAMED)} did not." if failed else f"{held}."
