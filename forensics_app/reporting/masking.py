"""Whether a pair was also compared with its titles and signatures out of the model's sight."""

from collections.abc import Sequence

from forensics_app.records.regions import Marks
from forensics_app.records.report import RunEntry
from forensics_app.records.result import Comparison
from forensics_app.reporting import appendices, prose, wording
from forensics_app.reporting.sections import Section

_MOST_NAMED = 4


def was_tried(section: Section, runs: Sequence[RunEntry]) -> bool:
    return any(_hidden(_marks(one)) for one in (section.result, *_reruns(section, runs).values()))


def sentences(section: Section, runs: Sequence[RunEntry]) -> list[str]:
    """What this run hid, and how the pair's runs that hid more, or less, came out."""
    own = _hidden(section.marks)
    others = [
        f"Run {run}, with {hidden or 'nothing'} hidden, gave: {appendices.outcome(result)}."
        for run, result in _reruns(section, runs).items()
        if (hidden := _hidden(_marks(result))) != own
    ]
    if others[_MOST_NAMED:]:
        others[_MOST_NAMED:] = [f"The list of runs has {len(others) - _MOST_NAMED:,} more."]
    if own:
        return [f"In this run the analyst hid {own} from the model.", *others]
    if others:
        return ["This run hid nothing from the model.", *others]
    known = "No run of this pair hid" if runs else "This run did not hide"
    return [f"{known} any part of the works, so a title or a signature may have swayed the model."]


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
