"""What each small square of a picture shows, as DINOv2 sees it."""

import numpy as np
import torch
from transformers import AutoModel
from transformers.utils import logging

from forensics_app.models.device import memory_faults_explained
from forensics_app.models.hub import PATCH_MODEL, model_folder

_MEAN = np.array([0.485, 0.456, 0.406], np.float32)
_SPREAD = np.array([0.229, 0.224, 0.225], np.float32)


class PatchEncoder:
    def __init__(self, device: str) -> None:
        self._device = device
        folder = model_folder(PATCH_MODEL)
        logging.disable_progress_bar()
        with memory_faults_explained(device):
            self._model = AutoModel.from_pretrained(folder, dtype=torch.float32).to(device).eval()

    def encode(self, pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Unit vectors for the whole picture, and for its patches as rows × columns × features.

        `pixels` is 8-bit RGB, and a whole number of 14-pixel patches each way.
        """
        side = self._model.config.patch_size
        batch = torch.from_numpy((pixels.astype(np.float32) / 255 - _MEAN) / _SPREAD)
        with memory_faults_explained(self._device), torch.inference_mode():
            states = self._model(pixel_values=batch.permute(2, 0, 1)[None].to(self._device))
            vectors = torch.nn.functional.normalize(states.last_hidden_state[0], dim=-1)
        found = vectors.cpu().numpy()
        return found[0], found[1:].reshape(pixels.shape[0] // side, pixels.shape[1] // side, -1)
