"""The current method: its bars, and the record of it that every result carries.

A bar is a threshold that suits one model's outputs. Code reads each from `BARS` when it is used.
The values here are the default models'. Another description model has those of its calibration,
or none, and a job runs inside `judging` or `in_force`, which puts them in `BARS.describer`.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, NoReturn, get_args

from PIL import Image

from forensics_app.analysis.calibrations import stored_calibration
from forensics_app.analysis.prompts import distance_prompts, ladder_prompts_in_words
from forensics_app.ccdae.containment import CurveLimits
from forensics_app.models.hub import DETECTOR_MODEL, PATCH_MODEL, PUBLISHED
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.alignment import MULTILINGUAL_MODEL, SENTENCE_MODEL
from forensics_app.records.calibration import PLURALS, Calibration
from forensics_app.records.errors import ForensicsError
from forensics_app.records.method import METHOD_VERSION, NUMBER_FORMATS, Method, PinnedModel
from forensics_app.records.progress import Progress
from forensics_app.records.request import DEFAULT_MODEL, Focus, Settings
from forensics_app.records.result import Provenance
from forensics_app.records.work import Kind, picture_work, text_work

SHIPPED_DIGEST = PUBLISHED[DEFAULT_MODEL].weights_sha256


@dataclass(frozen=True)
class MediumBars:
    """The description model's bars for pictures, or for texts.

    Margins are log-odds of yes over no. Between `absent` and `shown` nothing is claimed. Looking
    for phrases on which two answers differ finds the model's mistakes too, so a difference must
    be clearer than a likeness.
    """

    shown: float
    absent: float
    distinct: float  # the yes that a difference needs
    gap: float  # between that yes and the other work's no
    curves: CurveLimits


@dataclass(frozen=True)
class DescriberBars:
    # `close` is the median curve of unrelated paintings. A stricter one refuses copies under a
    # slogan. Of a text the answers are fainter, but its own words bear on them.
    image: MediumBars = MediumBars(3.0, -2.0, 4.0, 7.0, CurveLimits(close=0.6, margin=0.1))
    text: MediumBars = MediumBars(2.0, -1.0, 2.0, 3.0, CurveLimits(close=0.55, margin=0.25))
    crop_shown: float = 4.0  # the yes that one crop must give; `shown` is the other's
    second_view: float = 1.5  # the other's, where it is known to be the same thing
    misread: float = -3.0  # below it, the whole picture gainsays what a crop seemed to show
    changed_gap: float = 4.0  # between yes and no, where the pixels are known to differ
    style_shown: float = 5.0  # it says yes to nearly any medium that looks about right
    doubtful: float = 0.0  # from this margin up to `shown` the model leans to yes
    elements_close: float = 0.2  # the directed curve of a work whose elements the other has


@dataclass(frozen=True)
class PatchBars:
    least_likeness: float = 0.5  # cosine of two patches that match
    unlike: float = 0.35  # cosine below which two patches in the same place show different things
    least_strength: float = 1.0  # of a first look that earns a second
    # Each of these two lies just above the most that 1,711 unrelated pairs of paintings reached.
    strong: float = 2.0  # after such a first look, patches need only be near their place
    least_patches: int = 28  # of the second look, in place
    same_window: float = 0.62  # mean cosine of a crop's patches and those of its copy
    twin_cosine: float = 0.9  # near-identical pictures are at least this alike as wholes


@dataclass(frozen=True)
class DetectorBars:
    """Scores, from 0 to 1, that a box holds the thing that a phrase names."""

    trace: float = 0.005  # enough to place what the description model is sure of
    faint: float = 0.03
    seen: float = 0.08
    sure: float = 0.2
    same_thing: float = 0.68  # cosine of two boxes


@dataclass(frozen=True)
class SentenceBars:
    in_a_row: float = 0.70  # cosine of each pair in a row of paraphrases
    alone: float = 0.85  # in a text too short for a row; such a pair is shown, but makes no finding
    cited_z: float = 2.0  # a weaker pair may carry a chain of events on, but is not cited
    twin_cosine: float = 0.9  # near-identical texts are at least this alike as wholes


@dataclass(frozen=True)
class TranslationBars:
    """Cosines of the multilingual model."""

    proposed: float = 0.45  # of a sentence and its nearest, which may be only half of its rendering
    paired: float = 0.57  # names in another script cost much
    neutral: float = 0.55  # what a pair has above this is its evidence
    row: float = 1.0  # the evidence of a row that counts
    whole_row: float = 0.45  # of one that is the whole of both texts
    doubtful: float = 0.3
    close: float = 0.82  # the mean of a shorter row that is the whole of one text


@dataclass
class Bars:
    describer: DescriberBars
    patches: PatchBars
    detector: DetectorBars
    sentences: SentenceBars
    translation: TranslationBars


BARS = Bars(DescriberBars(), PatchBars(), DetectorBars(), SentenceBars(), TranslationBars())
_ENCODERS = {
    PATCH_MODEL: "patches",
    DETECTOR_MODEL: "detector",
    SENTENCE_MODEL: "sentences",
    MULTILINGUAL_MODEL: "translation",
}


def current_method() -> Method:
    """The record of the method with the default models. This loads none."""
    return _method({DEFAULT_MODEL: _pinned(DEFAULT_MODEL)}, named_bars(DescriberBars()))


def method_for(toolkit: Toolkit, kinds: Iterable[Kind] = ()) -> Method:
    """The record with the toolkit's description model, which must have bars for these `kinds`."""
    digest = toolkit.fingerprint(toolkit.model).weights
    if digest == SHIPPED_DIGEST:
        return current_method()
    found = stored_calibration(digest)
    if refusal := refusal_of(toolkit.model, found, kinds):
        raise ForensicsError(refusal)
    if not (found and found.bars and is_current(found)):
        return _method({}, {})
    return _method({found.model: PinnedModel(found.revision, digest)}, found.bars, found.sentence)


