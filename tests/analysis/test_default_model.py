"""The default model on real pictures and sentences."""

import socket
from dataclasses import replace

import pytest

from forensics_app.analysis.compare import compare
from forensics_app.analysis.distance import measure_many
from forensics_app.analysis.pictures import spots
from forensics_app.analysis.replay import claim_drifts, ladders_follow
from forensics_app.intake.read import read_work
from forensics_app.models.hub import DETECTOR_MODEL, PATCH_MODEL, model_folder
from forensics_app.records.method import tolerance_for
from forensics_app.records.paths import shipped_folder
from forensics_app.records.request import DEFAULT_MODEL, Request, Settings
from forensics_app.records.work import text_work

pytestmark = pytest.mark.model
FEW = Settings(samples=4, max_tokens=12)


def said(result, claim):
    return " ".join(one.text for one in result.cited() if one.claim == claim)


def test_the_examples_copy_is_described_element_by_element(toolkit, monkeypatch):
    for name in (DEFAULT_MODEL, PATCH_MODEL, DETECTOR_MODEL):
        model_folder(name)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("used the network"))
    # Each spot costs two passes through the vision tower.
    monkeypatch.setattr(spots, "_MOST_MATCHED", 1)
    monkeypatch.setattr(spots, "_MOST_OUTSIDE", 1)
    example = shipped_folder("casefiles") / "example"
    a, b = (read_work(example / name) for name in ("gannet-head.jpg", "festival-poster.jpg"))
    steps = []
    result = compare(a, b, Request(FEW), toolkit, steps.append)

    assert "a lighthouse with" in said(result, "common")
    assert any("boat" in one.name and one.standing != "shared" for one in result.elements)
    assert "balloon" in said(result, "only_b")
    assert result.ladder[-1].common.elements == ("E1",)
    curves = result.containment.curves
    assert sum(curves.a_in_b) < sum(curves.b_in_a)
    assert result.matched_distance < result.measurement.distance / 3
    (told,) = (number for number, step in enumerate(steps) if step.finding)
    assert told < [step.stage for step in steps].index("Naming the elements")

    assert ladders_follow(result)
    drifts = claim_drifts((a, b), replace(result, elements=result.elements[:1]), toolkit)
    assert max(drifts.values()) < tolerance_for(toolkit.describer.info.dtype)
    assert result.provenance.encoders.keys() == {PATCH_MODEL, DETECTOR_MODEL}


def test_a_paraphrase_is_closer_than_another_subject(toolkit):
    texts = ("A dog runs on the beach.", "A puppy races along the shore.", "Shares fell sharply.")
    first, *others = map(text_work, texts)
    near, far = measure_many([(first, other) for other in others], toolkit, FEW)
    assert 0 < near.distance < far.distance / 2


def test_two_sentences_share_what_both_name(toolkit):
    a, b = (
        text_work(f"So {name} put her shoulder to the brass rail.") for name in ("Ansa", "Polly")
    )
    assert "rail" in said(compare(a, b, Request(FEW), toolkit), "common")
