"""Where two pictures are looked at, and what is measured there. No description model runs."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from forensics_app.analysis.pictures import measures
from forensics_app.analysis.pictures.crops import cut
from forensics_app.analysis.pictures.locate import Location
from forensics_app.analysis.pictures.spots import find_spots, scenes_of
from forensics_app.analysis.pictures.windows import _window_scores
from forensics_app.ccdae.geometry import rectangle, unit
from forensics_app.records.errors import ForensicsError
from forensics_app.records.regions import Box, Marks, WorkMarks
from tests.analysis.pictures.scenes import bounds, canvas, pasted, reproduced, scene
from tests.analysis.pictures.scripted import scripted

SOURCE = scene(1)
EDITED = SOURCE.copy()
ImageDraw.Draw(EDITED).ellipse((300, 40, 360, 100), fill="magenta")
PAGE = pasted(scene(2, (600, 500), 120), ImageOps.mirror(EDITED).resize((300, 225)), (240, 50))


def spots_of(location, toolkit, marks=None):
    return find_spots(
        location, marks or Marks(), scenes_of(location, toolkit and scripted(toolkit, nouns=()))
    )


def difference(spot):
    a, b = (np.asarray(view.picture.resize((16, 16)), float) for view in spot.parts.views)
    return np.abs(a - b).mean()


@pytest.fixture(scope="module")
def location():
    return reproduced(SOURCE, PAGE)


@pytest.mark.model
def test_a_copy_is_cut_into_corresponding_crops_a_change_and_the_rest(location, toolkit):
    spots = spots_of(location, toolkit)
    (change,) = (spot for spot in spots if spot.changed)
    left, top, right, bottom = bounds(change.parts.a.place.outline)
    assert left < 330 / 400 < right and top < 70 / 300 < bottom
    assert measures.Look(location.b, change.boxes[1]).share("purple") > 0.5
    assert max(difference(spot) for spot in spots if spot.part and not spot.changed) < 20
    assert {spot.side for spot in spots if not spot.part} == {1}
    assert np.sum([spot.weights for spot in spots], axis=0) == pytest.approx((1, 1), abs=0.05)
    for spot in spots:
        assert cut(location.b, spot.parts.b.place).digest == spot.parts.b.view.digest
    mirrored = spots_of(location.swapped(), toolkit)
    assert [one.parts.b.place for one in mirrored] == [one.parts.a.place for one in spots]


@pytest.mark.model
def test_the_analysts_box_is_carried_through_the_map(location, toolkit):
    marks = Marks(WorkMarks(elements=(Box(0, 0.5, 0.4, 1, "the corner"),)))
    drawn = spots_of(location, toolkit, marks)[0]
    assert (drawn.name, drawn.origin) == ("the corner", "analyst")
    assert bounds(drawn.parts.b.place.outline) == pytest.approx((0.7, 0.325, 0.9, 0.55), abs=0.01)
    with pytest.raises(ForensicsError, match="lies outside"):
        spots_of(location, toolkit, Marks(WorkMarks(elements=(Box(2, 2, 3, 3),))))


@pytest.mark.model
def test_without_a_map_the_closest_window_finds_a_crop(toolkit):
    whole, crop = scenes_of(
        Location(canvas(SOURCE), canvas(SOURCE.crop((160, 90, 400, 300)))), toolkit
    )
    _, corners = crop.closest(np.array([0, 0, 1.0, 1.0]), whole)
    assert bounds(corners) == pytest.approx((160, 90, 400, 300), abs=25)


def test_a_blank_picture_has_no_spots():
    blank = Location(canvas(SOURCE), canvas(Image.new("RGB", (99, 99))))
    assert spots_of(blank, None) == []


def test_the_best_window_is_the_one_that_plain_sliding_finds():
    grid = unit(np.random.default_rng(0).normal(size=(12, 12, 64))).astype(np.float32)
    template = grid[4:10, 1:7][:, ::-1] / 36
    upright, mirrored = _window_scores(template, grid, np.array([0.5, 0.5]))
    plain = [
        [(grid[y : y + 6, x : x + 6] * template[:, ::-1]).sum() for x in range(7)] for y in range(7)
    ]
    assert mirrored.argmax() == np.ravel_multi_index((8, 2), mirrored.shape)
    assert np.corrcoef(mirrored[::2, ::2].ravel(), np.ravel(plain))[0, 1] > 0.9
    assert upright.max() < mirrored.max() / 2


@pytest.mark.parametrize(
    "name", ["red", "orange", "yellow", "green", "blue", "purple", "white", "gray", "black"]
)
def test_a_colour_gets_its_name_and_the_ground_is_left_out(name):
    picture = Image.new("RGB", (64, 64), "saddlebrown")
    ImageDraw.Draw(picture).ellipse((16, 16, 48, 48), fill={"orange": "darkorange"}.get(name, name))
    look = measures.Look(canvas(picture), np.array([12, 12, 52, 52]) / 64)
    assert look.share(name) > 0.75
    assert look.bears_out(f"a {name} ball on a brown floor")
    assert not look.bears_out("a teal ball" if name not in ("green", "blue") else "a white ball")


@pytest.mark.parametrize(
    ("box", "words"),
    [
        ((0, 0, 0.3, 0.3), "at the top left"),
        ((0.7, 0, 1, 1), "on the right"),
        ((0.3, 0.3, 0.7, 0.7), "in the center"),
        ((0, 0, 1, 1), ""),
        ((0.2, 0.3, 0.55, 0.5), ""),
    ],
)
def test_a_place_is_named_only_where_it_is_clear(box, words):
    assert measures.place_words(np.array(box)) == words


def test_relations_shifts_and_sizes():
    one, beside, aslant = (rectangle(x, y, x + 9, y + 9) for x, y in ((0, 0), (14, 2), (20, 20)))
    assert measures.relation_words(one, beside) == "to the left of"
    assert measures.relation_words(one, aslant) == ""
    assert measures.move_words(beside, one) == ("place", ("further right", "further left"))
    assert measures.move_words(one, one + 1) is None
    assert measures.move_words(one * 2 - 4.5, one)[1] == ("of a larger size", "of a smaller size")
    assert measures.move_words(one, one * (1.2, 0.8))[1][1] == "with a wider outline"
    assert measures.exclude("on the left", "at the top right")
    assert not measures.exclude("on the left", "at the top left")
    assert not measures.exclude("on the left", "")
    assert measures.without_colours("a black and white cat on an orange") == "a cat on an orange"
