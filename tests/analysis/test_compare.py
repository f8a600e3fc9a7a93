"""Comparisons on a tiny random model: what must hold whatever the weights are."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import forensics_app
from forensics_app.analysis.compare import compare
from forensics_app.analysis.distance import measure, measure_many
from forensics_app.analysis.replay import rescore
from forensics_app.ccdae.curves import delta_curves
from forensics_app.models.cache import ResultCache
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import Cancelled
from forensics_app.records.request import Request, Settings
from forensics_app.records.work import picture_work, text_work
from tests import builders

SMALL = Settings(samples=5, max_tokens=6)
PICTURE, OTHER_PICTURE = builders.lighthouse(), builders.poster()
TEXT, OTHER_TEXT = text_work("A fox carries a lantern."), text_work("The tide is out.")
PAIRS = [(PICTURE, OTHER_PICTURE), (TEXT, OTHER_TEXT), (PICTURE, TEXT)]


@pytest.fixture
def fresh(tiny_model):
    """Each call gives a toolkit that remembers nothing, in float32, where samples repeat."""

    def make():
        toolkit = Toolkit(str(tiny_model), "cpu/float32")
        toolkit.cache = ResultCache()
        return toolkit

    return make


@pytest.mark.parametrize("protocol", ["standard", "paper"])
@pytest.mark.parametrize(("a", "b"), PAIRS)
def test_zero_against_itself_and_mirrored_on_a_swap(fresh, a, b, protocol):
    settings = replace(SMALL, protocol=protocol)
    one, other = measure(a, b, fresh(), settings), measure(b, a, fresh(), settings)
    assert one.distance > 0
    np.testing.assert_allclose(one.curves.delta_b_to_a, other.curves.delta_a_to_b, atol=1e-4)
    assert measure(a, replace(a, name="a copy"), fresh(), settings).distance == 0


def test_a_pairs_distance_does_not_depend_on_its_batch(fresh):
    together = [measured.distance for measured in measure_many(PAIRS, fresh(), SMALL)]
    alone = [measure(a, b, fresh(), SMALL).distance for a, b in PAIRS]
    np.testing.assert_allclose(together, alone, atol=1e-4)


def test_the_curves_follow_from_the_samples_alone(fresh):
    measured = measure(TEXT, OTHER_TEXT, fresh(), SMALL)
    fits = zip(*((sample.fit_a, sample.fit_b) for sample in measured.samples), strict=True)
    assert delta_curves(*fits) == measured.curves
    assert [sample.source for sample in measured.samples] == ["a"] * 5 + ["b"] * 5


@pytest.mark.parametrize("change", [{"focus": "style"}, {"prompt": "Name {it} and {0}."}])
def test_a_focus_or_a_prompt_changes_the_question_and_is_recorded(fresh, change):
    plain, changed = (
        compare(PICTURE, TEXT, Request(settings), fresh())
        for settings in (SMALL, replace(SMALL, **change))
    )
    assert changed.measurement.samples != plain.measurement.samples
    assert change.get("prompt", "style") in changed.provenance.prompts["Distance, A"]
    assert len(changed.ladder) >= 5
    assert changed.containment.finding == "not_applicable"


def test_stored_samples_score_the_same_again(fresh):
    result = compare(PICTURE, TEXT, Request(SMALL, "distance"), fresh())
    samples = result.measurement.samples
    again = rescore((PICTURE, TEXT), samples, SMALL, fresh())
    assert again.distance == pytest.approx(result.measurement.distance, abs=1e-4)
    assert rescore((OTHER_PICTURE, TEXT), samples, SMALL, fresh()).distance != again.distance


def test_a_blank_picture_draws_a_warning(fresh):
    blank = picture_work(Image.new("RGB", (50, 50), "white"), "empty.png")
    result = compare(blank, TEXT, Request(SMALL, "distance"), fresh())
    assert any("empty.png is blank" in warning for warning in result.warnings)


def test_a_blank_work_gets_a_sentence_that_says_why_nothing_is_cited(fresh):
    blank = picture_work(Image.new("RGB", (99, 99), "white"), "empty.png")
    result = compare(PICTURE, blank, Request(SMALL), fresh())
    assert (result.elements, result.cited()) == ((), [])
    assert "Nothing is cited, because empty.png is blank or nearly blank." in result.warnings
    assert result.matched_distance > 0


def test_progress_can_cancel(fresh):
    def cancel(step):
        if step.stage.startswith("Scoring"):
            raise Cancelled

    with pytest.raises(Cancelled):
        compare(TEXT, OTHER_TEXT, Request(SMALL), fresh(), cancel)


def test_the_public_api_compares_two_files(tiny_model, tmp_path):
    (tmp_path / "a.txt").write_text("A fox carries a lantern.")
    PICTURE.picture.save(tmp_path / "b.png")
    a, b = (forensics_app.read_work(tmp_path / name) for name in ("a.txt", "b.png"))
    result = forensics_app.compare(a, b, replace(SMALL, model=str(tiny_model)), only="distance")
    assert isinstance(result, forensics_app.Comparison)
    assert result.measurement.distance > 0
    assert result.ladder is None
    with pytest.raises(forensics_app.ForensicsError):
        forensics_app.read_work(tmp_path / "missing.png")
