"""What a report calls each work."""

from dataclasses import replace

import pytest

from forensics_app.reporting.materials import relabelled
from tests import builders, findings
from tests.reporting.pages import page, summary, words


@pytest.mark.parametrize(
    ("stored", "printed"),
    [
        ("A is in B. A part of A’s area is not.", "One is in Ex B. A part of One’s area is not."),
        ("A and B agree: A few points do.", "One and Ex B agree: A few points do."),
        ("Plan B.png is dated after A.", "PA-1 is dated after One."),
        (
            "Ex B has “Plan B” on an A4 B-side (Δ B→A).",
            "Ex B has “Plan B” on an A4 B-side (Δ B→A).",
        ),
        ("The prior art is not my-Plan B.png.", "The prior art is not my-Plan B.png."),
    ],
)
def test_letters_and_files_give_way_to_labels_and_nothing_else_does(stored, printed):
    assert relabelled(stored, "One", "Ex B", [("Plan B.png", "PA-1"), ("art", "PA-2")]) == printed


@pytest.mark.parametrize(
    ("label", "called"),
    [("PX-1", "PX-1"), ("C-1", "Exhibit C-1"), ("E2", "Exhibit E2"), ("3", "Exhibit 3")],
)
def test_a_label_that_looks_like_an_identifier_is_called_an_exhibit(label, called):
    cited = findings.full()
    root = page(replace(cited, a=replace(cited.a, label=label)))
    assert f"finds {called} contained in poster.png" in words(summary(root))
    assert ("Exhibit PA-1" in words(root)) == (label != called)


def test_two_files_of_one_name_are_told_apart():
    said = words(page(builders.cited(builders.lighthouse("a.png"), builders.poster("a.png"))))
    assert "finds a.png (first) contained in a.png (second)" in said
