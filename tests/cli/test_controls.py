"""Prior art, controls and sensitivity, from the command line to the case, on a tiny model."""

import json
import pickle
import subprocess
import sys
import zipfile
from dataclasses import replace

import pytest

import forensics_app
from forensics_app.ccdae.curves import delta_curves, distance_of
from forensics_app.jobs.load import cited_run
from forensics_app.jobs.references import run_references
from forensics_app.jobs.replay import replay
from forensics_app.store.case import Case
from tests.cases import forensics, picture_file, tamper, text_file, verified

pytestmark = pytest.mark.usefixtures("unsearched")


@pytest.fixture(scope="module")
def tiny(tiny_model):
    return "--model", tiny_model, "--samples", 2, "--max-tokens", 3


@pytest.fixture
def pair(tmp_path):
    return picture_file(tmp_path / "a.png", 1), picture_file(tmp_path / "b.png", 2)


@pytest.fixture
def genre(tmp_path):
    """Three pictures, a text and a file that cannot be read."""
    for seed in 3, 4, 5:
        picture_file(tmp_path / "genre" / f"{seed}.png", seed)
    text_file(tmp_path / "genre" / "poem.txt", "A fox at dusk.")
    (tmp_path / "genre" / "empty.jpg").touch()
    return tmp_path / "genre"


@pytest.fixture
def compare(pair, tiny):
    return lambda *more: forensics("compare", *pair, *tiny, "--only", "distance", *more)


@pytest.fixture
def case(compare, genre, tmp_path):
    """Its run R1 has a mask and three controls."""
    path, note = tmp_path / "m.case", ("--controls-note", "Drawn [b]by lot")
    ran = compare("--case", path, "--controls", genre, "--mask-a", "0,0,.5,.5", *note)
    assert ran.code == 0, ran.err
    return path


def test_a_folder_of_too_few_controls_gives_a_place_and_no_rate(compare, genre):
    ran = compare("--controls", genre, "--controls-note", "Drawn [b]by lot")
    said = " ".join(ran.out.split())
    assert "of 3 controls" in said and "too few controls" in said and "%" not in said
    assert "Drawn [b]by lot" in said and "the folder “genre”" in said
    assert "empty.jpg is empty" in ran.err and "poem.txt is a text" in ran.err
    assert compare("--controls", genre, "--json").json["controls"]["distance"]["rate"] is None


def test_the_api_and_a_case_rank_as_the_command_does(compare, pair, genre, tiny_model, tmp_path):
    loose = compare("--controls", genre, "--json").json["controls"]
    kept = compare("--controls", genre, "--json", "--case", tmp_path / "m.case").json["controls"]
    assert (kept["digest"], kept["works"]) == (loose["digest"], loose["works"])
    works, settings = map(forensics_app.read_work, pair), forensics_app.Settings(str(tiny_model))
    asked = *works, replace(settings, samples=2, max_tokens=3)
    for controls in genre, map(forensics_app.read_work, genre.glob("*.png")):
        found = forensics_app.compare(*asked, only="distance", controls=controls).controls
        assert (found.digest, found.distance.beaten) == (kept["digest"], kept["distance"]["beaten"])


def test_a_case_supplies_its_controls_and_each_change_is_a_listed_run(compare, case, tmp_path):
    forensics("add", case, picture_file(tmp_path / "6.png", 6), "--role", "control")
    forensics("add", case, picture_file(tmp_path / "7.png", 7), "--portfolio", "Stock")
    usual = compare("--case", case, "--json").json["controls"]
    assert (usual["distance"]["total"], usual["excluded"], usual["note"]) == (4, [], "")
    assert "controls" not in compare("--case", case, "--json", "--no-controls").json
    chosen = compare("--case", case, "--json", "--controls", "Stock").json["controls"]
    assert (chosen["source"], len(chosen["works"])) == ("the portfolio “Stock”", 1)
    rows = [line for line in forensics("runs", case).out.splitlines() if "controls" in line]
    assert len({row.split()[-1] for row in rows}) == 3


def test_a_compared_work_in_the_folder_keeps_its_own_role(genre, tiny, tmp_path):
    table = text_file(
        tmp_path / "p.tsv", "a\tb\ngenre/3.png\tgenre/4.png\ngenre/3.png\tgenre/5.png"
    )
    more = "--only", "distance", "--json", "--case", tmp_path / "m.case", "--controls", genre
    lines = map(json.loads, forensics("compare", "--pairs", table, *tiny, *more).out.splitlines())
    counted = [[one["ref"]["name"] for one in line["controls"]["works"]] for line in lines]
    assert counted == [["5.png"], ["4.png"]]
    roles = [work["role"] for work in forensics("works", tmp_path / "m.case", "--json").json]
    assert roles == ["claimant", "accused", "accused", "control"]


