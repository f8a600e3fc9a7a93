"""Maps on which many DINOv2 patches of two pictures agree."""

from dataclasses import dataclass

import cv2
import numpy as np

from forensics_app.analysis.method import BARS
from forensics_app.ccdae import geometry
from forensics_app.ccdae.geometry import resized

_TOLERANCE = 1.0  # patches
_TRIALS = 1500
_MOST_ZOOM = 1.9  # patches tell little across a greater change of scale
_MOST_STRETCH = 1.5
_MOST_TILT = 20.0


@dataclass(frozen=True, eq=False)
class PatchMatches:
    """Patches that are each other's nearest. Places are patch centres, counted in patches."""

    a: np.ndarray
    b: np.ndarray

    def agreeing(self, mapping: np.ndarray, tolerance: float = _TOLERANCE) -> np.ndarray:
        misses = np.linalg.norm(geometry.transform(mapping, self.a) - self.b, axis=1)
        return np.asarray(misses < tolerance)

    def refined(self, mapping: np.ndarray) -> np.ndarray:
        """The affine map that best fits the matches near `mapping`, unless it is distorted."""
        for _ in range(3):
            kept = self.agreeing(mapping)
            if kept.sum() < 6:
                break
            fitted = geometry.fit_affine(self.a[kept], self.b[kept])
            pose = geometry.pose_of(fitted, np.zeros(2))
            if pose.stretch > _MOST_STRETCH or abs(pose.turn) > _MOST_TILT or pose.scale < 0.3:
                break
            mapping = fitted
        return mapping

    def best_map(self) -> np.ndarray | None:
        """The upright map, plain or mirrored, that most matches follow. Equal input, equal map."""
        if len(self.a) < 6:
            return None
        i, j = np.random.default_rng(0).integers(len(self.a), size=(2, _TRIALS))
        with np.errstate(divide="ignore", invalid="ignore"):
            zoom = (self.b[i] - self.b[j]) / (self.a[i] - self.a[j])
            logs = np.log(np.c_[np.abs(zoom[:, 0]), zoom[:, 1]])
            sound = (np.abs(logs).max(axis=1) < np.log(_MOST_ZOOM)) & (
                np.ptp(logs, axis=1) < np.log(_MOST_STRETCH)
            )
        if not sound.any():
            return None
        zoom, shift = zoom[sound], self.b[i[sound]] - zoom[sound] * self.a[i[sound]]
        misses = self.a * zoom[:, None] + shift[:, None] - self.b
        best = ((misses * misses).sum(axis=2) < _TOLERANCE**2).sum(axis=1).argmax()
        return self.refined(geometry.scaling(*zoom[best], *shift[best]))


def match_patches(
    grid_a: np.ndarray, grid_b: np.ndarray, usable_a: np.ndarray, usable_b: np.ndarray
) -> PatchMatches:
    """`usable_a` and `usable_b` are masks on the grids."""
    places_a, places_b = (np.argwhere(usable)[:, ::-1] + 0.5 for usable in (usable_a, usable_b))
    if not (len(places_a) and len(places_b)):
        return PatchMatches(places_a[:0], places_b[:0])
    likeness = grid_a[usable_a] @ grid_b[usable_b].T
    rows, nearest = np.arange(len(places_a)), likeness.argmax(axis=1)
    mutual = cv2.transpose(likeness).argmax(axis=1)[nearest] == rows
    kept = mutual & (likeness[rows, nearest] > BARS.patches.least_likeness)
    return PatchMatches(places_a[kept], places_b[nearest[kept]])


def on_grid(mask: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """The patches that a mask of any size covers by half or more."""
    return resized(mask.astype(np.float32), (grid.shape[1], grid.shape[0])) >= 0.5
