"""What counts as holding a copy of a work, and what is only a source of a part of it."""

import io

import pytest
from PIL import Image, ImageOps

from forensics_app.analysis.context.admission import copy_finder
from forensics_app.records.work import picture_work, text_work
from tests.analysis.pictures.scenes import pasted, scene
from tests.portfolios import tale, yarn

TEMPLATE = yarn(1, 8)
STORY = f"{TEMPLATE} {yarn(2, 4)}"
EDITED = " ".join("thing" if n % 10 == 5 else word for n, word in enumerate(STORY.split()))


@pytest.mark.parametrize(
    ("offered", "place"),
    [
        (STORY.upper(), 0),
        (EDITED, 0),
        (f"{yarn(5, 40)} {STORY} {yarn(6, 40)}", 0),
        (f"Their slogan was: every kettle sings! {yarn(7)}", 1),
        (TEMPLATE, None),
        (f"{yarn(5, 40)} {yarn(2, 2)}", None),
        ("", None),
    ],
    ids=["capitals", "edited", "anthology", "slogan", "template", "quoted source", "empty"],
)
def test_a_text_is_a_copy_by_how_much_of_the_work_it_holds(offered, place):
    copied = copy_finder([text_work(STORY), text_work("Every kettle sings.")], None)
    assert copied(text_work(offered)) == place


def test_texts_in_one_formula_are_no_copies():
    assert copy_finder([text_work(tale(1))], None)(text_work(tale(2, 40))) is None


@pytest.mark.model
def test_a_picture_is_a_copy_by_how_much_of_the_work_it_holds(toolkit):
    own, file = scene(1), io.BytesIO()
    ImageOps.mirror(own).crop((30, 20, 380, 280)).save(file, "JPEG", quality=60)
    page = pasted(scene(9, (800, 600)), own.resize((280, 210)), (60, 300))
    copied = copy_finder([picture_work(scene(2)), picture_work(own)], toolkit)
    offered = Image.open(file), page, own.crop((0, 0, 180, 150)), scene(3)
    assert [copied(picture_work(picture)) for picture in offered] == [1, 1, None, None]
