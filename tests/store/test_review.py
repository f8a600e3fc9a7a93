from dataclasses import replace

import pytest

from forensics_app.jobs.load import load_work
from forensics_app.jobs.scope import Scope
from forensics_app.records.errors import ForensicsError
from forensics_app.records.plan import Bates, Plan
from forensics_app.records.review import Chart, Element, HitMark, Opinions
from forensics_app.store.case import Case
from tests import builders, findings
from tests.cases import add_run, filled_case, result_for, tamper, verified
from tests.portfolios import stored_search

PLAN = Plan("memo", (1,), None, "a4", "Confidential", Bates("FOX", 7, 4))


@pytest.fixture
def case(tmp_path):
    with Case.open(filled_case(tmp_path)) as case:
        case.review.save_profile(findings.profile())
        case.review.save_opinions(findings.OPINIONS)
        case.review.save_plan(PLAN)
        case.review.save_chart(1, Chart(findings.elements(), ("common a sky",)))
        case.questions.add(1, 2, replace(findings.question().answer, prior_art=()))
        case.versions.add(builders.WHEN, case.log.head(), PLAN, {"runs": []}, b"pdf", b"docx")
        yield case


def test_the_review_is_there_when_the_case_is_opened_again(case):
    case.close()
    with Case.open(case.path, write=False) as again:
        assert again.review.profile() == findings.profile()
        assert again.review.opinions() == findings.OPINIONS
        assert again.review.plan() == PLAN
        assert again.review.chart(1) == Chart(findings.elements(), ("common a sky",))
        assert again.questions.select(1, 2)[0].answer.text == "a tapering tower"
        assert again.questions.select(3, 4) == []
        (version,) = again.versions.select()
        assert (version.at, version.plan) == (builders.WHEN, PLAN)
        assert again.versions.document(version, docx=True) == b"docx"
        assert again.verify().changed == ()


def test_a_superseded_edit_is_kept_nowhere_and_no_change_is_not_logged(case):
    case.review.save_opinions(Opinions(text="A first, rash thought. " * 500))
    case.review.save_opinions(findings.OPINIONS)
    entries = case.log.count()
    case.review.save_opinions(findings.OPINIONS)
    assert case.log.count() == entries
    assert b"rash thought" not in case.path.read_bytes()


def test_a_chart_belongs_to_the_pair(case):
    again, reverse = add_run(case, 1, 2, seed=1), add_run(case, 2, 1)
    assert case.review.chart(again.id).elements == findings.elements()
    assert case.review.chart(reverse.id) == Chart()
    with pytest.raises(ForensicsError, match="needs a name"):
        case.review.save_chart(1, Chart((Element(" ", "shared"),)))


def test_words_that_are_not_unicode_still_load(case):
    case.review.save_opinions(Opinions(text="caf\udce9"))
    assert case.review.opinions().text == "caf\\udce9"


def test_hits_are_marked_by_rank_and_unmarked(case):
    search = stored_search(case, 3, [4, 1])
    case.review.mark_hit(search.id, 2, "irrelevant", " A picture. ")
    case.review.mark_hit(search.id, 1, "unsure")
    case.review.mark_hit(search.id, 1, None)
    assert case.review.hit_marks(search.id) == {2: HitMark(2, "irrelevant", "A picture.")}
    with pytest.raises(ForensicsError, match="no hit 3"):
        case.review.mark_hit(search.id, 3, "relevant")
    assert case.verify().changed == ()


def test_a_report_sees_each_stretch_of_work_product_as_one_line(case):
    lines, disclosed = case.log.lines(), list(Scope(case, Plan()).custody_lines())
    assert [line.action for line in disclosed[-4:]] == ["run", "withheld", "ask", "final"]
    assert disclosed[-3].detail.startswith("Entries 7 to 11:")
    assert disclosed[-3].digest == lines[10].digest


@pytest.mark.parametrize(
    ("script", "named"),
    [
        ("UPDATE review SET record = '{}' WHERE kind = 'opinions'", "(opinions) differs"),
        ("DELETE FROM review WHERE kind = 'chart'", "(chart) has been removed"),
        ("DELETE FROM questions", "Question Q1 has been removed"),
        ("UPDATE versions SET at = '2020-01-01T00:00:00Z'", "V1 differs from the log in its at"),
        ("UPDATE blobs SET data = 'fdp' WHERE data = CAST('pdf' AS BLOB)", "V1 has been altered"),
    ],
)
def test_verify_names_what_was_changed_behind_the_log(case, script, named):
    tamper(case.path, script)
    (changed,) = verified(case.path).changed
    assert named in changed


def test_verify_covers_what_was_analysed_of_the_prior_art(case):
    a, b, old = (load_work(case, work_id) for work_id in (1, 2, 3))
    case.runs.add(1, 2, a, b, result_for(a, b), {3: case.runs.keep_form(old)})
    tamper(case.path, f"DELETE FROM forms WHERE digest = '{old.digest}'")
    assert verified(case.path).changed == (
        "The analysed form of EX-3 (story.txt) has been removed.",
    )
