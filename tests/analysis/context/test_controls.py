"""Ranks among controls. Distances come from a tiny model, so only their relations are tested."""

import hashlib
import io
import weakref
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from forensics_app.analysis.compare import compare
from forensics_app.analysis.context.controls import with_controls
from forensics_app.analysis.run import run_comparison
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import ForensicsError
from forensics_app.records.paths import shipped_folder
from forensics_app.records.progress import silent
from forensics_app.records.references import Excluded, Reference, References, ReferenceSet
from forensics_app.records.regions import Box, Marks, WorkMarks
from forensics_app.records.request import Request, Settings
from forensics_app.records.work import WorkRef, picture_work, text_work
from tests import builders
from tests.analysis.pictures.disguises import pattern, tile
from tests.analysis.pictures.scenes import pasted, scene

SMALL = Settings(samples=3, max_tokens=4)
DISTANCE = Request(SMALL, "distance")
A, B = builders.lighthouse(), builders.poster()


@pytest.fixture(scope="module")
def tiny(tiny_model):
    return Toolkit(str(tiny_model))


def blocks(seed):
    pixels = np.random.default_rng(seed).integers(0, 256, (6, 8, 3), np.uint8)
    return picture_work(Image.fromarray(pixels).resize((64, 48)), f"{seed}.png")


