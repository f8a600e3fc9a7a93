"""A comparison looks at every part of two files, and a case traces the part to its file."""

import hashlib
import zipfile
from dataclasses import replace

import pytest
from PIL import Image

import forensics_app
from forensics_app.intake.parts import list_parts
from forensics_app.intake.read import load_part
from forensics_app.jobs import choosing
from forensics_app.jobs.add import AddOptions
from forensics_app.jobs.bundle import export_bundle
from forensics_app.jobs.compare import best_parts, case_side, choose_side, enter_part, keep
from forensics_app.jobs.findings import on_files
from forensics_app.jobs.load import cited_run, load_work, origin_of
from forensics_app.records.containment import Containment
from forensics_app.records.regions import Box, Marks, WorkMarks
from forensics_app.records.request import Request, Settings
from forensics_app.records.survey import Survey
from forensics_app.records.work import ReadOptions
from tests import builders
from tests.analysis.pictures.scenes import scene
from tests.cases import add, forensics, result_for
from tests.intake.samples import LINES, flag, needs_tesseract, pdf, saved, scanned_page, zipped
from tests.portfolios import tale, yarn

ART, OTHER = scene(1, (240, 180), 90), scene(2, (240, 180), 90)
NOTHING = Containment("none", "Nothing matches.")


def frames(*pictures):
    first, *rest = (picture.copy() for picture in pictures)  # saving leaves its options on each
    return saved(first, "TIFF", save_all=True, append_images=rest)


@pytest.fixture
def write(tmp_path):
    def written(name, data):
        (path := tmp_path / name).write_bytes(data)
        return path

    return written


@pytest.fixture
def chosen(write):
    def choose(a, b, marks=None, **reading):
        paths, options = (write("a", a), write("b", b)), AddOptions(reading=ReadOptions(**reading))
        sides = (choose_side(None, "", path, options) for path in paths)
        a, b, survey = best_parts(*sides, Request(marks=marks or Marks()))
        return a.work, b.work, survey

    return choose


@pytest.mark.model
def test_a_picture_is_found_on_its_page_and_its_other_uses_are_named(write, tiny_model):
    spring = pdf(b"0 g 9 9 9 9 re f", b"200 0 0 150 50 400 cm /I Do", image=ART)
    cut = saved(ART.crop((0, 0, 150, 180)), "PNG")
    path = write("all.zip", zipped({"a.png": saved(OTHER, "PNG"), "b.png": cut, "c.pdf": spring}))
    a, b = map(forensics_app.read_work, (write("art.png", saved(ART, "PNG")), path))
    found = forensics_app.compare(a, b, Settings(tiny_model), only="containment").containment
    assert (found.match, found.page_a, found.page_b) == ("reproduction", None, 2)
    assert found.share_of_a > 0.95 and "B is all.zip › c.pdf, page 2, the best" in found.reason
    assert [one.b for one in found.survey.elsewhere] == ["all.zip › b.png"]


@pytest.mark.model
def test_the_screen_leads_to_the_page_that_examining_every_page_gives(chosen, monkeypatch):
    plain = [Image.new("RGB", ART.size, shade) for shade in ("white", "grey", "black")]
    files = saved(ART, "PNG"), frames(*plain, ART.transpose(Image.Transpose.FLIP_LEFT_RIGHT))
    monkeypatch.setattr(choosing, "_CLOSEST", 1)
    screened = chosen(*files)
    monkeypatch.setattr(choosing, "_UNSCREENED", 4)
    monkeypatch.setattr(choosing, "_CLOSEST", 4)
    assert screened == chosen(*files) and screened[1].page == 4


@pytest.mark.model
def test_a_text_is_found_among_the_files_of_an_archive(chosen):
    packed = zipped({f"{n}.txt": yarn(n) for n in range(4)} | {"2.txt": f"{yarn(2)} {tale(9)}"})
    _, b, survey = chosen(tale(9).encode(), packed)
    assert (b.citation, survey) == ("b › 2.txt", Survey(1, 4))


def test_a_page_that_is_asked_for_is_the_only_one(chosen):
    a, b, survey = chosen(saved(ART, "PNG"), frames(OTHER, ART), page=1)
    found = on_files(NOTHING, (a, b), survey)
    assert (found.finding, found.page_b) == ("none", 1)


def test_marks_keep_to_their_page_and_leave_the_others_open(chosen):
    marks = Marks(b=WorkMarks(region=Box(0, 0, 0.5, 1)))
    a, b, survey = chosen(saved(ART, "PNG"), frames(OTHER, ART), marks)
    found = on_files(NOTHING, (a, b), survey)
    assert (found.finding, found.page_b) == ("indeterminate", 1) and "marks" in found.reason


