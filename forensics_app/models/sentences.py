"""Sentence embeddings, which propose paraphrases and events."""

from collections.abc import Sequence

import numpy as np
import torch
from tokenizers import Tokenizer
from transformers import AutoModel

from forensics_app.models.hub import model_folder
from forensics_app.records.alignment import SENTENCE_MODEL

_WINDOW = 256  # tokens: the length that the model was trained on
_BATCH_TOKENS = {"cpu": 1024}
_DEVICE_BATCH_TOKENS = 32768


class SentenceEncoder:
    def __init__(self, device: str) -> None:
        folder = model_folder(SENTENCE_MODEL)
        self._device = device
        self._model = AutoModel.from_pretrained(folder, dtype=torch.float32).to(device).eval()
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a work is just text
        self._open, self._close = map(self._tokenizer.token_to_id, ("[CLS]", "[SEP]"))

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """One unit vector for each text: the mean over its tokens.

        A text longer than the model's window is read in several, so none is cut short.
        """
        step = _WINDOW - 2
        windows = []
        for owner, text in enumerate(texts):
            tokens = self._tokenizer.encode(text, add_special_tokens=False).ids
            for start in range(0, max(len(tokens), 1), step):
                windows.append((owner, [self._open, *tokens[start : start + step], self._close]))
        windows.sort(key=lambda window: -len(window[1]))  # like lengths need little padding

        sums = np.zeros((len(texts), self._model.config.hidden_size), np.float32)
        budget = _BATCH_TOKENS.get(self._device, _DEVICE_BATCH_TOKENS)
        done = 0
        while done < len(windows):
            owners, rows = zip(*windows[done : done + budget // len(windows[done][1])], strict=True)
            np.add.at(sums, list(owners), self._token_sums(rows))
            done += len(rows)
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)

    def _token_sums(self, rows: Sequence[list[int]]) -> np.ndarray:
        width = len(rows[0])
        tokens = torch.tensor([row + [0] * (width - len(row)) for row in rows], device=self._device)
        lengths = torch.tensor([len(row) for row in rows], device=self._device)
        mask = torch.arange(width, device=self._device) < lengths[:, None]
        with torch.inference_mode():
            states = self._model(input_ids=tokens, attention_mask=mask.long()).last_hidden_state
            return (states * mask[..., None]).sum(dim=1).cpu().numpy()
