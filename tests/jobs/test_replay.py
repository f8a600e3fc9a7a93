"""Replay and stored views, on a tiny model whose numbers mean nothing."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from shutil import copy

import pytest
from PIL import Image

from forensics_app.analysis.descriptions.checker import Checker
from forensics_app.analysis.descriptions.citing import Identifiers, cited_elements
from forensics_app.analysis.descriptions.ladder import build_ladder
from forensics_app.analysis.method import BARS, method_for
from forensics_app.analysis.parts import DraftElement, Part, PartPair, Statement
from forensics_app.jobs.analyse import toolkit_for
from forensics_app.jobs.disclosure import disclosure
from forensics_app.jobs.load import cited_run
from forensics_app.jobs.purge import purge
from forensics_app.jobs.replay import replay
from forensics_app.models.prompt import no_tick
from forensics_app.records.ladder import Level
from forensics_app.records.paths import shipped_folder
from forensics_app.records.regions import Place
from forensics_app.store.case import Case
from tests import builders
from tests.cases import forensics, picture_file, tamper, text_file, verified

pytestmark = pytest.mark.model  # the searches use the default encoders

FORMS = "SELECT count(*) FROM forms"


@pytest.fixture(scope="module")
def made(tiny_model, tmp_path_factory):
    """R1: a crop. R2: an excerpt, with prior art. R3: a masked picture and a long text."""
    folder = tmp_path_factory.mktemp("replay")
    with Image.open(min((shipped_folder("casefiles") / "example").rglob("*.jpg"))) as picture:
        whole = picture.convert("RGB").resize((400, 300))
    whole.save(folder / "whole.png")
    whole.crop((60, 40, 340, 260)).save(folder / "crop.png")
    story = builders.STORY
    long = " ".join(f"The fox counted {n} geese by the mill." for n in range(200))
    earlier = text_file(folder / "earlier" / "old.txt", story[: len(story) // 4])
    runs = (
        (folder / "crop.png", folder / "whole.png", "--only", "containment"),
        (
            *(text_file(folder / "a.txt", story), text_file(folder / "b.txt", f"{story} So.")),
            *("--only", "containment", "--prior-art", earlier.parent),
        ),
        (
            *(picture_file(folder / "c.png"), text_file(folder / "long.txt", long)),
            *("--only", "distance", "--mask-a", "0,0,.5,.5"),
        ),
    )
    tiny = "--model", tiny_model, "--device", "cpu", "--samples", 2, "--max-tokens", 3
    for run in runs:
        done = forensics("compare", *run, *tiny, "--case", folder / "a.case")
        assert done.code == 0, done.err
    return folder / "a.case"


@pytest.fixture
def case(made, tmp_path):
    return copy(made, tmp_path)


def cited(path, run_id):
    with Case.open(path, write=False) as case:
        return cited_run(case, run_id)


def scalar(path, query):
    with closing(sqlite3.connect(path)) as raw:
        return raw.execute(query).fetchone()[0]


def test_runs_of_containment_alone_replay(case):
    assert cited(case, 1).result.containment.parts
    assert cited(case, 2).result.containment.alignment.set_aside
    made = cited(case, 1).result.provenance
    assert made.method == method_for(toolkit_for(made.request.settings))
    done = forensics("replay", case, "--device", "cpu", "--json")
    assert (done.code, [one["outcome"] for one in done.json]) == (0, ["agrees"] * 3)


@pytest.mark.parametrize(
    ("run", "edits", "said"),
    [
        (
            "R1",
            "'$.containment.finding', 'b_in_a', '$.containment.share_of_b', 0.01,"
            "'$.containment.parts[0].outline_b[0][0]', 0.5",
            ["The finding was b_in_a", "The share of B was 1.0%", "outlines"],
        ),
        ("R2", "'$.containment.alignment.pairs[0].b.span.start', 1", ["matched passages"]),
    ],
)
def test_an_edited_finding_share_or_place_is_named(case, run, edits, said):
    tamper(case, f"UPDATE runs SET result = json_set(result, {edits}) WHERE id = {run[1]}")
    done = forensics("replay", case, "--run", run, "--device", "cpu", "--json")
    assert (done.code, done.json[0]["outcome"]) == (3, "differs")
    assert [words for words in said if words not in done.json[0]["summary"]] == []


def test_a_changed_bar_is_named_and_a_new_run_offered(case, monkeypatch):
    monkeypatch.setattr(BARS, "patches", replace(BARS.patches, least_patches=30))
    done = forensics("replay", case, "--run", "R1", "--json")
    [replayed] = done.json
    assert (done.code, replayed["outcome"]) == (3, "other_method")
    assert "--rerun R1" in replayed["summary"]
    assert replayed["differences"] == [
        "The bar least_patches of facebook/dinov2-small was 28.0 and is 30.0."
    ]


def test_an_edited_check_of_a_description_is_named(case):
    run, text = cited(case, 3), "a fox"
    given, toolkit = (run.seen_a, run.seen_b), toolkit_for(run.result.provenance.request.settings)
    checker = Checker(given, toolkit.describer)
    margins = checker.put([(text, 0, 0), (text, 1, 0)], no_tick)
    parts = PartPair(*(Part(Place(), view) for view in given))

    def replayed(margin_b, ladder=None):
        said = Statement(text, "common", "idea", (margins[0], margin_b))
        draft = DraftElement(text, "shared", parts, (said,), "whole")
        elements = cited_elements([draft], toolkit, no_tick)
        claims = elements[0].descriptions
        ladder = ladder or build_ladder(claims, Identifiers(claims))
        result = replace(run.result, elements=elements, ladder=ladder)
        return replay(replace(run, result=result), device="cpu")

    assert replayed(margins[1]).outcome == "agrees"
    forged = replayed(margins[1] + 1)
    assert (forged.outcome, "check of C1" in forged.summary) == ("differs", True)
    assert "ladder does not follow" in replayed(margins[1], (Level(10, 9, 9),)).summary


def test_an_edited_matched_distance_is_named(case):
    tamper(case, "UPDATE runs SET result = json_set(result, '$.matched_distance', 9) WHERE id = 3")
    done = forensics("replay", case, "--run", "R3", "--json")
    assert "matched distance does not follow" in done.json[0]["summary"]


def test_what_the_model_saw_comes_from_the_case(case, monkeypatch):
    monkeypatch.setattr("forensics_app.jobs.load._remade_view", None)
    run = cited(case, 3)
    assert [run.seen_a.digest, run.seen_b.digest] == [v.digest for v in run.result.provenance.views]
    assert run.seen_a.picture.tobytes() != run.a.work.picture.tobytes()
    assert len(run.seen_b.text) < len(run.b.work.text)
    assert "was given" in run.seen_b.notes[-1]
    assert (cited(case, 1).seen_a, cited(case, 1).seen_b) == (None, None)


def test_a_removed_view_fails_verification(case):
    tamper(case, f"DELETE FROM forms WHERE digest = '{cited(case, 3).seen_a.digest}'")
    assert ["c.png) has been removed" in one for one in verified(case).changed] == [True]


def test_views_are_disclosed_and_go_only_with_their_run(case):
    run = cited(case, 3)
    views = f"{FORMS} WHERE digest IN ('{run.seen_a.digest}', '{run.seen_b.digest}')"
    with Case.open(case) as opened:
        [row] = (row for row in disclosure(opened) if "model was given" in row.what)
        assert (row.count, row.report, row.bundle) == (2, "Described", "In full")
        purge(opened, opened.works.find("crop.png").id, "Added by mistake.")
        assert scalar(case, views) == 2
        purge(opened, opened.works.find("c.png").id, "Added by mistake.")
    assert (scalar(case, views), verified(case).changed) == (0, ())
