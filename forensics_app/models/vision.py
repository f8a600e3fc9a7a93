"""How each family of models takes a picture. Pillow does all resizing, so that the pixels do not
depend on what else is installed, and no family crops: a model always sees the whole work."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from PIL import Image, ImageOps

from forensics_app.models.cache import ResultCache, cache_key
from forensics_app.models.siglip import SiglipTower
from forensics_app.records.work import Picture


class Vision(ABC):
    placeholder = "<image>"  # what the chat template writes for a picture
    mean: Sequence[float] = (0.5, 0.5, 0.5)
    spread: Sequence[float] = (0.5, 0.5, 0.5)

    def __init__(self, config: Any, preprocessing: dict[str, Any]) -> None:
        self.config = config.vision_config
        self.token_id: int = config.image_token_id
        self.mean = preprocessing.get("image_mean", self.mean)
        self.spread = preprocessing.get("image_std", self.spread)

    @abstractmethod
    def block(self, picture: Image.Image) -> str:
        """The special tokens that replace the placeholder."""

    @abstractmethod
    def resized(self, picture: Image.Image) -> Image.Image:
        """The picture as the model sees it."""

    def inputs(self, model: Any, picture: Image.Image, tokens: torch.Tensor) -> dict[str, Any]:
        """The arguments that give the picture to the model's own forward pass."""
        return {"pixel_values": self.pixels(model, [picture])}

    def features(self, model: Any, pictures: Sequence[Image.Image]) -> torch.Tensor:
        """The embeddings of each picture's tokens: pictures × tokens × width."""
        pixels = self.pixels(model, pictures)
        return torch.stack(list(model.model.get_image_features(pixels).pooler_output))

    def pixels(self, model: Any, pictures: Sequence[Image.Image]) -> torch.Tensor:
        with ThreadPoolExecutor() as pool:  # Pillow lets go of the interpreter while it resizes
            arrays = list(pool.map(lambda picture: np.asarray(self.resized(picture)), pictures))
        pixels = torch.from_numpy(np.stack(arrays)).to(model.device) / 255
        scaled = (pixels - pixels.new_tensor(self.mean)) / pixels.new_tensor(self.spread)
        return scaled.permute(0, 3, 1, 2).to(model.dtype)


class SmolVision(Vision):
    """SmolVLM and Idefics3, with image splitting off: the picture is stretched to one square."""

    def __init__(self, config: Any, preprocessing: dict[str, Any]) -> None:
        super().__init__(config, preprocessing)
        side = self.config.image_size // self.config.patch_size // config.scale_factor
        self._tokens = side**2

    def block(self, picture: Image.Image) -> str:
        edge = "<fake_token_around_image>"
        return f"{edge}<global-img>{self.placeholder * self._tokens}{edge}"

    def resized(self, picture: Image.Image) -> Image.Image:
        return picture.resize((self.config.image_size,) * 2, Image.Resampling.LANCZOS)

    def inputs(self, model: Any, picture: Image.Image, tokens: torch.Tensor) -> dict[str, Any]:
        return {"pixel_values": self.pixels(model, [picture])[None]}

    def features(self, model: Any, pictures: Sequence[Image.Image]) -> torch.Tensor:
        patches = model.model.vision_model(pixel_values=self.pixels(model, pictures))
        return model.model.connector(patches.last_hidden_state)


class LlavaVision(Vision):
    """LLaVA-1.5 was trained on pictures padded to a square with the mean colour."""

    mean = (0.48145466, 0.4578275, 0.40821073)
    spread = (0.26862954, 0.26130258, 0.27577711)

    def block(self, picture: Image.Image) -> str:
        return self.placeholder * (self.config.image_size // self.config.patch_size) ** 2

    def resized(self, picture: Image.Image) -> Image.Image:
        side = self.config.image_size
        width, height = (max(1, round(side * n / max(picture.size))) for n in picture.size)
        fitted = picture.resize((width, height), Image.Resampling.BICUBIC)
        return ImageOps.pad(fitted, (side, side), color=tuple(int(255 * n) for n in self.mean))


class QwenVision(Vision):
    """Qwen3-VL keeps the picture's shape, and takes it as a list of patches."""

    placeholder = "<|image_pad|>"
    _CELLS = 256  # about as many tokens as a picture gets

    def block(self, picture: Image.Image) -> str:
        return self.placeholder * math.prod(self._cells(picture))

    def resized(self, picture: Image.Image) -> Image.Image:
        cell = self.config.patch_size * self.config.spatial_merge_size
        across, down = self._cells(picture)
        return picture.resize((across * cell, down * cell), Image.Resampling.BICUBIC)

    def inputs(self, model: Any, picture: Image.Image, tokens: torch.Tensor) -> dict[str, Any]:
        patch, merge = self.config.patch_size, self.config.spatial_merge_size
        across, down = self._cells(picture)
        frames = self.pixels(model, [picture]).expand(self.config.temporal_patch_size, -1, -1, -1)
        cut = frames.reshape(len(frames), 3, down, merge, patch, across, merge, patch)
        return {
            "pixel_values": cut.permute(2, 5, 3, 6, 1, 0, 4, 7).flatten(4).flatten(0, 3),
            "image_grid_thw": tokens.new_tensor([[1, down * merge, across * merge]]),
            "mm_token_type_ids": (tokens == self.token_id).int(),
        }

    def _cells(self, picture: Image.Image) -> tuple[int, int]:
        shape = math.sqrt(picture.width / picture.height)
        across, down = (math.sqrt(self._CELLS) * n for n in (shape, 1 / shape))
        return min(max(round(across), 1), self._CELLS), min(max(round(down), 1), self._CELLS)


FAMILIES: dict[str, type[Vision]] = {
    "idefics3": SmolVision,
    "smolvlm": SmolVision,
    "llava": LlavaVision,
    "qwen3_vl": QwenVision,
}


class PictureFeatures:
    """The vision tower's output for each picture, computed once."""

    def __init__(
        self,
        model: Any,
        vision: Vision,
        tower: SiglipTower | None,
        cache: ResultCache,
        identity: str,
    ) -> None:
        """Without a `tower`, the model's own runs."""
        self.token_id = vision.token_id
        self._model = model
        self._vision = vision
        self._tower = tower
        self._cache = cache
        self._identity = identity

    def of(self, works: Sequence[Picture]) -> torch.Tensor:
        """Works × tokens × width, in float32. Those that are new are computed in one batch."""
        keys = [cache_key("features", self._identity, work.digest) for work in works]
        found = {key: kept["features"] for key in keys if (kept := self._cache.get(key))}
        new = {key: work.picture for key, work in zip(keys, works, strict=True) if key not in found}
        if new:
            for key, features in zip(new, self._computed(list(new.values())), strict=True):
                found[key] = features
                self._cache.put(key, {"features": features})
        return torch.from_numpy(np.stack([found[key] for key in keys])).to(self._model.device)

    def _computed(self, pictures: Sequence[Image.Image]) -> np.ndarray:
        if self._tower is None:
            features = self._vision.features(self._model, pictures)
        else:
            features = self._tower(self._vision.pixels(self._model, pictures))
        return np.asarray(features.float().cpu())