def method_to_replay(made: Provenance) -> Method:
    """Today's record of a stored run. Calibrated bars are the run's own, so it can be checked on
    a computer that lacks the calibration, or has made another."""
    if made.model is None or made.model.digest == SHIPPED_DIGEST:
        return current_method()
    return _method(_describer_in(made.method), describer_bars(made.method), made.method.calibration)


def refusal_of(model: str, found: Calibration | None, kinds: Iterable[Kind]) -> str:
    """Why the model may make no findings about these kinds of work. Empty if it may."""
    command = "forensics calibrate --model " + (f'"{model}"' if " " in str(model) else str(model))
    for kind in kinds:
        if found is None and model == DEFAULT_MODEL:
            return (
                f"The weights of {model} are not the published ones, so its bars do not hold; "
                "`forensics doctor` gives the fix."
            )
        if found is None or not is_current(found):
            lack = "was calibrated for another version" if found else "has not been calibrated"
            return (
                f"The model {model} {lack}, so it has no bars to judge findings and descriptions "
                f"by; run `{command}`."
            )
        if kind in found.faults:
            return (
                f"The model {model} failed its calibration for {PLURALS[kind]} "
                f"({found.faults[kind]}), so it can make no findings about them; choose another "
                f"model, or try again with `{command} --data DIR`."
            )
    return ""


def is_current(calibration: Calibration) -> bool:
    """Whether it holds today's bars, for each kind of work that passed and for no other."""
    passed = PLURALS.keys() - calibration.faults.keys()
    wanted = {
        name
        for name in named_bars(DescriberBars())
        if passed and name.partition(".")[0] not in calibration.faults
    }
    return calibration.method == METHOD_VERSION and calibration.bars.keys() == wanted


@contextmanager
def judging(toolkit: Toolkit, progress: Progress, kinds: Iterable[Kind] = ()) -> Iterator[Method]:
    """Prepares the describer, and puts its bars in force. It is refused at once if it has none for
    one of the `kinds`, and otherwise when one that it lacks is read."""
    digest = toolkit.prepare_describer(progress).info.digest
    method = method_for(toolkit, kinds)
    with in_force(method, refusal_of(toolkit.model, stored_calibration(digest), PLURALS)):
        yield method


@contextmanager
def in_force(
    method: Method, refusal: str = "The run records no bars for its model."
) -> Iterator[None]:
    """`BARS.describer` holds what the method records of its description model."""
    before = BARS.describer
    BARS.describer = _nested(DescriberBars, describer_bars(method), _NoBars(refusal))
    try:
        yield
    finally:
        BARS.describer = before


def describer_bars(method: Method) -> dict[str, float]:
    return next((method.bars.get(one.digest, {}) for one in _describer_in(method).values()), {})


def named_bars(bars: Any, prefix: str = "") -> dict[str, float]:
    """A dataclass of bars as a method records it, with names such as "image.curves.close"."""
    named: dict[str, float] = {}
    for name, value in vars(bars).items():
        name = prefix + name
        named |= named_bars(value, f"{name}.") if is_dataclass(value) else {name: float(value)}
    return named


class _NoBars:
    """Stands for bars that a model lacks, so that no code can judge by another's."""

    def __init__(self, refusal: str) -> None:
        self._refusal = refusal

    def __getattr__(self, name: str) -> NoReturn:
        raise ForensicsError(self._refusal)


def _nested(group: Any, named: Mapping[str, float], lacking: _NoBars, prefix: str = "") -> Any:
    try:
        return group(
            *(
                _nested(field.type, named, lacking, f"{prefix}{field.name}.")
                if is_dataclass(field.type)
                else named[prefix + field.name]
                for field in fields(group)
            )
        )
    except KeyError:
        return lacking


def _method(
    describer: dict[str, PinnedModel], its_bars: dict[str, float], calibration: str = ""
) -> Method:
    models = describer | {name: _pinned(name) for name in _ENCODERS}
    bars = {pinned.digest: its_bars for pinned in describer.values()}
    bars |= {models[name].digest: named_bars(getattr(BARS, at)) for name, at in _ENCODERS.items()}
    return Method(METHOD_VERSION, _prompts(), bars, models, dict(NUMBER_FORMATS), calibration)


def _pinned(name: str) -> PinnedModel:
    return PinnedModel(PUBLISHED[name].revision, PUBLISHED[name].weights_sha256)


def _describer_in(method: Method) -> dict[str, PinnedModel]:
    return {name: pinned for name, pinned in method.models.items() if name not in _ENCODERS}


def _prompts() -> dict[str, str]:
    """Each distinct question that the method puts, under the first purpose that it serves."""
    purposes: dict[str, str] = {}
    for focus in (None, *get_args(Focus)):
        settings = Settings(focus=focus)
        for work in (picture_work(Image.new("RGB", (1, 1))), text_work("")):
            asked = {"Distance": distance_prompts(work, work, settings).in_words()["A"]}
            for purpose, prompt in (asked | ladder_prompts_in_words(work, work)).items():
                purposes.setdefault(prompt, f"{purpose} ({work.kind}, {focus or 'no focus'})")
    return {purpose: prompt for prompt, purpose in purposes.items()}
