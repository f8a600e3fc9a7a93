"""What a case's report cites."""

from dataclasses import replace

import pytest

from forensics_app.jobs.gather import gather
from forensics_app.jobs.planning import settled
from forensics_app.records.plan import Plan
from forensics_app.records.progress import silent
from forensics_app.records.regions import Box, Marks, WorkMarks
from forensics_app.store.case import Case
from tests.cases import add_result, add_run, filled_case
from tests.reporting.pages import page_of, summary, words
from tests.schedules import scheduled_case

CORNER = Box(0, 0, 0.5, 0.5)


def test_a_rerun_takes_its_runs_place_in_the_body_and_the_list_keeps_both(tmp_path):
    with Case.open(filled_case(tmp_path)) as case:
        add_run(case, 3, 4)
        add_result(case, 1, 2, marks=Marks(b=WorkMarks(masks=(CORNER,))))
        assert settled(case).runs == (3, 2)
        said = words(page_of(gather(case, settled(case), silent)))
        assert settled(case, Plan(runs=(1, 3))).runs == (1, 3)
    assert "This is run R3." in said and "This is run R1." not in said
    assert "Run R1 of this pair, with nothing hidden, gave:" in said
    assert said.count("not cited") == 1


@pytest.mark.parametrize(
    "choices", [{"only": "distance"}, {"marks": Marks(a=WorkMarks(region=CORNER))}]
)
def test_a_run_that_asks_for_less_or_of_another_region_replaces_only_its_like(tmp_path, choices):
    with Case.open(filled_case(tmp_path)) as case:
        add_result(case, 1, 2, **choices)
        add_result(case, 1, 2, **choices)
        assert settled(case).runs == (1, 3)


def test_a_schedule_of_uses_is_enough_for_a_report_in_any_form(tmp_path):
    with Case.open(scheduled_case(tmp_path)) as case:
        content = gather(case, settled(case), silent)
        for form in ("us", "portfolio", "memo"):
            root = page_of(content, form=form)
            assert "The search found" in words(summary(root))
        used = content.schedules[0].schedule.uses[0].b.work.sha256
        many = (replace(content.exhibits[0], sha256=f"{n:064}", role="") for n in range(50))
        assert used in words(page_of(replace(content, exhibits=(*content.exhibits, *many))))
