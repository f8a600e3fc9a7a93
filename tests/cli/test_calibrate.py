"""The tiny model really fails its calibration. Where it must pass, its answers are made up."""

import functools
import json
import shutil
from dataclasses import replace

import pytest

from forensics_app.analysis.calibrations import stored_calibrations, write_calibration
from forensics_app.analysis.method import BARS, SHIPPED_DIGEST, DescriberBars, judging, named_bars
from forensics_app.cli.calibrate import _show
from forensics_app.jobs.calibrate import refusals, reproduced
from forensics_app.jobs.load import cited_run
from forensics_app.models.hub import weights_digest
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import Cancelled, ForensicsError
from forensics_app.records.progress import silent
from forensics_app.records.suite import Figure
from forensics_app.reporting import reliability, suites
from forensics_app.store.case import Case
from forensics_app.validation.calibrating import run
from forensics_app.validation.published import published_results, shipped_results
from tests.calibrations import give_bars, made_up
from tests.cases import forensics, picture_file, text_file
from tests.validation.test_calibrating import measured

USUAL = named_bars(DescriberBars())
BRIEF = ("--samples", 2, "--max-tokens", 3)


@pytest.fixture(scope="module", autouse=True)
def drawn_once():
    drawn = functools.cache(functools.partial(run._halves, None, (), progress=silent))
    real = run._halves
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            run, "_halves", lambda data, *more: real(data, *more) if data else drawn(more[1])
        )
        yield


@pytest.fixture
def model(tiny_model, tmp_path, monkeypatch):
    """On a computer that has no calibrations."""
    monkeypatch.setenv("FORENSICS_CALIBRATIONS", str(tmp_path / "calibrations"))
    return tiny_model


@pytest.fixture
def texts(tmp_path):
    return text_file(tmp_path / "a.txt"), text_file(tmp_path / "b.txt")


def compared(texts, model, case):
    done = forensics("compare", *texts, "--model", model, "--only", "containment", "--case", case)
    assert done.code == 0, done.err
    with Case.open(case) as opened:
        return cited_run(opened, len(opened.runs.select())).result


def is_refusal(done, *words):
    *_, line = done.err.splitlines()
    return done.code == 1 and line.startswith("Error: ") and all(word in line for word in words)


def test_an_uncalibrated_model_gives_a_bare_distance_and_nothing_else(model, texts, tmp_path):
    command, case = f"`forensics calibrate --model {model}`", tmp_path / "x.case"
    bare = forensics(
        "compare", *texts, "--model", model, "--only", "distance", *BRIEF, "--case", case, "--json"
    )
    assert bare.code == 0
    assert {SHIPPED_DIGEST, weights_digest(model)}.isdisjoint(
        bare.json["provenance"]["method"]["bars"]
    )
    assert forensics("replay", case).code == 0
    text_file(tmp_path / "portfolio" / "c.txt")
    for words in (
        ("compare", *texts, "--model", model),
        ("compare", *texts, "--model", model, "--only", "containment"),
        ("batch", texts[0], tmp_path / "portfolio", "--model", model),
        ("ask", case, "R1", "a fox"),
    ):
        assert is_refusal(forensics(*words), "has not been calibrated", command), words
    with judging(Toolkit(str(model)), silent), pytest.raises(ForensicsError, match="not been cal"):
        _ = BARS.describer.text.shown
    assert BARS.describer == DescriberBars()


def test_a_model_that_guesses_fails_and_is_refused_with_the_reason(model, texts, monkeypatch):
    def killed(step):
        if step.stage.startswith("Checking them") and step.done == 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        run.set_bars(Toolkit(str(model)), None, 1, killed)
    assert stored_calibrations() == []
    done = forensics("calibrate", "--model", model, "--limit", 1)
    assert is_refusal(done, "failed its calibration for texts") and "for pictures" in done.err
    [stored] = stored_calibrations()
    assert (stored.digest, stored.bars, len(stored.checks)) == (weights_digest(model), {}, 12)
    assert is_refusal(forensics("compare", *texts, "--model", model), stored.faults["text"])

    monkeypatch.setattr("forensics_app.models.describer.Describer.engine", None)  # all is cached
    assert run.set_bars(Toolkit(str(model)), None, 1, silent).checks == stored.checks


@pytest.mark.model
def test_a_run_is_judged_by_its_models_own_bars_and_replays_without_them(model, texts, tmp_path):
    case, strict = tmp_path / "x.case", USUAL | {"text.curves.close": -1.0}
    passed = compared(texts, give_bars(model), case)
    doubted = compared(texts, give_bars(model, strict), case)
    assert (passed.containment.finding, doubted.containment.finding) == ("same", "indeterminate")
    method = doubted.provenance.method
    assert method.bars[weights_digest(model)] == strict and SHIPPED_DIGEST not in method.bars
    assert "error rates not validated" in " ".join(reliability.cautions(passed))
    assert suites.matching(published_results(), passed) == []
    shutil.rmtree(tmp_path / "calibrations")
    assert [one["outcome"] for one in forensics("replay", case, "--json").json] == ["agrees"] * 2