def test_nothing_is_ruled_out_of_a_file_that_was_not_all_read(chosen):
    locked = bytearray(zipped({"locked.png": b"?", "open.png": saved(OTHER, "PNG")}))
    locked[locked.index(b"PK\x01\x02") + 8] |= 1
    a, b, survey = chosen(saved(ART, "PNG"), bytes(locked))
    found = on_files(NOTHING, (a, b), survey)
    assert found.finding == "indeterminate" and "b › locked.png is encrypted" in found.reason
    assert on_files(NOTHING, (a, b), Survey()).finding == "none"
    assert on_files(NOTHING, (a, b), None).finding == "indeterminate"


@pytest.mark.model
@needs_tesseract
def test_a_picture_is_read_for_its_words_only_if_it_has_some(chosen):
    words = " ".join(LINES).encode()
    assert chosen(words, saved(scanned_page(), "PNG"))[1].text.startswith(LINES[0])
    assert chosen(words, saved(flag(), "PNG"))[1].kind == "image"


def test_a_text_is_cited_by_the_page_of_its_strongest_passage():
    found = builders.text_containment()
    start = max(found.alignment.best("wording", 1), key=lambda pair: pair.strength).b.span.start
    paged = replace(builders.retelling(), page_starts=(0, start, start + 1), first_page=4)
    found = on_files(found, (builders.story(), paged), None)
    assert (found.page_a, found.page_b) == (None, 5)


def case_contents(case, work_id):
    origin, name = origin_of(case, work_id), case.works.get(work_id).name
    return origin.data, list_parts(origin.data, name, origin.options, folder=origin.folder)


def test_a_part_is_traced_to_a_file_that_the_case_keeps_once(empty, write, tmp_path):
    data = zipped({"spring.tif": frames(OTHER, ART)})
    add(empty, write("art.png", saved(ART, "PNG")), role="claimant")
    add(empty, write("all.zip", data), role="accused")
    part = case_contents(empty, 2)[1].of_kind("image")[1]
    a, b = case_side(empty, 1), replace(case_side(empty, 2), work=load_part(data, part), part=part)
    for _ in range(2):
        keep(empty, a, b, result_for(a.work, b.work))

    assert [(run.a.id, run.b.id) for run in empty.runs.select()] == [(1, 3), (1, 3)]
    shown = cited_run(empty, 1).b.work
    assert (shown.citation, shown.page) == ("all.zip › spring.tif, page 2", 2)
    traced = (
        f"Took {shown.citation} as EX-3, from EX-2, SHA-256 {hashlib.sha256(data).hexdigest()}."
    )
    assert traced in [line.detail for line in empty.log.lines()]
    assert empty.works.find("all.zip").id == 2 and not empty.verify().changed
    empty.works.edit(2, title="Spring", published="2024")
    entry = empty.works.get(3)
    assert (entry.role, entry.published) == ("accused", "2024")
    assert entry.title == "Spring › spring.tif, page 2"
    export_bundle(empty, tmp_path / "bundle.zip")
    with zipfile.ZipFile(tmp_path / "bundle.zip") as bundle:
        assert bundle.read("originals/0003-all.zip") == data


@pytest.mark.model
def test_a_run_on_a_part_is_replayed_and_made_again(write, tiny_model, tmp_path):
    art, case = write("art.png", saved(ART, "PNG")), tmp_path / "a.case"
    packed = write("all.zip", zipped({"a.txt": "See the other file.", "b.png": art.read_bytes()}))
    quick = "--model", tiny_model, "--only", "containment"
    first = forensics("compare", art, packed, "--case", case, "--json", *quick).json
    again = forensics("compare", "--case", case, "--rerun", "R1", "--json").json
    assert first["containment"]["finding"] == "same"
    assert again["containment"]["reason"] == first["containment"]["reason"]
    assert [one["outcome"] for one in forensics("replay", case, "--json").json] == ["agrees"] * 2
    assert "all.zip › b.png" in forensics("works", case).out


def test_a_picture_saved_beside_a_page_enters_the_case_as_a_file(empty, write, tmp_path):
    picture = write("1.png", saved(ART, "PNG"))
    page = write("shop.html", b'<html><img src="1.png">')
    add(empty, page, role="control")
    data, contents = case_contents(empty, 1)
    (part,) = contents.of_kind("image")
    entry = enter_part(empty, 1, part, load_part(data, part))
    picture.unlink()
    assert (entry.role, entry.title) == ("unassigned", "shop.html › 1.png")
    assert load_work(empty, entry.id).picture.tobytes() == ART.tobytes()
    assert not empty.verify().changed
    assert "links to 1 picture" in list_parts(data, "shop.html", folder=tmp_path).unseen[0]
