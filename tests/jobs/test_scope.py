import io
import json
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pypdfium2
import pytest

from forensics_app.jobs.bundle import export_bundle
from forensics_app.jobs.disclosure import disclosure
from forensics_app.jobs.finalise import export_version, finalise
from forensics_app.jobs.redaction import redacted_result
from forensics_app.jobs.report import export_report
from forensics_app.jobs.scope import Scope
from forensics_app.jobs.search_export import export_search
from forensics_app.records.case import Cover
from forensics_app.records.plan import Plan
from forensics_app.records.references import Excluded
from forensics_app.records.request import Request, Settings
from forensics_app.records.review import Opinions
from forensics_app.store.case import Case
from tests import builders, findings
from tests.cases import add, add_run, forensics, make_ready, picture_file, text_file
from tests.jobs.test_bundle import recompute, unpacked
from tests.portfolios import tale, text_portfolio

MARKER = "zugzwang"
RELEASED = Path(__file__).parents[1] / "promises" / "0001.case"


def readable(data):
    """All that can be read from a file, through any ZIP or PDF, without white space."""
    found = data
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            found = b"".join(n.encode() + readable(archive.read(n)) for n in archive.namelist())
    elif data.startswith(b"%PDF"):
        pdf = pypdfium2.PdfDocument(data)
        found += "".join(page.get_textpage().get_text_range() for page in pdf).encode()
        found += repr(pdf.get_metadata_dict()).encode()
        pdf.close()
    return b"".join(found.lower().split())


def run(*arguments):
    done = forensics(*arguments)
    assert done.code == 0, done.err
    return done


@pytest.fixture(scope="module")
def marked(tmp_path_factory, tiny_model):
    """A finalised case with the marker in every private place, and in the folder of every file."""
    top = tmp_path_factory.mktemp("marked")
    home, path = top / f"{MARKER}-home", top / "marked.case"
    model = shutil.copytree(tiny_model, home / "model")
    text_portfolio(home / "catalogue", 2)
    text_file(home / "catalogue" / f"{MARKER}-unreadable.pdf", "")
    text_file(home / "earlier" / "hymn.txt", tale(7))
    text_file(home / "earlier" / f"{MARKER}-broken.pdf", "")
    with Case.create(path, Cover(title=f"{MARKER} v. Lantern")) as case:
        add(case, text_file(home / "story.txt"), role="claimant", link=True)
        add(case, text_file(home / "script.txt", builders.RETELLING), role="accused")
        add(case, text_file(home / f"{MARKER}-copy.txt", builders.RETELLING), role="accused")
        add(case, text_file(home / f"{MARKER}.txt", f"{MARKER} {tale(9)}"), portfolio=MARKER)
        add(case, picture_file(home / f"{MARKER}.png", 3), role="supporting")
        case.works.edit(1, label=f"{MARKER}-1", title=MARKER, tags=[MARKER], portfolios=[MARKER])
        case.works.edit(2, label=f"{MARKER}-2", source=MARKER, author="A. Writer")
        case.notes.add(MARKER, 1)
        case.review.save_opinions(Opinions(MARKER, MARKER))
    few = ("--case", path, "--model", model, "--samples", 2, "--max-tokens", 4)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FORENSICS_CACHE", str(top / "cache"))
        pair = (f"{MARKER}-1", f"{MARKER}-2")
        run("compare", *pair, *few, "--only", "containment", "--prior-art", home / "earlier")
        run("batch", pair[1], home / "catalogue", *few, "--top", 1)
        run("ask", path, "R1", "a lantern")
    with Case.open(path) as case:
        case.works.edit(1, label="C-1", title="The Story")
        case.works.edit(2, label="D-1", source="The shop")
        case.matter.edit(title="Fox v. Lantern")
        case.log.record_export("a bundle", f"{MARKER}.zip", "0" * 64, [])
        case.review.save_plan(Plan(logo=str(picture_file(home / "logo.png"))))
        add_run(case, 2, 1)
        make_ready(case)
        case.runs.add_unfinished(2, 3, Request(Settings(str(model))), "cancelled")
        finalise(case)
    return path


@pytest.fixture
def case(marked, tmp_path):
    with Case.open(shutil.copy(marked, tmp_path)) as case:
        yield case


