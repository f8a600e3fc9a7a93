"""Every kind of result can be put into words for the terminal."""

import pytest

from forensics_app.cli.runs import show_result
from forensics_app.reporting.wording import finding_label
from tests import builders


@pytest.mark.parametrize("finding", builders.FINDINGS)
def test_each_finding_is_shown(finding, capsys):
    result = builders.comparison(finding=finding)
    show_result(result)
    assert f"Finding: {finding_label(result.containment)}" in capsys.readouterr().out


def test_texts_that_are_alike_in_several_ways_list_the_passages_of_each(capsys):
    a, b = builders.story(), builders.retelling()
    show_result(builders.comparison(a, b, containment=builders.text_containment()))
    shown = capsys.readouterr().out
    assert shown.index("W1: A") < shown.index("P1: A") < shown.index("These kinds can overlap.")
