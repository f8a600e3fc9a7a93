import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from forensics_app.models.hub import model_folder
from forensics_app.records.alignment import SENTENCE_MODEL

pytestmark = pytest.mark.model


def test_batches_agree_with_one_plain_pass_for_each_text(toolkit):
    texts = ["A fox.", "The tide came in over the flats. " * 20, "", "Nobody had wound the clock."]
    folder = model_folder(SENTENCE_MODEL)
    model, tokenizer = AutoModel.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    for text, vector in zip(texts, toolkit.sentences.encode(texts), strict=True):
        with torch.no_grad():
            mean = model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].mean(dim=0)
        assert np.allclose(vector, (mean / mean.norm()).numpy(), atol=1e-4)


def test_words_beyond_the_window_still_count(toolkit):
    opening = "The tide came in over the flats. " * 70
    first, second = toolkit.sentences.encode(
        [opening + "Bake the loaf for an hour. " * 40, opening + "The senate met at noon. " * 40]
    )
    assert first @ second < 0.95
