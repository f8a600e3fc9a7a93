"""What a calibration is made of, and the cases that labelled sets give."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from forensics_app.analysis.distance import Pair
from forensics_app.analysis.pictures.canvas import canvas_of
from forensics_app.analysis.pictures.crops import framed, part_at
from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.analysis.texts.probes import SENTENCES
from forensics_app.analysis.texts.selection import GAP
from forensics_app.ccdae import geometry
from forensics_app.records.errors import ForensicsError
from forensics_app.records.work import Picture, Text, Work, picture_work, text_work
from forensics_app.validation.containment import edits
from forensics_app.validation.containment.collection import Collection, load_picture
from forensics_app.validation.containment.derived import is_tuned_on
from forensics_app.validation.datasets import numbers, read_table, seeded_order
from forensics_app.validation.texts.library import Library, edited

_SIDE = 512
_LEAST_AREA = 0.02  # of a photograph; the product describes no smaller thing
_FALSE_CLAIMS = 3
_CORNERS = ("x0", "y0", "x1", "y1")


@dataclass(frozen=True)
class Claims:
    """Phrases about one part of a work."""

    view: Work
    true: tuple[str, ...]
    false: tuple[str, ...]


def with_article(noun: str) -> str:
    return (
        noun
        if noun.endswith("s") and noun != "bus"
        else f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
    )


def with_copy(picture: Image.Image, rng: np.random.Generator) -> tuple[Picture, Picture]:
    """The copy is as a located part would be: a little off in its edges, and disguised."""
    picture = ImageOps.contain(picture, (_SIDE, _SIDE))
    low, high = rng.uniform(0, 0.05, (2, 2)) * picture.size
    copy = picture.crop((*low.astype(int), *(picture.size - high).astype(int)))
    if rng.random() < 0.5:
        copy = edits.recoloured(copy, rng)[0]
    return picture_work(picture), picture_work(edits.recompressed(copy, rng))


def probe(sentences: Sequence[str]) -> Text:
    """As the curves of texts are given their sentences."""
    return text_work(GAP.join(sentences).lower())


def object_claims(folder: Path, tuning: bool) -> Iterator[Claims]:
    """A crop of one thing in each photograph. False claims name things that the photograph lacks,
    and most often those that go with its own in others, since that is how a model errs."""
    rows = read_table(folder / "boxes.tsv", ("image", "label", *_CORNERS))
    classes = read_table(folder / "classes.tsv", ("label", "kind"))
    things = sorted(row["label"] for row in classes if row["kind"] == "thing")
    corners = np.array([numbers(rows, column) for column in _CORNERS]).T
    labels, large = defaultdict[str, set[str]](set), defaultdict(list)
    for row, box in zip(rows, corners, strict=True):
        labels[row["image"]].add(row["label"])
        if row["label"] in things and np.prod(box[2:] - box[:2]) >= _LEAST_AREA:
            large[row["image"]].append((row["label"], box))
    names = [name for name in large if is_tuned_on(Path(name).name) == tuning]
    for number, name in enumerate(seeded_order(names, 0)):
        rng = np.random.default_rng([tuning, number])
        label, box = edits.pick(rng, large[name])
        if not (absent := [thing for thing in things if thing not in labels[name]]):
            continue
        beside = np.array([sum({label, t} <= one for one in labels.values()) for t in absent]) + 0.1
        count = min(_FALSE_CLAIMS, len(absent))
        false = rng.choice(absent, count, replace=False, p=beside / beside.sum()).tolist()
        canvas = canvas_of(picture_work(load_picture(folder / name)))
        crop = part_at(canvas, framed(geometry.rectangle(*box) * canvas.size, canvas.frame)).view
        yield Claims(crop, (with_article(label),), tuple(map(with_article, false)))


def picture_copies(collection: Collection, tuning: bool) -> Iterator[Pair]:
    """No two of them are related."""
    pictures = collection.tuning if tuning else collection.measured
    for number, one in enumerate(seeded_order(list({p.family: p for p in pictures}.values()), 0)):
        yield with_copy(load_picture(one.path), np.random.default_rng([tuning, number]))


def passage_copies(library: Library, tuning: bool) -> Iterator[Pair]:
    """Sentences from across a work, and the same with a tenth of the words changed."""
    works = [(by, name) for by in ("lamb", "shakespeare") for name in library.part(by, tuning)]
    for number, work in enumerate(cycle(works)):
        rng, text = np.random.default_rng([tuning, number]), library.text(*work)
        chosen = [text.sentences[n] for n in _spread(text, rng)]
        own = [text.passage(*sentence).text for sentence in chosen]
        yield probe(own), probe([edited(text, *sentence, rng)[0] for sentence in chosen])


def _spread(text: PreparedText, rng: np.random.Generator) -> list[int]:
    fit = [n for n, (first, end) in enumerate(text.sentences) if 8 <= end - first <= 40]
    if len(fit) < SENTENCES:
        raise ForensicsError(f"{text.work.name} is too short to calibrate on; give whole works.")
    return [int(rng.choice(stretch)) for stretch in np.array_split(fit, SENTENCES)]
