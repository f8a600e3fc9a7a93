from dataclasses import replace

import numpy as np
import pytest

from forensics_app.analysis.method import BARS
from forensics_app.analysis.texts import containment
from forensics_app.analysis.texts.align import align, prepare
from forensics_app.analysis.texts.containment import text_containment
from forensics_app.analysis.texts.locate import locate
from forensics_app.analysis.texts.probes import probes
from forensics_app.analysis.texts.vectors import sentence_vectors
from forensics_app.models.cache import ResultCache
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.codec import from_plain, to_plain
from forensics_app.records.containment import Containment, DirectedCurves
from forensics_app.records.regions import Marks, Span, WorkMarks
from forensics_app.records.request import Settings
from forensics_app.records.work import text_work

pytestmark = pytest.mark.model

REPORT = (
    "The council voted on Monday to close the old swimming pool because repairs would cost too "
    "much. Engineers had found deep cracks in the concrete floor during the winter. Many parents "
    "complained that their children would have nowhere to learn to swim. The mayor promised that "
    "a new pool would be built within five years."
)
REWORDED = (
    "Since fixing it would be too expensive, councillors decided on Monday to shut the ageing "
    "swimming pool. Over the winter, large cracks in its concrete base were discovered by "
    "engineers. A lot of parents protested that swimming lessons for their kids would be "
    "impossible. A replacement pool will be constructed inside five years, the mayor pledged."
)
SAME_TOPIC = (
    "Our town's swimming pool opened in 1931, when a ticket cost two pence. The water was pumped "
    "straight from the river and was never heated at all. Generations of children earned their "
    "first badges there on freezing mornings. The council still keeps the old turnstile."
)
RETOLD = """Mira, a child of ten, was alone on the island with her injured father, who could not
leave his bed. The physician had sailed away, and only some chickens and a goat remained.

As evening fell she carried fuel up the long stair and kindled the flame, and the huge glass
started revolving. Suddenly the chain broke, its weight plunged through the tower, and the ray
stopped moving. This was deadly, since the station was known by its regular flash and only the port
showed a steady one. A captain would believe he had reached home and run on the rocks.

She leaned against the rail and pushed the lens in circles herself. Lacking a clock, she timed each
circuit by singing a verse of a hymn. It told the singer to guard the light for all who are lost in
darkness, and to refuse the sea its due for one night.

Her hands were covered in blisters before the night was half over, so she tore up her apron for
bandages. Later she lost her voice and could only mouth the words, while moths landed in her hair.

Near dawn a little sailing boat emerged from the fog, its helmsman plain to see in yellow. He
glanced upward, timed the flashes and swung the helm across, so that his boat barely missed the
reef. The sailor did not discover who she was, yet each autumn he sent oranges to the jetty for the
singer. An inspector arrived to repair the chain and wanted to read the log. For that night her
father had recorded nothing but the wind, the fog, and that the light was shown as usual."""


def aligned(a, b, toolkit):
    return align(prepare(text_work(a)), prepare(text_work(b)), toolkit)


def contained(a, b, toolkit, marks=None, **options):
    works = text_work(a, "a"), text_work(b, "b")
    return text_containment(*works, marks or Marks(), toolkit, Settings(toolkit.model), **options)


@pytest.fixture(scope="module")
def tiny(toolkit, tiny_model):
    """The real sentence model beside a describer whose numbers mean nothing."""
    tiny = Toolkit(str(tiny_model))
    tiny.sentences = toolkit.sentences
    return tiny


@pytest.fixture(scope="module")
def no_describer(toolkit):
    lacking = Toolkit(str(__file__))  # loading this as a model fails
    lacking.sentences, lacking._multilingual = toolkit.sentences, toolkit.multilingual
    return lacking


def test_an_excerpt_is_contained_with_its_shares_and_mirrors_on_a_swap(example, toolkit):
    story = example("keepers-daughter")
    excerpt = "\n\n".join(story.split("\n\n")[2:5])
    one, other = locate(aligned(excerpt, story, toolkit)), locate(aligned(story, excerpt, toolkit))
    assert (one.finding, other.finding, one.match) == ("a_in_b", "b_in_a", "wording")
    assert one.share_of_a == other.share_of_b == 1
    true_share = len(excerpt.split()) / len(story.split())
    assert one.share_of_b == other.share_of_a == pytest.approx(true_share, abs=0.01)


def test_close_paraphrase_is_found_and_kept_apart_from_wording(toolkit):
    found = aligned(REPORT, REWORDED, toolkit)
    assert (locate(found).finding, locate(found).match) == ("same", "paraphrase")
    assert [pair.id for pair in found.record().pairs] == ["P1", "P2", "P3", "P4"]


def test_one_alike_sentence_is_shown_only_where_a_text_has_no_more(toolkit):
    one, other = REPORT.split(". ")[-1], REWORDED.split(". ")[-1]
    assert [pair.id for pair in aligned(one, other, toolkit).record().pairs] == ["P1"]
    assert aligned(REPORT, f"{SAME_TOPIC} {other}", toolkit).found == []


def test_a_retelling_is_the_same_events_until_its_order_is_lost(example, toolkit):
    story = example("keepers-daughter")
    told = aligned(story, RETOLD, toolkit)
    assert told.order.same_order and locate(told).match in ("events", "paraphrase")
    assert told.wording.runs == []
    backwards = ". ".join(RETOLD.replace("\n", " ").split(". ")[::-1])
    assert not aligned(story, backwards, toolkit).order.same_order


