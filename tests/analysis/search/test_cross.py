import shutil
from dataclasses import replace

import pytest
from PIL import Image, ImageOps

from forensics_app.analysis.medium import Uses
from forensics_app.analysis.pictures.medium import Pictures
from forensics_app.analysis.search.cross import cross, relocate
from forensics_app.analysis.texts.medium import Texts
from forensics_app.intake.parts import list_parts
from forensics_app.intake.read import read_work
from forensics_app.intake.scans import Recogniser
from forensics_app.jobs.search import files_at
from forensics_app.models.cache import ResultCache
from forensics_app.records.codec import read_result, to_plain
from forensics_app.records.containment import Containment
from forensics_app.records.errors import Cancelled
from forensics_app.records.references import Reference, References, ReferenceSet
from forensics_app.records.schedule import Schedule, ScheduleRequest, UsesSoFar
from forensics_app.records.work import ReadOptions, text_work
from tests.analysis.pictures.scenes import pasted, scene
from tests.analysis.texts.test_translation import ENGLISH, FRENCH, SWAHILI
from tests.cases import text_file
from tests.intake import samples
from tests.portfolios import yarn

pytestmark = pytest.mark.model


@pytest.fixture
def sides(tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
    return tmp_path / "a", tmp_path / "b"


@pytest.fixture
def crossed(sides, toolkit):
    def run(*more, **choices):
        a, b = (files_at(side, ReadOptions()) for side in sides)
        return cross(a, b, ScheduleRequest(**choices), toolkit, *more)

    return run


@pytest.fixture
def no_spare(monkeypatch):
    """To find nothing in two pictures takes seconds."""
    monkeypatch.setattr("forensics_app.analysis.search.cross._LEAST_SPARE", 0)


def rows(schedule):
    return [(u.a.work.name, u.b.work.name, u.b.page, u.finding, u.match) for u in schedule.uses]


def test_each_use_has_a_row_and_the_counts_add_up(sides, crossed, toolkit, no_spare):
    (a, b), fox = sides, scene(1, (320, 240))
    fox.copy().save(a / "fox.png")
    scene(2, (320, 240)).save(a / "unused.png")
    twice = pasted(Image.new("RGB", (640, 300), "white"), fox.resize((280, 210)), (10, 20))
    twice = pasted(twice, ImageOps.mirror(fox).resize((240, 180)), (370, 90))
    scene(3, (320, 240)).save(b / "book.tif", save_all=True, append_images=[twice, fox])
    shutil.copy(b / "book.tif", b / "copy.tif")
    (b / "cut.png").write_bytes((a / "fox.png").read_bytes()[:900])

    schedule = crossed((steps := []).append)

    on_page = "fox.png", "book.tif", 2, "a_in_b", "reproduction"
    assert rows(schedule) == [on_page, on_page, ("fox.png", "book.tif", 3, "same", "reproduction")]
    first, second, _ = schedule.uses
    assert (first.b.share, second.b.share) == pytest.approx((0.306, 0.225), abs=0.02)
    assert "mirrored" in second.transform and len({use.key for use in schedule.uses}) == 3
    assert (schedule.pairs, schedule.located) == (6, 2)
    assert list(schedule.claimant.counts.values()) == [2, 0, 0, 1, 1]
    assert list(schedule.accused.counts.values()) == [3, 1, 1, 0, 1]
    assert {u for s in steps if isinstance(s, UsesSoFar) for u in s.uses} == set(schedule.uses)
    assert read_result(Schedule, to_plain(schedule)) == schedule
    last = schedule.uses[-1]
    parts = [read_work(place.work.path, place.options) for place in (last.a, last.b)]
    assert parts[1].digest == last.b.digest and relocate(*parts, last, (), toolkit) == [last]


def test_a_page_and_the_picture_on_it_are_one_use(sides, crossed, no_spare, monkeypatch):
    """The locator is made to overlook the small copy on the page, as it may."""
    monkeypatch.setattr("forensics_app.analysis.pictures.canvas.LONGEST_SIDE", 640)
    (a, b), fox = sides, scene(1, (320, 240))
    fox.save(a / "fox.png")
    large, small = b"q 400 0 0 300 50 450 cm /I Do Q ", b"q 40 0 0 30 300 100 cm /I Do Q"
    (b / "advert.pdf").write_bytes(samples.pdf(large + small, image=fox))
    found = [(use.b.citation, round(use.b.share, 2)) for use in crossed().uses]
    assert found == [("page 1", 0.25), ("page 1, picture 2", 1.0)]


def test_a_stopped_search_locates_no_pair_twice(sides, crossed, toolkit, tmp_path, monkeypatch):
    for seed in range(3):
        text_file(sides[0] / f"{seed}.txt", yarn(seed))
        text_file(sides[1] / f"{seed}.txt", f"{yarn(seed)} {yarn(seed + 10)}")
    unbroken, located, locate = crossed(), [], Texts.locate
    monkeypatch.setattr(Texts, "locate", lambda *given: located.append(1) or locate(*given))

    def cancel(step):
        if step.stage.startswith("Locating") and step.done == 2:
            raise Cancelled

    monkeypatch.setattr(toolkit, "cache", ResultCache(tmp_path / "cache"))
    with pytest.raises(Cancelled):
        crossed(cancel)
    toolkit.cache = ResultCache(tmp_path / "cache")
    assert crossed() == unbroken and len(located) == unbroken.located
    assert [row[3] for row in rows(unbroken)] == ["a_in_b"] * 3
    assert " ".join(yarn(1).split()[:3]).encode() not in (tmp_path / "cache").read_bytes()


def test_a_text_is_found_on_its_page_and_not_where_prior_art_has_it(sides, crossed):
    text_file(sides[0] / "story.txt", yarn(1))
    pages = (samples.typed(yarn(seed).split(". ")) for seed in (2, 1))
    (sides[1] / "book.pdf").write_bytes(samples.pdf(*pages))
    assert rows(crossed()) == [("story.txt", "book.pdf", 2, "a_in_b", "wording")]
    earlier = replace(Reference.of(text_work(yarn(1), "old.txt")), admitted=True)
    assert crossed(lambda _: None, References(ReferenceSet((earlier,)))).uses == ()


def test_a_translation_has_a_row_and_an_unknown_language_is_announced(sides, crossed, no_spare):
    text_file(sides[0] / "pool.txt", ENGLISH)
    for name, text in {"fr": FRENCH, "sw": SWAHILI}.items():
        text_file(sides[1] / f"{name}.txt", text)
    schedule = crossed()
    assert rows(schedule) == [("pool.txt", "fr.txt", None, "same", "translation")]
    assert any("sw.txt" in said and "indeterminate" in said for said in schedule.warnings)


def test_what_was_not_searched_or_not_decided_is_said(sides, crossed, monkeypatch):
    text_file(sides[0] / "story.txt", yarn(1))
    scene(1).save(sides[0] / "fox.png")
    text_file(sides[1] / "listing.html", f"<html><p>{yarn(2)}</p><img src='lost.png'></html>")
    scene(2).save(sides[1] / "photo.png")
    monkeypatch.setattr(Recogniser, "find", lambda: None)
    doubt = Uses(Containment("indeterminate", "It is a plain shape."), ())
    monkeypatch.setattr(Pictures, "locate", lambda *_: doubt)
    links, scans, undecided = crossed().warnings
    assert "listing.html links to 1 picture" in links and "2 of the pictures" in scans
    assert undecided.endswith("for fox.png with photo.png. It is a plain shape.")


def test_a_picture_that_was_saved_with_a_web_page_is_searched_with_it(sides, toolkit, monkeypatch):
    monkeypatch.setattr(Recogniser, "find", lambda: None)
    (a, b), page = sides, "<html><p>For sale</p><img src='listing_files/p.png'></html>"
    (b / "listing_files").mkdir()
    for path in (a / "fox.png", b / "listing_files" / "p.png"):
        scene(1, (320, 240)).save(path)
    claimant, accused = (
        files_at(p, ReadOptions()) for p in (a, text_file(b / "listing.html", page))
    )
    (use,) = cross(claimant, accused, ScheduleRequest(), toolkit).uses
    assert (use.b.work.name, use.b.citation) == ("p.png", "saved with listing.html")


def test_a_use_that_two_strips_cut_has_one_whole_row(sides, crossed, monkeypatch):
    (a, b), fox = sides, scene(1, (320, 240))
    fox.save(a / "fox.png")
    page = Image.new("RGB", (400, 8000), "white")
    page.save(b / "long.png")
    strips = [
        one
        for one in list_parts((b / "long.png").read_bytes(), "long.png").parts
        if one.options.detail
    ]
    pasted(page, fox, (40, round(strips[0].box.bottom * 8000) - 120)).save(b / "long.png")

    def only_the_first_strip(sides, kind):
        first = (p for p in sides.pairs(kind) if p.b.part.box == strips[0].box)
        return dict.fromkeys(first, True)

    monkeypatch.setattr("forensics_app.analysis.search.cross._proposed", only_the_first_strip)
    assert [use.finding for use in crossed().uses] == ["a_in_b"]
