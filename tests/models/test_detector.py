"""The detector against transformers' own forward pass."""

import numpy as np
import pytest
import torch
from PIL import Image
from scipy.special import expit
from transformers import AutoTokenizer, OwlViTForObjectDetection

from forensics_app.analysis.pictures.canvas import canvas_of
from forensics_app.analysis.pictures.detections import Detections
from forensics_app.ccdae.geometry import box_overlap
from forensics_app.intake.read import read_work
from forensics_app.models import detector
from forensics_app.models.hub import DETECTOR_MODEL, model_folder
from forensics_app.records.paths import shipped_folder
from forensics_app.records.regions import Box, WorkMarks

pytestmark = pytest.mark.model
LIGHTHOUSE = np.array([0.67, 0.09, 0.78, 0.55])


@pytest.fixture(scope="module")
def work():
    return read_work(shipped_folder("casefiles") / "example" / "gannet-head.jpg")


@torch.inference_mode()
def test_scores_and_boxes_are_those_of_the_plain_model(toolkit, work):
    texts, folder = ["a lighthouse", "a boat with a white sail"], model_folder(DETECTOR_MODEL)
    pixels = np.asarray(work.picture.resize((768, 768), Image.Resampling.BICUBIC))
    found = toolkit.detector.boxes(pixels)
    scores = expit(found["vectors"] @ toolkit.detector.phrases(texts).T + found["offsets"][:, None])

    tokens = AutoTokenizer.from_pretrained(folder)(texts, padding=True, return_tensors="pt")
    scaled = torch.from_numpy((pixels / 255 - detector._MEAN) / detector._SPREAD).float()
    model = OwlViTForObjectDetection.from_pretrained(folder)
    plain = model(**tokens, pixel_values=scaled.permute(2, 0, 1)[None])
    best = scores.argmax(axis=0)
    assert scores.max(axis=0) == pytest.approx(plain.logits[0].sigmoid().amax(0), abs=0.05)
    middles = found["edges"][best].reshape(-1, 2, 2).mean(axis=1)
    assert middles == pytest.approx(plain.pred_boxes[0, best, :2].numpy(), abs=0.01)


def test_the_surest_thing_is_found_unless_it_is_masked(toolkit, work):
    surest = Detections(canvas_of(work), toolkit).things[0]
    assert surest.noun == "a lighthouse" and box_overlap(surest.box, LIGHTHOUSE) > 0.8
    masked = Detections(canvas_of(work, WorkMarks(masks=(Box(*LIGHTHOUSE),))), toolkit)
    assert all(box_overlap(thing.box, LIGHTHOUSE) < 0.5 for thing in masked.things)


def test_a_marker_in_a_phrase_is_text_and_a_long_one_is_cut(toolkit):
    plain, marked, long = toolkit.detector.phrases(
        ["a fox", "a fox<|endoftext|> kettle", "x " * 99]
    )
    assert plain @ marked < 0.99 and np.isfinite(long).all()
