"""`compare`, `replay` and `demo`, on a tiny model whose numbers mean nothing."""

import json
from dataclasses import replace

import pytest

from forensics_app.ccdae.curves import delta_curves, distance_of
from forensics_app.jobs.load import cited_run
from forensics_app.jobs.replay import replay
from forensics_app.records.regions import Box
from forensics_app.store.case import Case
from tests.cases import filled_case, forensics, picture_file, tamper, text_file, verified

DISTANCE_KEYS = {"matched_distance", "matched", "distance", "c_max", "curves", "samples"}
ALWAYS = {"schema_version", "provenance", "warnings", "run"}


@pytest.fixture(scope="module")
def tiny(tiny_model):
    return "--model", tiny_model, "--device", "cpu/float32", "--samples", 3, "--max-tokens", 4


@pytest.fixture
def pair(tmp_path):
    return picture_file(tmp_path / "a.png", 1), text_file(tmp_path / "b.txt", "A fox at dusk.")


@pytest.fixture
def stored(pair, tiny, tmp_path):
    """A case that `compare` made, with one run."""
    path = tmp_path / "a.case"
    marks = "--mask-a", "0,0,.5,.5=logo"
    ran = forensics("compare", *pair, *tiny, *marks, "--case", path, "--only", "distance")
    assert ran.code == 0, ran.err
    return path


def test_json_has_the_promised_shape(pair, tiny):
    result = forensics("compare", *pair, *tiny, "--json", "--seed", 7).json
    assert result.keys() == ALWAYS | DISTANCE_KEYS | {
        "elements",
        "ladder",
        "filtered_ladder",
        "containment",
    }
    assert (result["schema_version"], result["filtered_ladder"]) == (1, None)
    assert result["curves"].keys() == {"capacity", "delta_b_to_a", "delta_a_to_b"}
    assert result["samples"][0].keys() >= {"text", "fit_a", "fit_b"}
    level = {"complexity", "delta_b_to_a", "delta_a_to_b", "common", "only_a", "only_b"}
    assert result["ladder"][0].keys() >= level
    containment = result["containment"]
    assert containment.keys() >= {"finding", "match", "share_of_a", "share_of_b", "curves"}
    assert containment["curves"].keys() >= {"capacity", "a_in_b", "b_in_a"}
    assert result["provenance"]["request"]["settings"]["seed"] == 7


@pytest.mark.parametrize(
    ("only", "keys"), [("distance", DISTANCE_KEYS), ("containment", {"containment"})]
)
def test_only_leaves_out_what_it_does_not_compute(pair, tiny, only, keys):
    assert forensics("compare", *pair, *tiny, "--json", "--only", only).json.keys() == ALWAYS | keys


def test_pairs_give_a_line_each_in_order_and_go_past_a_bad_one(pair, tiny, tmp_path):
    table = text_file(tmp_path / "p.tsv", "a\tb\na.png\tb.txt\ngone.png\tb.txt\nb.txt\tb.txt\n")
    ran = forensics("compare", "--pairs", table, *tiny, "--json", "--only", "distance")
    first, second, third = map(json.loads, ran.out.splitlines())
    assert ran.code == 0
    assert (first["provenance"]["a"]["name"], third["distance"]) == ("a.png", 0)
    assert "gone.png does not exist" in second["error"]
    assert "Skipped: line 3" in ran.err
    assert forensics("compare", "--pairs", text_file(table, "a\tb\nx\ty\n")).code == 1


def test_a_case_keeps_the_works_marks_and_run_and_labels_then_serve(stored, tiny, tmp_path):
    pdf = tmp_path / "r.pdf"
    ran = forensics(
        "compare", "EX-2", "a.png", *tiny, "--case", stored, "--only", "distance", "--pdf", pdf
    )
    assert "b.txt (EX-2)" in ran.out
    assert "usual order is the reverse" in ran.err
    assert pdf.read_bytes().startswith(b"%PDF")
    with Case.open(stored) as case:
        assert [work.role for work in case.works.select()] == ["claimant", "accused"]
        assert case.runs.get(1).request.marks.a.masks == (Box(0, 0, 0.5, 0.5, "logo"),)
        assert cited_run(case, 1).seen_a.digest != cited_run(case, 1).a.work.digest
        assert [line.action for line in case.log.lines(3)] == ["run", "run", "draft"]