@pytest.mark.model
def test_a_model_that_reads_only_text_may_judge_texts(
    model, random_model, texts, tmp_path, monkeypatch
):
    monkeypatch.setattr(run, "measure_half", lambda *_: measured())
    reader = random_model("tiny-llama")
    done = forensics("calibrate", "--model", reader, "--limit", 1)
    assert (done.code, "findings about texts." in done.out) == (0, True)
    assert compared(texts, reader, tmp_path / "x.case").containment.finding == "same"
    picture = picture_file(tmp_path / "a.png")
    assert is_refusal(forensics("compare", picture, picture, "--model", reader), "reads only text")


@pytest.mark.model
def test_rates_are_kept_and_quoted_for_their_own_bars_alone(model, texts, tmp_path, monkeypatch):
    plays = ["alpha", "beta", "gamma", "delta"]
    for number, (author, play) in enumerate(
        (a, p) for a in ("shakespeare", "lamb", "nesbit") for p in plays
    ):
        lines = (
            " ".join(f"{play}{author}{n}x{word}" for word in range(9)) for n in range(12 + number)
        )
        story = " ".join(f"{line.capitalize()}." for line in lines)
        text_file(tmp_path / "data" / "pd-texts" / author / f"{play}.txt", story)
    monkeypatch.setattr(run, "measure_half", lambda *_: measured())
    done = forensics(
        "calibrate", "--model", model, "--data", tmp_path / "data", "--limit", 1, "--json"
    )
    assert (done.code, [one["suite"] for one in done.json["rates"]]) == (0, ["excerpts"]), done.err
    assert str(model.parent) not in done.out
    result = compared(texts, model, tmp_path / "x.case")
    [quoted] = suites.matching(published_results(), result)
    assert (quoted.suite, quoted.conditions["part"]) == ("excerpts", "held out")
    bars = dict.fromkeys(result.provenance.method.bars, USUAL)
    earlier = replace(result.provenance, method=replace(result.provenance.method, bars=bars))
    assert suites.matching(published_results(), replace(result, provenance=earlier)) == []

    assert is_refusal(forensics("calibrate", "--model", model), "pd-texts", "--force")
    assert is_refusal(
        forensics("calibrate", "--model", model, "--data", tmp_path), "no labelled set"
    )
    assert stored_calibrations()[0].rates


def test_a_calibration_travels_to_another_computer(model, tmp_path, monkeypatch):
    file = tmp_path / "bars.json"
    assert is_refusal(forensics("calibrate", "--model", model, "--export", file), "no calibration")
    give_bars(model)
    assert forensics("calibrate", "--model", model, "--export", file).code == 0
    sent = stored_calibrations()
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    monkeypatch.setenv("FORENSICS_CALIBRATIONS", str(tmp_path / "elsewhere"))
    assert [forensics("calibrate", "--import", file).code for _ in range(2)] == [0, 0]
    assert stored_calibrations() == sent
    give_bars(model, USUAL | {"doubtful": 1.0})
    assert is_refusal(forensics("calibrate", "--import", file), "another calibration", "--force")
    assert forensics("calibrate", "--import", file, "--force").code == 0
    assert stored_calibrations() == sent


@pytest.mark.parametrize(
    ("changes", "spoil", "said"),
    [
        ({}, lambda text: text[:-40], "is damaged"),
        ({}, lambda text: text.replace('"doubtful": 0.0', '"doubtful": 9.0'), "was edited"),
        ({}, lambda _: json.dumps([1]), "is not a calibration"),
        ({}, lambda _: "[" * 9999, "is not a calibration"),
        ({"digest": "../elsewhere"}, str, "is damaged"),
        ({"method": 99}, str, "another version"),
        ({"bars": {"doubtful": 0.0}}, str, "another version"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused(model, tmp_path, changes, spoil, said):
    write_calibration(replace(made_up(model), **changes), file := tmp_path / "bars.json")
    file.write_text(spoil(file.read_text()))
    done = forensics("calibrate", "--import", file)
    assert is_refusal(done, said) and len(done.err.splitlines()) == 1
    assert stored_calibrations() == []


def test_the_default_models_rates_are_set_beside_the_shipped_ones(model):
    shipped = next(one for one in shipped_results() if one.suite == "excerpts")
    old = next(one for one in shipped.figures if one.interval and one.interval[0] > 0.5)
    again = (old, Figure(old.name, 0.0, 1, (0, 0.98)), Figure(old.name, 0.0, 99, (0, 0.04)))
    calibration = replace(made_up(model), rates=(replace(shipped, figures=again),))
    assert list(reproduced(calibration)) == []
    beside = reproduced(replace(calibration, digest=SHIPPED_DIGEST))
    assert [one.agreement for one in beside] == ["within", "overlaps", "outside"]


def test_the_default_model_keeps_its_shipped_bars(model, capsys):
    rates = tuple(one for one in shipped_results() if one.suite == "excerpts")
    failed = replace(made_up(model), digest=SHIPPED_DIGEST, faults={"text": "x"}, rates=rates)
    assert refusals("any", failed) == []
    _show(failed)
    printed = capsys.readouterr().out
    assert "Within bounds" in printed and "shipped bars stay in force" in printed
