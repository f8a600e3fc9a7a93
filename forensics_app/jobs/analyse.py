"""The model's step of a comparison. It knows no case, so it can run in a worker process."""

from dataclasses import replace
from functools import lru_cache

from forensics_app.jobs.findings import on_files, survey_sentences
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.progress import Progress, silent
from forensics_app.records.references import NO_REFERENCES, References
from forensics_app.records.request import Request, Settings
from forensics_app.records.result import Comparison
from forensics_app.records.survey import Survey
from forensics_app.records.work import Work

# One at a time: two sets of weights may not fit in memory.
_toolkit = lru_cache(maxsize=1)(Toolkit)


def toolkit_for(settings: Settings) -> Toolkit:
    """The process keeps it, so many comparisons load the models once."""
    return _toolkit(settings.model, settings.device)


def analyse(
    a: Work,
    b: Work,
    request: Request,
    progress: Progress = silent,
    references: References = NO_REFERENCES,
    survey: Survey | None = None,
) -> Comparison:
    """`survey` says how A and B were chosen among the parts of their files."""
    from forensics_app.analysis.run import run_comparison

    result = run_comparison(a, b, request, toolkit_for(request.settings), progress, references)
    if result.containment:
        result = replace(result, containment=on_files(result.containment, (a, b), survey))
    elif survey:
        result = replace(result, warnings=(*survey_sentences(survey, (a, b)), *result.warnings))
    # The caller has the works, so a view that is all of one need not travel back.
    wholes = zip(result.views, (a, b), strict=False)
    return replace(result, views=tuple(one for one, work in wholes if one.digest != work.digest))
