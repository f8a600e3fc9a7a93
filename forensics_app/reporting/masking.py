"""A pair's other runs: those that hid titles and signatures, or gave another finding."""

from collections.abc import Sequence

from forensics_app.records.regions import Marks
from forensics_app.records.report import RunEntry
from forensics_app.records.result import Comparison
from forensics_app.reporting import appendices, prose, sensitivity_wording, wording
from forensics_app.reporting.sections import Section

_MOST_NAMED = 4


def was_tried(section: Section, runs: Sequence[RunEntry]) -> bool:
    return any(_hidden(_marks(one)) for one in (section.result, *_reruns(section, runs).values()))


def sentences(section: Section, runs: Sequence[RunEntry]) -> list[str]:
    """What this run hid, and how the pair's runs came out that hid or found anything else."""
    own, finding = _hidden(section.marks), sensitivity_wording.finding_label(section.result)
    others = []
    for run, result in _reruns(section, runs).items():
        hidden, found = _hidden(_marks(result)), sensitivity_wording.finding_label(result)
        if hidden != own or found not in ("", finding):
            how = f", with {hidden or 'nothing'} hidden," if hidden != own else ""
            others.append(f"Run {run} of this pair{how} gave: {appendices.outcome(result)}.")
    if others[_MOST_NAMED:]:
        others[_MOST_NAMED:] = [f"The list of runs has {len(others) - _MOST_NAMED:,} more."]
    return [f"In this run the analyst hid {own} from the software.", *others] if own else others


def _reruns(section: Section, runs: Sequence[RunEntry]) -> dict[str, Comparison]:
    def pair(result: Comparison) -> tuple[str, str]:
        return result.provenance.a.digest, result.provenance.b.digest

    return {
        run.id: run.result
        for run in runs
        if run.result and run.id != section.run and pair(run.result) == pair(section.result)
    }


def _marks(result: Comparison) -> Marks:
    return result.provenance.request.marks


def _hidden(marks: Marks) -> str:
    """Names what was hidden, as in "“the title” in B and an area in A". Empty if nothing was."""
    return wording.series(
        (
            f"{f'“{prose.opening(label, 60)}”' if label else unnamed} in {letter}"
            for letter, work in (("A", marks.a), ("B", marks.b))
            for label, unnamed in (
                *([("", "all but a region")] if work.region else []),
                *((mask.label, "an area") for mask in work.masks),
                *((span.label, "a passage") for span in work.excluded),
            )
        ),
        _MOST_NAMED,
    )