@pytest.mark.model
def test_no_export_and_no_cache_file_holds_anything_private(case, marked, tmp_path):
    (out := tmp_path / "out").mkdir()
    for suffix in ("pdf", "docx"):
        export_report(case, out / f"draft.{suffix}")
        export_version(case, 1, out / f"final.{suffix}")
    export_bundle(case, out / "whole.zip")
    export_bundle(case, out / "chosen.zip", [1])
    exports = {file.name: readable(file.read_bytes()) for file in out.iterdir()}
    for form in ("pdf", "csv", "xlsx"):
        export_search(case, 1, tmp_path / f"ranking.{form}", form)
    rankings = tmp_path.glob("ranking.*")
    cache = [file for file in (marked.parent / "cache").rglob("*") if file.is_file()]
    held = exports | {file.name: readable(file.read_bytes()) for file in (*rankings, *cache)}
    unused = case.works.get(3).sha256

    assert cache and MARKER.encode() in case.path.read_bytes()
    assert [name for name, data in held.items() if MARKER.encode() in data] == []
    assert [name for name, data in exports.items() if unused.encode() in data] == []
    assert all(b"thestory" in data and b"hymn.txt" in data for data in exports.values())
    assert b"alsoholds2files" in exports["final.pdf"] and b"report/v1.pdf" in exports["whole.zip"]


@pytest.mark.model
@pytest.mark.parametrize("run_ids", [None, [2]])
def test_the_preview_counts_what_the_bundle_holds_and_the_chain_verifies(case, run_ids):
    case.review.save_plan(Plan(disclose=(4,)))
    rows = disclosure(case, None, run_ids)
    folder = unpacked(case, run_ids)
    summary = json.loads((folder / "case.json").read_bytes())
    log = [json.loads(line) for line in (folder / "custody.jsonl").read_bytes().splitlines()]

    def previewed(what, bundle):
        return sum(row.count for row in rows if what in row.what and row.bundle == bundle)

    names = [work["name"] for work in summary["works"]]
    assert names[:3] == ["story.txt", "script.txt", f"{MARKER}.png"]
    assert len(names) == (3 if run_ids else 6) == case.works.count() - summary["withheld_works"]
    assert previewed("Original files", "Byte for byte") == len(list(folder.glob("originals/*")))
    assert previewed("names, details", "Listed") == len(names)
    assert previewed(" runs", "In full") == len(list(folder.glob("runs/*")))
    assert previewed("Custody", "In full") == sum(bool(entry["content"]) for entry in log) > 0
    assert previewed("Custody", "Time, user and kind") == sum(not one["detail"] for one in log)
    assert recompute(folder).returncode == 0


def test_the_analyst_chooses_unused_works_and_a_report_that_names_one_goes_with_it(filled):
    path = filled.path
    filled.close()
    assert run("plan", path, "--disclose", "story.txt", "--json").json["disclose"] == ["EX-3"]
    with Case.open(path) as case:
        listed = {"works": list(Scope(case, case.review.plan()).works)}
        assert listed == {"works": [1, 2, 3]}
        final = case.versions.add(builders.WHEN, case.log.head(), Plan(), listed, b"pdf", b"docx")
        assert Scope(case, case.review.plan()).final_report == (final, "")
    assert run("plan", path, "--disclose", "none", "--json").json["disclose"] == []
    assert (
        "V1 prints what is now withheld" in run("bundle", path, "-o", path.with_name("b.zip")).err
    )


def test_the_log_gives_only_the_details_that_still_stand(filled):
    filled.works.edit(1, title="First", source="The shop")
    filled.works.edit(1, title="Second")
    first, second = Scope(filled, Plan()).log[-2:]
    assert (first.detail, first.is_whole) == ("EX-1: set source to “The shop”.", False)
    assert (second.detail, second.is_whole) == ("EX-1: set title to “Second”.", True)


@pytest.mark.parametrize("folder", ["/home/ann/tiny", r"C:\Users\ann\tiny", r"\\firm\ann\x\tiny"])
def test_a_result_loses_its_folders_and_unread_names_and_keeps_its_figures(folder):
    result = builders.comparison()
    request = Request(Settings(model=folder))
    controls = replace(findings.controls(), excluded=(Excluded("ann.png", "ann.png is empty."),))
    given = redacted_result(
        replace(result, provenance=replace(result.provenance, request=request), controls=controls)
    )
    assert given.provenance.request.settings.model == "tiny"
    assert "ann.png" not in repr(given) and "prints" not in given.controls.source
    assert (given.measurement, given.controls.works) == (result.measurement, controls.works)


def test_a_released_case_is_bundled_without_its_folders_or_the_report_that_printed_more(tmp_path):
    with Case.open(shutil.copy(RELEASED, tmp_path)) as case:
        folder = case.works.facts(1).paths[0].rpartition("/")[0]
        (warning,) = export_bundle(case, tmp_path / "b.zip")
    held = readable((tmp_path / "b.zip").read_bytes())
    assert b"empty.jpg" not in held and folder.encode() not in held
    assert "V1 prints what is now withheld" in warning
