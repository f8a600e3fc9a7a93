"""How the suites of elements judge a claim, and that each runs on data of its layout."""

import numpy as np
import pytest

from forensics_app.analysis.parts import Statement
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.request import Settings
from forensics_app.validation.containment.derived import is_tuned_on
from forensics_app.validation.elements.objects import _is_true
from forensics_app.validation.suites import SuiteOptions, run_suite
from tests.analysis.pictures.scenes import pasted, scene

CLASSES = {"dog": "dog", "cat": "cat", "girl": "person"}
LEFT, RIGHT = np.array([-0.3, 0.0]), np.array([0.3, 0.0])
CENTRES = [
    {"dog": [LEFT], "cat": [RIGHT], "person": [LEFT]},
    {"dog": [RIGHT] * 2, "cat": [], "person": [LEFT]},
]


@pytest.mark.parametrize(
    ("name", "rest", "claim", "facet", "truth"),
    [
        ("a dog", "", "common", "idea", True),
        ("a dog", "", "only_a", "idea", False),
        ("a cat", "", "common", "idea", False),
        ("a girl", "", "only_a", "idea", True),
        ("a tower", "", "only_a", "idea", None),
        ("a dog", " on the left", "only_a", "place", True),
        ("a dog", " on the left", "common", "place", False),
        ("a dog", " in the center", "only_a", "place", False),
        ("a dog", " to the left of a cat", "only_a", "place", True),
        ("a dog", " (one of two)", "only_b", "count", True),
        ("a dog", " (one of two)", "common", "count", False),
    ],
)
def test_a_claim_is_judged_by_the_boxes(name, rest, claim, facet, truth):
    assert _is_true(Statement(name + rest, claim, facet, (0, 0)), name, CENTRES, CLASSES) == truth


@pytest.mark.model
def test_an_edit_is_placed_but_without_a_label_not_named(tmp_path, tiny_model):
    scene(1).save(tmp_path / "a.png")
    pasted(scene(1), scene(9, (70, 70), 20), (40, 40)).save(tmp_path / "b.png")
    (tmp_path / "pairs.tsv").write_text("id\tpart\tgroup\ta\tb\nmade\tkubric\ta\ta.png\tb.png\n")
    options = SuiteOptions(Settings(), None, Toolkit(str(tiny_model)), tuning=is_tuned_on("a"))
    assert [figure.value for figure in run_suite("edits", tmp_path, options).figures] == [0, 1]
