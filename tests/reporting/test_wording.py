import subprocess
import sys
from typing import get_args

import pytest

from forensics_app.records.containment import LEADS, Match
from forensics_app.reporting import wording
from tests import builders


@pytest.mark.parametrize(
    ("share", "words"),
    [(0, "0%"), (0.004, "under 1%"), (0.364, "36%"), (0.996, "over 99%"), (1, "100%")],
)
def test_a_share_is_never_rounded_to_nothing_or_everything(share, words):
    assert wording.percent(share) == words


def test_every_finding_has_a_label_and_a_sentence_of_its_own():
    found = [builders.picture_containment(finding) for finding in builders.FINDINGS]
    assert len(set(map(wording.finding_label, found))) == len(found)
    assert len(set(map(wording.finding_sentence, found))) == len(found)


@pytest.mark.parametrize("finding", ["a_in_b", "b_in_a", "same", "partial"])
@pytest.mark.parametrize("match", ["layout", "events"])
def test_a_resemblance_is_not_worded_as_containment(finding, match):
    found = builders.picture_containment(finding, match)
    assert "contain" not in wording.finding_label(found) + wording.finding_sentence(found)
    assert "Independent" in wording.match_sentence(found)


def test_every_kind_of_match_has_a_name_and_a_meaning_of_its_own():
    found = [builders.picture_containment("a_in_b", match) for match in get_args(Match)]
    assert len({wording.MATCH_NAMES[one.match] for one in found}) == len(found)
    assert len(set(map(wording.match_sentence, found))) == len(found)


def test_shares_say_what_they_are_shares_of():
    assert wording.share_sentence(builders.picture_containment("b_in_a")) == (
        "The match covers 36% of A’s area and 97% of B’s area."
    )
    assert "45% of A’s compared words" in wording.share_sentence(builders.text_containment())
    assert wording.share_sentence(builders.picture_containment("none")) == ""


def test_the_summary_takes_the_fullest_descriptions_and_marks_style():
    common, of_a, _ = wording.ladder_summary(builders.ladder()[::-1])
    assert "C3, " in common
    assert "A2†, " in of_a


def test_wording_loads_no_drawing_library():
    check = (
        "import sys, forensics_app.reporting.wording;"
        "sys.exit(bool({'matplotlib', 'weasyprint'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


@pytest.mark.parametrize("match", LEADS)
def test_a_lead_is_named_and_is_indeterminate(match):
    found = builders.picture_containment("indeterminate", match)
    assert wording.finding_label(found) == f"Indeterminate: {wording.MATCH_NAMES[match]}"
    assert "cannot tell" in wording.finding_sentence(found)
    assert "Independent" in wording.match_sentence(found)
