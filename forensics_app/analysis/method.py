"""The current method: its bars, and the record of it that every result carries.

A bar is a threshold that suits one model's outputs. Code reads each from `BARS` when it is used.
A description model other than the default is judged by the default's bars, as the record shows.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any, get_args

from PIL import Image

from forensics_app.analysis.prompts import distance_prompts, ladder_prompts_in_words
from forensics_app.ccdae.containment import CurveLimits
from forensics_app.models.hub import PATCH_MODEL, PUBLISHED
from forensics_app.records.alignment import SENTENCE_MODEL
from forensics_app.records.method import METHOD_VERSION, Method, PinnedModel
from forensics_app.records.request import DEFAULT_MODEL, Focus, Settings
from forensics_app.records.work import picture_work, text_work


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
    crop_shown: float = (
        4.0  # the yes that one of an element's crops must give; `shown` is the other's
    )
    second_view: float = 1.5  # the other's, where it is known to be the same thing
    misread: float = -3.0  # below it, the whole picture gainsays what a crop seemed to show
    rival: float = 0.5  # by which a claim must beat its opposite
    changed_gap: float = 4.0  # between yes and no, where the pixels are known to differ
    style_shown: float = 5.0  # it says yes to nearly any medium that looks about right
    doubtful: float = 0.0  # from this margin up to `shown` the model leans to yes
    elements_close: float = 0.25  # the directed curve of a work whose elements the other has


@dataclass(frozen=True)
class PatchBars:
    least_likeness: float = 0.5  # cosine of two patches that match
    unlike: float = 0.35  # cosine below which two patches in the same place show different things
    least_strength: float = 1.0  # of a first look that earns a second
    # Each of these two lies just above the most that 1,711 unrelated pairs of paintings reached.
    strong: float = 2.0  # after such a first look, patches need only be near their place
    least_patches: int = 28  # of the second look, in place
    twin_cosine: float = 0.9  # near-identical pictures are at least this alike as wholes


@dataclass(frozen=True)
class SentenceBars:
    same_meaning: float = 0.55  # cosine of two descriptions that say one thing
    in_a_row: float = 0.70  # cosine of each pair in a row of paraphrases
    alone: float = 0.85  # in a text too short for a row; such a pair is shown, but makes no finding
    cited_z: float = 2.0  # a weaker pair may carry a chain of events on, but is not cited
    twin_cosine: float = 0.9  # near-identical texts are at least this alike as wholes


@dataclass
class Bars:
    describer: DescriberBars
    patches: PatchBars
    sentences: SentenceBars


BARS = Bars(DescriberBars(), PatchBars(), SentenceBars())


def current_method() -> Method:
    """The record that each new run, search and answer stores. This loads no model."""
    set_for = {
        DEFAULT_MODEL: asdict(BARS.describer),
        PATCH_MODEL: asdict(BARS.patches),
        SENTENCE_MODEL: asdict(BARS.sentences),
    }
    models = {
        name: PinnedModel(PUBLISHED[name].revision, PUBLISHED[name].weights_sha256)
        for name in set_for
    }
    bars = {models[name].digest: dict(_flattened(bars)) for name, bars in set_for.items()}
    return Method(METHOD_VERSION, _prompts(), bars, models)


def _flattened(bars: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, float]]:
    for name, value in bars.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, float(value)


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
