"""The default model on real pictures and sentences."""

import socket
from dataclasses import replace

import pytest

from forensics_app.analysis.compare import compare
from forensics_app.analysis.descriptions.ladder import build_ladder
from forensics_app.analysis.distance import measure_many
from forensics_app.analysis.method import BARS
from forensics_app.analysis.replay import ladder_drift
from forensics_app.intake.read import read_work
from forensics_app.models.hub import PATCH_MODEL, model_folder
from forensics_app.records.alignment import SENTENCE_MODEL
from forensics_app.records.method import tolerance_for
from forensics_app.records.paths import shipped_folder
from forensics_app.records.request import DEFAULT_MODEL, Request, Settings
from forensics_app.records.work import text_work

pytestmark = pytest.mark.model
FEW = Settings(samples=6, max_tokens=12)


def said(ladder, role):
    return " ".join(cited.text for level in ladder if (cited := getattr(level, role)))


def test_two_lighthouses_share_the_lighthouse_and_differ_in_its_setting(toolkit, monkeypatch):
    for name in (DEFAULT_MODEL, PATCH_MODEL, SENTENCE_MODEL):
        model_folder(name)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("used the network"))
    example = shipped_folder("casefiles") / "example"
    a, b = (read_work(example / name) for name in ("gannet-head.jpg", "morning-dunes.jpg"))
    result = compare(a, b, Request(FEW), toolkit)
    ladder, top = result.ladder, result.ladder[-1]
    assert "lighthouse" in top.common.text
    assert len(top.common.text) > len(ladder[0].common.text)
    assert any(word in said(ladder, "only_a") for word in ("cliff", "moon", "night"))
    assert any(word in said(ladder, "only_b") for word in ("beach", "sand"))
    bars = BARS.describer.image
    assert min(top.common.margin_a, top.common.margin_b, top.only_a.margin_a) > bars.shown
    assert top.only_a.margin_b < bars.absent
    assert result.containment.match != "reproduction"
    lowest = replace(result, ladder=ladder[:2])
    assert ladder_drift((a, b), lowest, toolkit) < tolerance_for(toolkit.describer.info.dtype)
    assert result.provenance.encoders.keys() == {PATCH_MODEL, SENTENCE_MODEL}


def test_a_paraphrase_is_closer_than_another_subject(toolkit):
    texts = ("A dog runs on the beach.", "A puppy races along the shore.", "Shares fell sharply.")
    first, *others = map(text_work, texts)
    near, far = measure_many([(first, other) for other in others], toolkit, FEW)
    assert 0 < near.distance < far.distance / 2


def test_two_sentences_share_what_both_name(toolkit):
    a, b = (
        text_work(f"So {name} put her shoulder to the brass rail.") for name in ("Ansa", "Polly")
    )
    assert "rail" in said(build_ladder(a, b, toolkit, Settings()), "common")


def paintings(data, *names):
    return (read_work(data / "artworks" / "images" / f"{name}.jpg") for name in names)


def test_plum_park_and_its_copy_share_the_tree(toolkit, evaluation_data):
    names = ("utagawa-hiroshige_plum-park", "vincent-van-gogh_plum-orchard")
    ladder = build_ladder(*paintings(evaluation_data, *names), toolkit, Settings())
    assert "tree" in said(ladder, "common")


def test_the_great_wave_and_the_bedroom_share_nothing(toolkit, evaluation_data):
    names = ("katsushika-hokusai_great-wave", "vincent-van-gogh_bedroom")
    ladder = build_ladder(*paintings(evaluation_data, *names), toolkit, Settings())
    assert said(ladder, "common") == ""
    assert "wave" in said(ladder, "only_a")
    assert "bed" in said(ladder, "only_b")
