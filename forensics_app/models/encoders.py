"""The small models that turn patches of pictures, and sentences, into vectors."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from transformers import AutoModel

from forensics_app.models.device import Placement, is_out_of_memory
from forensics_app.models.loading import load_weights, reading_model

_MEAN = np.array([0.485, 0.456, 0.406], np.float32)
_SPREAD = np.array([0.229, 0.224, 0.225], np.float32)
_CPU_BATCH_TOKENS, _GPU_BATCH_TOKENS = 1024, 32768


class Encoder:
    """A small model, which follows its placement from the GPU to the CPU."""

    architecture: Any = AutoModel

    def __init__(self, folder: Path, placement: Placement) -> None:
        self._folder, self._placement = folder, placement
        self._loaded: dict[str, Any] = {}
        self._config = placement.run(self._model).config

    @property
    def dtype(self) -> torch.dtype:
        return torch.float32

    def _model(self) -> Any:
        if (device := self._placement.device) not in self._loaded:
            self._loaded.clear()
            with reading_model(self._folder):
                model = load_weights(self.architecture, self._folder, self.dtype)
            self._loaded[device] = model.to(device)
        return self._loaded[device]

    def _run(self, compute: Callable[[Any, str], np.ndarray]) -> np.ndarray:
        def run() -> np.ndarray:
            model = self._model()
            with torch.inference_mode():
                return compute(model, self._placement.device)

        return self._placement.run(run)


class PatchEncoder(Encoder):
    """What each small square of a picture shows, as DINOv2 sees it."""

    def encode(self, pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Unit vectors for the whole picture, and for its patches as rows × columns × features.

        `pixels` is 8-bit RGB, and a whole number of 14-pixel patches each way.
        """

        def compute(model: Any, device: str) -> np.ndarray:
            batch = torch.from_numpy((pixels.astype(np.float32) / 255 - _MEAN) / _SPREAD)
            states = model(pixel_values=batch.permute(2, 0, 1)[None].to(device)).last_hidden_state
            return torch.nn.functional.normalize(states[0], dim=-1).cpu().numpy()

        found, side = self._run(compute), self._config.patch_size
        return found[0], found[1:].reshape(pixels.shape[0] // side, pixels.shape[1] // side, -1)


class SentenceEncoder(Encoder):
    """Sentence embeddings, which propose paraphrases, translations and events."""

    def __init__(self, folder: Path, placement: Placement, window: int = 256) -> None:
        """`window` is the length, in tokens, that the model was trained on."""
        super().__init__(folder, placement)
        self._window = window
        with reading_model(folder):
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a work is just text
        self._open, self._close = self._tokenizer.encode("").ids

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """One unit vector for each text: the mean over its tokens.

        A text longer than the model's window is read in several, so none is cut short.
        """
        step = self._window - 2
        windows = []
        for owner, text in enumerate(texts):
            tokens = self._tokenizer.encode(text, add_special_tokens=False).ids
            for start in range(0, max(len(tokens), 1), step):
                windows.append((owner, [self._open, *tokens[start : start + step], self._close]))
        windows.sort(key=lambda window: -len(window[1]))  # like lengths need little padding

        def compute(model: Any, device: str) -> np.ndarray:
            sums = np.zeros((len(texts), self._config.hidden_size), np.float32)
            done, budget = 0, _CPU_BATCH_TOKENS if device == "cpu" else _GPU_BATCH_TOKENS
            while done < len(windows):
                count = max(1, budget // len(windows[done][1]))
                owners, rows = zip(*windows[done : done + count], strict=True)
                try:
                    np.add.at(sums, list(owners), _token_sums(model, rows, device))
                    done += len(rows)
                except Exception as fault:
                    if len(rows) == 1 or not is_out_of_memory(fault):
                        raise
                    budget = len(rows) * len(rows[0]) // 2
            return sums / np.linalg.norm(sums, axis=1, keepdims=True)

        return self._run(compute)


def _token_sums(model: Any, rows: Sequence[list[int]], device: str) -> np.ndarray:
    width = len(rows[0])
    tokens = torch.tensor([row + [0] * (width - len(row)) for row in rows], device=device)
    lengths = torch.tensor([len(row) for row in rows], device=device)
    mask = torch.arange(width, device=device) < lengths[:, None]
    states = model(input_ids=tokens, attention_mask=mask.long()).last_hidden_state
    return (states * mask[..., None]).sum(dim=1).cpu().numpy()