def test_a_model_that_fails_leaves_the_case_as_it_was(pair, tmp_path):
    path = filled_case(tmp_path)
    before = path.read_bytes()
    ran = forensics("compare", *pair, "--case", path, "--model", tmp_path / "files")
    assert (ran.code, ran.out, path.read_bytes()) == (1, "", before)
    assert "unexpected" not in ran.err


def test_replay_agrees_and_writes_nothing(stored):
    before, ran = stored.read_bytes(), forensics("replay", stored, "--device", "cpu", "--json")
    (replayed,) = ran.json
    assert (ran.code, replayed["outcome"], replayed["differences"]) == (0, "agrees", [])
    assert replayed["largest_gap"] < 1e-3 < replayed["tolerance"]
    assert stored.read_bytes() == before


def test_replay_notices_an_edited_distance(stored):
    tamper(stored, "UPDATE runs SET result = json_set(result, '$.measurement.distance', 9)")
    ran = forensics("replay", stored)
    assert (ran.code, "do not follow from its stored fits" in ran.out) == (3, True)


@pytest.fixture
def cited(stored):
    with Case.open(stored) as case:
        return cited_run(case, 1)


def replay_shifted(cited, shift, **provenance):
    """Replays a run with one fit moved, and with curves and a distance that follow from it."""
    true = cited.result.measurement
    samples = (replace(true.samples[0], fit_b=true.samples[0].fit_b + shift), *true.samples[1:])
    curves = delta_curves([s.fit_a for s in samples], [s.fit_b for s in samples])
    shifted = replace(
        cited.result,
        measurement=replace(true, samples=samples, curves=curves, distance=distance_of(curves)),
        provenance=replace(cited.result.provenance, **provenance),
    )
    return replay(replace(cited, result=shifted), device="cpu")


def test_replay_notices_forged_fits_and_names_a_changed_library(cited):
    replayed = replay_shifted(
        cited, 1, versions=cited.result.provenance.versions | {"torch": "1.0"}
    )
    assert (replayed.outcome, replayed.largest_gap) == ("differs", pytest.approx(1, abs=1e-3))
    assert [sentence[:32] for sentence in replayed.differences] == [
        "The version of torch was 1.0 and"
    ]


@pytest.mark.parametrize(("dtype", "outcome"), [("float32", "differs"), ("bfloat16", "agrees")])
def test_replay_allows_more_for_a_run_in_bfloat16(cited, dtype, outcome):
    replayed = replay_shifted(
        cited, 0.15, model=replace(cited.result.provenance.model, dtype=dtype)
    )
    assert replayed.outcome == outcome
    assert f"tolerance of {replayed.tolerance}" in replayed.summary


def test_replay_names_another_model_as_such(stored, random_model):
    ran = forensics("replay", stored, "--model", random_model("tiny-llava"))
    assert ran.code == 3
    assert "R1 was not replayed. It was made with a different model" in ran.out
    assert "The model was" in ran.out


def test_the_demo_leaves_a_case_and_a_report(tiny, tmp_path, monkeypatch):
    example = tmp_path / "shipped" / "example"
    picture_file(example / "a.png")
    text_file(example / "b.txt", "A fox at dusk.")
    text_file(
        example / "matter.toml",
        """matter = {title = "T", notice = "Fiction"}
        works = [{file = "a.png", role = "claimant", label = "C"},
                 {file = "b.txt", role = "accused", label = "D", published = "1884"}]
        comparisons = [{a = "C", b = "D", only = "distance"}]""",
    )
    monkeypatch.setattr("forensics_app.jobs.demo.shipped_folder", lambda _: example.parent)
    ran = forensics("demo", "--out", tmp_path / "new" / "demo", "--no-window", *tiny)
    assert ran.code == 0, ran.err
    case, pdf = sorted((tmp_path / "new" / "demo").iterdir())
    assert (pdf.name, verified(case).runs, verified(case).changed) == ("example.pdf", 1, ())
