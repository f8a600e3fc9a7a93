"""The vision tower's output for each picture, computed once."""

from collections.abc import Sequence
from typing import Any

import torch

from forensics_app.models.cache import ResultCache, cache_key
from forensics_app.models.vision import Vision
from forensics_app.records.work import Work


class PictureFeatures:
    def __init__(self, model: Any, vision: Vision, cache: ResultCache, identity: str) -> None:
        self.token_id = vision.token_id
        self._model = model
        self._vision = vision
        self._cache = cache
        self._identity = identity

    def of(self, works: Sequence[Work]) -> torch.Tensor:
        """Works × tokens × width."""
        if self._model.device.type == "cpu":
            return torch.stack([self._stored(work) for work in works])
        # A GPU computes them faster than a disk could store them.
        return self._vision.features(self._model, [work.picture for work in works if work.picture])

    def _stored(self, work: Work) -> torch.Tensor:
        assert work.picture is not None
        key = cache_key("features", self._identity, work.digest)
        if (stored := self._cache.get(key)) is not None:
            return torch.from_numpy(stored["features"]).to(self._model.dtype)
        features = self._vision.features(self._model, [work.picture])[0]
        self._cache.put(key, {"features": features.float().numpy()})
        return features