def test_a_rerun_keeps_the_runs_settings_marks_and_controls(case, tmp_path):
    forensics("add", case, picture_file(tmp_path / "6.png", 6), "--role", "control")
    first = forensics("runs", case, "R1", "--json").json
    again = forensics("compare", "--case", case, "--rerun", "R1", "--sensitivity", "--json").json
    assert (again["run"], again["controls"]) == ("R2", first["controls"])
    assert again["provenance"]["request"] == first["provenance"]["request"] | {"sensitivity": True}
    low, high = again["sensitivity"]["distance_range"]
    assert low <= again["distance"] == first["distance"] <= high
    assert f"between {low:.2f} and {high:.2f}" in " ".join(
        forensics("runs", case, "R2").out.split()
    )


def test_linked_controls_outlive_their_files_and_a_purge_takes_the_run(compare, genre, tmp_path):
    forensics("new", path := tmp_path / "m.case")
    forensics("add", path, *genre.glob("*.png"), "--role", "control", "--link")
    assert compare("--case", path).code == 0
    for file in genre.iterdir():
        file.unlink()
    with Case.open(path) as case:
        works = pickle.loads(pickle.dumps(run_references(case, 1))).controls.works
        assert [work.load().digest for work in works] == [work.ref.digest for work in works]
        assert case.purge(works[0].work_id, "privileged") == ["R1"]
    assert verified(path).changed == ()


def test_replay_scores_the_controls_again_and_notices_a_forged_one(case):
    with Case.open(case, write=False) as opened:
        cited, references = cited_run(opened, 1), run_references(opened, 1)
    honest = replay(cited, references=references)
    assert (honest.outcome, honest.summary.endswith("3 of 3.")) == ("agrees", True)

    controls = cited.result.controls
    first = controls.works[0]
    samples = tuple(replace(sample, fit_b=sample.fit_b + 1) for sample in first.samples)
    curves = delta_curves([s.fit_a for s in samples], [s.fit_b for s in samples])
    works = replace(first, samples=samples, distance=distance_of(curves)), *controls.works[1:]
    forged = replace(cited, result=replace(cited.result, controls=replace(controls, works=works)))
    assert replay(forged, references=references).largest_gap == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("field", ["works[0].distance", "distance.beaten"])
def test_replay_notices_an_edited_control_or_rank(case, field):
    tamper(case, f"UPDATE runs SET result = json_set(result, '$.controls.{field}', 9)")
    ran = forensics("replay", case)
    assert (ran.code, "does not follow" in ran.out) == (3, True)


def test_a_bundles_own_script_finds_the_same_rank(case, tmp_path):
    assert forensics("bundle", case, "-o", tmp_path / "b.zip").code == 0
    with zipfile.ZipFile(tmp_path / "b.zip") as bundle:
        bundle.extractall(tmp_path / "b")
    ran = subprocess.run([sys.executable, tmp_path / "b" / "recompute.py"], capture_output=True)
    beaten = forensics("runs", case, "R1", "--json").json["controls"]["distance"]["beaten"]
    assert (ran.returncode, f"closer than {beaten} of 3".encode() in ran.stdout) == (0, True)


def test_prior_art_from_a_folder_gives_the_filtered_ladder(pair, genre, tiny):
    text = text_file(genre.parent / "b.txt", "A lantern in the wood.")
    result = forensics("compare", pair[0], text, *tiny, "--prior-art", genre, "--json").json
    budgets = [[at["complexity"] for at in result[key]] for key in ("ladder", "filtered_ladder")]
    assert budgets[0] == budgets[1]
    assert len(result["filtration"]["earlier"]) == len(result["provenance"]["prior_art"]) == 4
    assert "Elements, image 1" in result["provenance"]["prompts"]
    assert any("prior art: empty.jpg" in sentence for sentence in result["warnings"])


def test_a_folder_that_is_missing_or_empty_is_named_and_no_case_is_left(compare, tmp_path):
    (tmp_path / "bare").mkdir()
    for name, words in ("gone", "is not a folder"), ("bare", "holds no files"):
        ran = compare("--controls", tmp_path / name, "--case", tmp_path / "m.case")
        assert (ran.code, words in ran.err, (tmp_path / "m.case").exists()) == (1, True, False)


@pytest.mark.parametrize(
    "typed",
    [
        "a b --controls c --no-controls",
        "a b --prior-art p --no-prior-art",
        "a b --prior-art p --only distance",
        "a b --controls-note why",
        "a b --rerun R1 --case c",
        "--rerun R1",
        "--rerun R1 --case c --seed 3",
    ],
)
def test_options_that_contradict_each_other_are_refused(typed):
    assert forensics("compare", *typed.split()).code == 2
