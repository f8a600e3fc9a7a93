"""A folder of pictures, with what is known of them, split into a tuning and a measured part."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.sparse.csgraph import connected_components

from forensics_app.intake.folders import walk
from forensics_app.intake.read import read_work
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.validation.datasets import read_table

_LONGEST_SIDE = 1024
_TUNING_SHARE = 0.4
_SPLIT_SEED = 0  # not the run's seed: no run may measure on the works that set the thresholds
_SAME_THUMBNAIL = 0.9


@dataclass(frozen=True)
class Picture:
    path: Path
    artist: str  # empty where unknown
    family: int  # the same for pictures that are, or may be, related


@dataclass(frozen=True)
class Collection:
    tuning: list[Picture]
    measured: list[Picture]  # holds every picture of a labelled pair
    labelled: list[tuple[Path, Path, str]]  # two pictures and their relation
    passed_over: int  # files that are not readable pictures


@lru_cache(maxsize=32)
def load_picture(path: Path) -> Image.Image:
    picture = read_work(path).picture
    if picture is None:
        raise ForensicsError(f"{path} is not a picture; name pictures only.")
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return picture


def optional_table(path: Path, *columns: str) -> list[tuple[str, ...]]:
    """The named columns of a TSV file; nothing where there is no such file."""
    rows = read_table(path, columns) if path.is_file() else []
    return [tuple(row[column] for column in columns) for row in rows]


def read_collection(folder: Path, progress: Progress = silent) -> Collection:
    """`works.tsv` (image, artist, title) and `pairs.tsv` (first, second, relation) are optional."""
    files = sorted((p for p in walk([folder]) if p.suffix != ".tsv"), key=Path.as_posix)
    thumbnails = {}
    for done, path in enumerate(files):
        progress(Step("Reading pictures", done, len(files)))
        try:
            thumbnails[path] = _thumbnail(load_picture(path))
        except ForensicsError:
            continue
    paths = list(thumbnails)
    if not paths:
        raise ForensicsError(f"{folder} holds no readable pictures; give a folder of pictures.")
    works = {
        folder / image: (artist, title)
        for image, artist, title in optional_table(folder / "works.tsv", "image", "artist", "title")
    }
    labelled = [
        (folder / first, folder / second, relation)
        for first, second, relation in optional_table(
            folder / "pairs.tsv", "first", "second", "relation"
        )
    ]
    for path in (path for pair in labelled for path in pair[:2] if path not in thumbnails):
        raise ForensicsError(f"{path} is in pairs.tsv but cannot be read; mend or remove its row.")

    looks = np.array(list(thumbnails.values()))
    related = looks @ looks.T > _SAME_THUMBNAIL
    names = np.array(["\t".join(works.get(path, ("", str(path)))) for path in paths])
    related |= (names[:, None] == names) & ~np.char.endswith(names, "\t")
    for first, second, _ in labelled:
        related[paths.index(first), paths.index(second)] = True
    count, families = connected_components(related, directed=False)

    tuned = np.random.default_rng(_SPLIT_SEED).random(count) < _TUNING_SHARE
    tuned[[families[paths.index(first)] for first, _, _ in labelled]] = False
    pictures = [
        Picture(path, works.get(path, ("", ""))[0], int(family))
        for path, family in zip(paths, families, strict=True)
    ]
    return Collection(
        [picture for picture in pictures if tuned[picture.family]],
        [picture for picture in pictures if not tuned[picture.family]],
        labelled,
        len(files) - len(paths),
    )


def _thumbnail(picture: Image.Image) -> np.ndarray:
    """A unit vector of edges, which finds second copies of a work without using the locator."""
    grey = np.asarray(picture.convert("L").resize((17, 17), Image.Resampling.BOX), float)
    edges = np.r_[np.diff(grey, axis=0).ravel(), np.diff(grey, axis=1).ravel()]
    return np.asarray(edges / max(float(np.linalg.norm(edges)), 1e-9))
