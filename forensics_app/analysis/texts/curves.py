"""The directed curves of two texts."""

from collections.abc import Sequence

from forensics_app.analysis.distance import measure_cases
from forensics_app.analysis.texts.probes import Probe
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import DirectedCurves
from forensics_app.records.progress import Progress, silent
from forensics_app.records.request import Settings

C_MAX = 1.0
_SAMPLES, _MAX_TOKENS = 5, 10


def curve_settings(settings: Settings) -> Settings:
    """The bars hold for one prompt and one size of sample, so only three choices carry over."""
    return Settings(
        settings.model,
        settings.device,
        settings.seed,
        samples=_SAMPLES,
        max_tokens=_MAX_TOKENS,
        c_max=C_MAX,
    )


def measure_curves(
    cases: Sequence[Sequence[Probe]],
    toolkit: Toolkit,
    settings: Settings,
    progress: Progress = silent,
) -> list[DirectedCurves]:
    """From the `probes` of each pair of texts. Several pairs together are cheaper than apart."""
    return measure_cases(cases, toolkit, curve_settings(settings), progress)