def resaved(work, name):
    file = io.BytesIO()
    work.picture.resize([side * 3 // 4 for side in work.picture.size]).save(file, "JPEG")
    return picture_work(Image.open(file), name)


def offered(works, **details):
    return ReferenceSet(tuple(map(Reference.of, works)), **details)


def ranked(toolkit, works, request=DISTANCE, pair=(A, B), **details):
    references = References(controls=offered(works, **details))
    return run_comparison(*pair, request, toolkit, references=references)


def test_each_control_takes_bs_place_against_the_marked_a(tiny, unsearched):
    request = replace(DISTANCE, marks=Marks(a=WorkMarks(masks=(Box(0, 0, 0.5, 0.5),))))
    works = [blocks(seed) for seed in range(19)]
    result = ranked(tiny, works, request, source="a folder", note="by lot")
    plain = {work.name: compare(A, work, request, tiny) for work in works}
    whole = {name: one.measurement.distance for name, one in plain.items()}
    plain = {name: one.matched_distance for name, one in plain.items()}
    controls = result.controls
    assert {one.ref.name: one.distance for one in controls.works} == pytest.approx(whole)
    assert [one.ref.name for one in controls.works] == sorted(plain, key=plain.get)
    assert controls.distance.beaten == sum(d > result.matched_distance for d in plain.values())
    assert controls.distance.rate is not None
    assert (controls.source, controls.note, result.warnings) == ("a folder", "by lot", ())
    listing = "".join(sorted(f"{work.sha256}\n" for work in works))
    assert controls.digest == hashlib.sha256(listing.encode()).hexdigest()
    assert ranked(tiny, works[::-1], request, source="a folder", note="by lot") == result

    fewer = ranked(tiny, works[1:], request).controls
    assert (fewer.distance.rate, fewer.distance.flagged) == (None, None)
    assert fewer.digest != controls.digest


def test_a_control_gets_the_same_search_as_b_and_is_ranked_by_it(tiny):
    source = picture_work(scene(1))
    page = picture_work(pasted(scene(2, (600, 500), 120), source.picture, (100, 50)))
    control = picture_work(scene(3), "other.png")
    result = ranked(tiny, [control], pair=(source, page))
    (found,) = result.controls.works
    assert (result.matched[0].paired, found.matched[0].paired) == ("aligned", "closest")
    assert found.matched == compare(source, control, DISTANCE, tiny).matched
    assert result.controls.distance.beaten == (result.matched_distance < found.matched_distance)


def test_what_is_no_further_independent_work_is_left_out_with_its_reason(tiny, unsearched):
    blank = picture_work(Image.new("RGB", (40, 40), "white"), "blank.png")
    works = [blocks(1), blocks(1), resaved(blocks(2), "2.jpg"), blocks(2), A, B, blank]
    unread = (Excluded("torn.jpg", "torn.jpg is cut short."),)
    controls = ranked(tiny, [*works, text_work("A poem.", "poem.txt")], unread=unread).controls
    reasons = " ".join(file.reason for file in controls.excluded)
    assert (controls.distance.total, len(controls.excluded)) == (2, 7)
    assert reasons.count("which counts once") == 2
    for words in ("work A itself", "work B itself", "is blank", "is a text", "is cut short"):
        assert words in reasons


def test_an_edited_text_counts_once_and_unrelated_long_texts_apart(tiny, unsearched):
    stream = np.random.default_rng(0)
    one, other = (" ".join(f"w{n}" for n in stream.integers(500, size=20_000)) for _ in "12")
    works = [text_work(one, "one"), text_work(f"A preface. {one}", "again"), text_work(other)]
    controls = ranked(tiny, works, pair=(builders.story(), builders.retelling())).controls
    assert len(controls.works) == 2
    assert [file.name for file in controls.excluded] in (["one"], ["again"])


def test_a_copy_of_a_is_a_control_only_if_it_is_earlier_or_admitted(tiny, unsearched):
    def rank(**facts):
        copy = replace(Reference.of(resaved(A, "scan.jpg")), **facts)
        references = References(controls=ReferenceSet((copy,)), claimant_date="2010")
        return run_comparison(A, B, DISTANCE, tiny, references=references)

    for result in (rank(), rank(date="2024")):
        assert result.controls.distance.total == 0
        assert [(one.name, one.near_copy) for one in result.controls.excluded] == [
            ("scan.jpg", True)
        ]
        assert "Left out of the controls" in result.warnings[0]
    earlier, admitted = rank(date="1990"), rank(admitted=True)
    assert ([one.admitted for one in earlier.controls.works], earlier.warnings) == ([False], ())
    assert [one.admitted for one in admitted.controls.works] == [True]
    assert "Admitted as a control" in admitted.warnings[0]


def test_a_chosen_part_of_b_draws_a_warning(tiny):
    request = replace(DISTANCE, marks=Marks(b=WorkMarks(region=Box(0, 0, 0.5, 0.5))))
    assert "may flatter the pair" in ranked(tiny, [blocks(1)], request).warnings[0]


def test_a_control_that_can_no_longer_be_read_ends_the_run(tiny):
    def gone():
        raise ForensicsError("It is unreachable.")

    controls = ReferenceSet((Reference(WorkRef.of(blocks(1)), gone),))
    with pytest.raises(ForensicsError, match="unreachable"):
        run_comparison(A, B, DISTANCE, tiny, references=References(controls=controls))


def test_few_pictures_are_in_memory_at_once(tiny, unsearched):
    loaded, alive = [], []

    def reference(seed):
        def load():
            alive.append(sum(picture() is not None for picture in loaded))
            loaded.append(weakref.ref((work := blocks(seed)).picture))
            return work

        return Reference(WorkRef.of(blocks(seed)), load)

    controls = ReferenceSet(tuple(map(reference, range(19))))
    run_comparison(A, B, DISTANCE, tiny, references=References(controls=controls))
    assert (len(alive), max(alive) <= 8) == (19, True)


def match_rank(pair, match, works, toolkit):
    result = builders.comparison(*pair, only="containment", match=match)
    references = References(controls=offered(works)).admitting({work.sha256 for work in works})
    return with_controls(result, pair, pair[0], references, (), toolkit, silent).controls


@pytest.mark.model
def test_a_layout_beats_an_unrelated_picture_and_never_a_reproduction(toolkit):
    source = pattern(tile(1), 2)
    pair = picture_work(source), picture_work(pattern(tile(2), 2))
    crop = source.crop((0, 0, source.width * 2 // 3, source.height * 2 // 3))
    works = [picture_work(crop, "crop"), picture_work(scene(7, shapes=60), "other")]
    controls = match_rank(pair, "layout", works, toolkit)
    assert {one.ref.name: one.match for one in controls.works}["crop"] == "reproduction"
    assert (controls.match.rank.beaten, controls.match.rank.total) == (1, 2)
    assert controls.distance is None


@pytest.mark.model
def test_an_order_of_events_is_ranked_among_texts_long_enough_to_have_one(toolkit):
    story, retold, unrelated = (
        text_work((shipped_folder("casefiles") / "example" / name).read_text("utf-8"), name)
        for name in ("keepers-daughter.txt", "festival-programme.txt", "last-watch.txt")
    )
    found = match_rank((story, retold), "events", [unrelated, text_work("A poem.")], toolkit).match
    assert (found.rank.beaten, found.rank.total, found.matched) == (1, 1, 0)
    assert match_rank((story, retold), "wording", [unrelated], toolkit) is None
