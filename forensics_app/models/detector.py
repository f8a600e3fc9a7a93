"""The object detector, which finds where in a picture the thing that a phrase names lies."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoTokenizer, OwlViTForObjectDetection

from forensics_app.models.device import Placement
from forensics_app.models.encoders import Encoder
from forensics_app.models.loading import reading_model
from forensics_app.models.products import float_dtype

_MEAN = np.array([0.48145466, 0.4578275, 0.40821073], np.float32)
_SPREAD = np.array([0.26862954, 0.26130258, 0.27577711], np.float32)
_MOST_TOKENS = 16


class Detector(Encoder):
    """OWL-ViT. The log-odds that a box holds a phrase's thing are `vector @ phrase + offset`."""

    architecture = OwlViTForObjectDetection

    def __init__(self, folder: Path, placement: Placement) -> None:
        super().__init__(folder, placement)
        with reading_model(folder):
            # A marker that is typed in a phrase is just text.
            self._tokenizer = AutoTokenizer.from_pretrained(folder, split_special_tokens=True)

    @property
    def dtype(self) -> torch.dtype:
        return float_dtype(self._placement.number_format(takes_integers=False))

    def boxes(self, pixels: np.ndarray) -> dict[str, np.ndarray]:
        """For each of 576 boxes, its edges as fractions, its vector and its offset.

        `pixels` is 8-bit RGB, 768 a side.
        """

        def compute(model: Any, device: str) -> np.ndarray:
            batch = torch.from_numpy((pixels.astype(np.float32) / 255 - _MEAN) / _SPREAD)
            grid = model.image_embedder(batch.permute(2, 0, 1)[None].to(device, self.dtype))[0]
            cells, head = grid.flatten(1, 2), model.class_head
            middle, extent = model.box_predictor(cells, grid).float().split(2, dim=-1)
            scale = head.elu(head.logit_scale(cells).float()) + 1
            vectors = torch.nn.functional.normalize(head.dense0(cells).float(), dim=-1) * scale
            columns = middle - extent / 2, middle + extent / 2, head.logit_shift(cells) * scale
            return torch.cat([*columns, vectors], dim=-1)[0].cpu().numpy()

        edges, offsets, vectors = np.split(self._run(compute), [4, 5], axis=1)
        return {"edges": edges.clip(0, 1), "offsets": offsets[:, 0], "vectors": vectors}

    def phrases(self, texts: Sequence[str]) -> np.ndarray:
        """A unit vector for each. Those of one length run together, so none is padded."""
        rows = self._tokenizer(list(texts), truncation=True, max_length=_MOST_TOKENS).input_ids
        lengths = np.array([len(row) for row in rows])

        def compute(model: Any, device: str) -> np.ndarray:
            vectors = np.zeros((len(rows), self._config.projection_dim), np.float32)
            for length in np.unique(lengths):
                tokens = torch.tensor([row for row in rows if len(row) == length], device=device)
                read = model.owlvit.text_model(input_ids=tokens).pooler_output
                vectors[lengths == length] = model.owlvit.text_projection(read).float().cpu()
            return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))

        return self._run(compute)
