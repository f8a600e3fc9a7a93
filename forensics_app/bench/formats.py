"""How far a number format moves the description model's answers from those in float32."""

import time
from dataclasses import dataclass

import numpy as np
from PIL import Image

from forensics_app.bench.suites import BenchOptions
from forensics_app.models.cache import ResultCache
from forensics_app.models.describer import Describer
from forensics_app.models.prompt import Prompt
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.paths import shipped_folder
from forensics_app.records.progress import Progress, Step
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.records.work import Picture, picture_work

_CLAIMS = (
    *("a lighthouse on a cliff", "a full moon in the night sky", "a sandy beach with grass"),
    *("a sailing boat at sea", "a poster with large letters", "birds in flight"),
    *("a tower with red stripes", "waves break on dark rocks", "a woman reading", "a busy street"),
)


@dataclass(frozen=True)
class _Answers:
    number_format: str
    margins: np.ndarray
    scores: np.ndarray  # nats a token
    seconds: float


def run(options: BenchOptions, progress: Progress) -> SuiteResult:
    settings, works = options.settings, _pictures()[: 1 if options.quick else None]
    progress(Step("Asking in the faster format"))
    fast = _ask(_describer(settings.model, settings.device), works)
    progress(Step("Asking in float32"))
    exact = _ask(_describer(settings.model, "cpu/float32"), works)
    figures = [Figure("Speed against float32", exact.seconds / fast.seconds, unit="×")]
    for name, unit, errors in (
        ("Yes/no margin", "nats", fast.margins - exact.margins),
        ("Score", "nats a token", fast.scores - exact.scores),
    ):
        measures = {
            "root mean square": np.sqrt(np.square(errors).mean()),
            "mean": errors.mean(),
            "largest": np.abs(errors).max(),
        }
        figures += [
            Figure(f"{name}, {measure} error", float(value), errors.size, unit=unit)
            for measure, value in measures.items()
        ]
    conditions = {"model": settings.model, "dtype": fast.number_format}
    return SuiteResult("formats", tuple(figures), conditions)


def _pictures() -> list[Picture]:
    """The example's, every other one as a close-up of its middle."""
    works = []
    for number, path in enumerate(sorted((shipped_folder("casefiles") / "example").glob("*.jpg"))):
        with Image.open(path) as file:
            picture = file.convert("RGB")
        x, y = (side // 4 * (number % 2) for side in picture.size)
        works.append(picture_work(picture.crop((x, y, picture.width - x, picture.height - y))))
    return works


def _describer(model: str, device: str) -> Describer:
    toolkit = Toolkit(model, device)
    toolkit.cache = ResultCache()
    return toolkit.describer


def _ask(describer: Describer, works: list[Picture]) -> _Answers:
    answers = [describer.tokens("", word) for word in ("Yes", "No")]
    lines = [describer.tokens("The image shows", claim) for claim in _CLAIMS]
    questions = [f'Is this true of the image? "{claim}" Answer yes or no.' for claim in _CLAIMS]
    _ = describer.engine  # loading is not timed
    start = time.process_time()
    checks = describer.score([(Prompt(work, q), answers) for work in works for q in questions])
    scores = describer.score(
        [(Prompt(work, "Describe this image briefly.", "The image shows"), lines) for work in works]
    )
    return _Answers(
        describer.info.dtype,
        np.array([yes - no for yes, no in checks]),
        np.array(scores) / [len(line) for line in lines],
        time.process_time() - start,
    )