def test_a_derivative_lists_all_three_likenesses_and_leads_with_the_closest(example, toolkit):
    found = aligned(example("keepers-daughter"), example("festival-programme"), toolkit)
    assert (locate(found).finding, locate(found).match) == ("partial", "wording")
    assert [c.likeness for c in found.record().coverage] == ["wording", "paraphrase", "events"]


def test_sharing_a_topic_is_no_match_and_runs_no_description_model(example, no_describer):
    for a, b in ((REPORT, SAME_TOPIC), (example("keepers-daughter"), example("last-watch"))):
        result = contained(a, b, no_describer)
        assert (result.finding, result.match, result.share_of_a) == ("none", None, 0)
        assert result.alignment.pairs == () and result.curves.capacity == ()


@pytest.mark.parametrize(
    ("a", "b", "reason"),
    [
        ("A man plays a guitar.", "A man plays a guitar.", "only 5 words"),
        (REPORT.split(". ")[0], REWORDED.split(". ")[0], "too few to tell"),
        (REPORT, "?! …", "B has no words"),
        ("", "", "A has no words"),
    ],
)
def test_texts_that_cannot_tell_are_indeterminate(a, b, reason, no_describer):
    result = contained(a, b, no_describer)
    assert result.finding == "indeterminate" and reason in result.reason


def test_another_language_gets_a_notice_and_a_finding_from_its_wording(no_describer):
    line = "那天夜里灯塔的机器坏了，小女孩独自爬上九十一级台阶，用肩膀推着沉重的透镜转到天亮。"
    result = contained(line, f"{line[::-1]}\n{line}", no_describer)
    assert (result.finding, result.match) == ("a_in_b", "wording")
    assert "rests on that alone" in result.reason
    assert [notice[:6] for notice in result.alignment.notices] == ["Work A", "Work B"]


def test_prior_art_and_exclusions_remove_a_match_and_are_listed(example, no_describer):
    hymn = example("keepers-hymn")
    a, b = f"{REPORT}\n\n{hymn}", f"{SAME_TOPIC}\n\n{hymn}"
    filtered = contained(a, b, no_describer, prior_art=[text_work(hymn, "hymnal")])
    marks = Marks(b=WorkMarks(excluded=(Span(len(SAME_TOPIC), len(b), "licensed"),)))
    excluded = contained(a, b, no_describer, marks)
    assert filtered.finding == excluded.finding == "none"
    assert [(s.side, s.reason, s.source) for s in filtered.alignment.set_aside] == [
        ("a", "prior_art", "hymnal"),
        ("b", "prior_art", "hymnal"),
    ]
    assert [(s.side, s.source) for s in excluded.alignment.set_aside] == [("b", "licensed")]


def test_a_contained_text_has_a_curve_at_zero_whatever_its_names(example, tiny):
    part = REPORT.replace("mayor", "mayor, Ann Voss,")
    whole = f"{example('last-watch')}\n\n{part.replace('Ann Voss', 'Joe Quill')}"
    result = contained(part, whole, tiny)
    assert (result.finding, result.match) == ("a_in_b", "wording")
    assert np.allclose(result.curves.a_in_b, 0, atol=1e-4) and max(result.curves.b_in_a) > 0
    assert from_plain(Containment, to_plain(result)) == result


def test_probes_span_the_whole_text_and_not_only_the_match(example, toolkit):
    story = example("keepers-daughter")
    found = aligned(f"{story}\n\n{REPORT}", f"{example('last-watch')}\n\n{REPORT}", toolkit)
    whole_a, _, parts = probes(found, locate(found))
    assert whole_a[0].text != whole_a[1].text and "lens" in whole_a[0].text
    assert parts[0].text == parts[1].text and "council" in parts[0].text


def test_cached_vectors_are_the_encoder_s_and_need_no_model(example, toolkit):
    text = prepare(text_work(example("last-watch")))
    first, second = Toolkit(), Toolkit()
    first.cache = second.cache = ResultCache()
    first.sentences, second.sentences = toolkit.sentences, None
    plain = toolkit.sentences.encode([text.nameless_reading(*s) for s in text.sentences])
    cold = sentence_vectors(text, first)
    assert np.allclose(cold, plain, atol=1e-3)
    assert np.array_equal(cold, sentence_vectors(text, second))


@pytest.mark.parametrize(
    ("quoted", "heights", "expected"),
    [
        (True, (2, 0), ("partial", "wording")),
        (True, (2, 2), ("indeterminate", "events")),
        (False, (2,), ("indeterminate", "events")),
        (False, (0,), ("indeterminate", "events")),  # confirmed, and still only a lead
    ],
)
def test_shared_words_outlast_events_that_the_curves_doubt(
    example, toolkit, monkeypatch, quoted, heights, expected
):
    curves = (DirectedCurves((0, 1), *[(height, height)] * 3) for height in heights)
    monkeypatch.setattr(containment, "measure_curves", lambda *_: [next(curves)])
    monkeypatch.setattr(BARS, "sentences", replace(BARS.sentences, in_a_row=1))
    story = example("keepers-daughter")
    retold = f"{RETOLD} {' '.join(story.split()[-25:]) * quoted}"
    found = contained(story, retold, toolkit)
    assert (found.finding, found.match) == expected
    assert ("do not confirm" in found.reason) == (found.match == "wording")
    assert found.alignment.order.same_order and found.alignment.best("events", 1)
