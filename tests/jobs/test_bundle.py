import hashlib
import json
import subprocess
import sys
import zipfile

import pytest
from PIL import Image

from forensics_app.jobs.bundle import export_bundle
from forensics_app.jobs.load import load_work
from forensics_app.records.errors import Cancelled, ForensicsError
from forensics_app.records.plan import Plan
from tests.cases import add, add_run, picture_file, tamper


def unpacked(case, run_ids=None):
    export_bundle(case, target := case.path.with_name("bundle.zip"), run_ids)
    with zipfile.ZipFile(target) as bundle:
        bundle.extractall(folder := case.path.with_name("unpacked"))
    return folder


def recompute(folder):
    """With no site packages, so that it can use neither this product nor NumPy."""
    command = [sys.executable, "-I", "-S", folder / "recompute.py"]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_script_recomputes_the_curves_of_both_protocols_by_itself(filled):
    second = add_run(filled, 3, 4, protocol="paper", seed=5)
    ran = recompute(unpacked(filled))
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert f"R2: distance {second.distance:.6f}" in ran.stdout
    assert f"R1: distance {filled.runs.get(1).distance:.6f}" in ran.stdout


def test_the_script_notices_a_changed_fit_file_and_log_entry(filled):
    folder = unpacked(filled)
    run = json.loads((folder / "runs" / "R1.json").read_bytes())
    run["samples"][0]["fit_a"] += 0.01
    (folder / "runs" / "R1.json").write_text(json.dumps(run))
    log = (folder / "custody.jsonl").read_text().splitlines()
    (folder / "custody.jsonl").write_text("\n".join(log[:2] + log[3:]))
    ran = recompute(folder)
    assert ran.returncode == 1
    for fault in ("R1.json does not have its", "entry 4 does not follow", "of R1 are off"):
        assert fault in ran.stdout


def test_the_bundle_holds_originals_and_analysed_forms_under_a_full_manifest(filled, tmp_path):
    folder = unpacked(filled)
    files = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}
    manifest = files.pop("SHA256SUMS").read_text(encoding="utf-8").splitlines()
    assert sorted(manifest) == sorted(
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {name}" for name, path in files.items()
    )
    for work in json.loads(files["case.json"].read_bytes())["works"]:
        assert (
            files[work["original"]].read_bytes() == (tmp_path / "files" / work["name"]).read_bytes()
        )
    given = json.loads(files["runs/R1.json"].read_bytes())["works"]["b"]["given_to_model"]
    with Image.open(files[given]) as form:
        assert form.tobytes() == load_work(filled, 2).picture.tobytes()
    sha256 = hashlib.sha256((tmp_path / "bundle.zip").read_bytes()).hexdigest()
    assert (
        filled.log.lines()[-1].detail == f"Exported a bundle of R1 as bundle.zip, SHA-256 {sha256}."
    )


def test_notes_and_tags_stay_out_and_cannot_be_guessed_from_a_hash(filled):
    filled.works.edit(1, tags=["shaky"], title="Fox")
    held = b"".join(path.read_bytes() for path in unpacked(filled).rglob("*") if path.is_file())
    for private in (b"The client is vague about dates.", b'["shaky"]'):
        assert hashlib.sha256(private).hexdigest().encode() not in held
    assert b"vague" not in held
    assert b"shaky" not in held


def test_chosen_runs_bring_only_their_own_works_and_every_run_is_still_listed(filled):
    add_run(filled, 3, 4)
    folder = unpacked(filled, [2])
    assert sorted(p.name for p in folder.glob("[or]*/*")) == [
        "0003-story.txt",
        "0004-script.txt",
        "R2.json",
    ]
    assert [r["run"] for r in json.loads((folder / "case.json").read_bytes())["runs"]] == [
        "R1",
        "R2",
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such name")
def test_any_name_unpacks_on_any_system(filled, tmp_path):
    add(filled, picture_file(tmp_path / 'a:b\\..\\"猫"\n.png', 8))
    filled.review.save_plan(Plan(disclose=(5,)))
    folder = unpacked(filled)
    assert (folder / "originals" / "0005-a_b_..__猫__.png").exists()
    assert recompute(folder).returncode == 0


def test_an_unreachable_original_is_left_out_with_a_warning(filled, tmp_path):
    add(filled, file := picture_file(tmp_path / "linked.png", 8), link=True)
    file.unlink()
    filled.review.save_plan(Plan(disclose=(3, 4, 5)))
    (warning,) = export_bundle(filled, tmp_path / "b.zip")
    assert "EX-5 (linked.png) is unreachable" in warning


def test_a_failed_export_leaves_the_earlier_file_and_the_case_as_they_were(filled, tmp_path):
    def cancel(step):
        if step.stage == "Bundling results":
            raise Cancelled

    (target := tmp_path / "b.zip").write_bytes(b"earlier")
    before = filled.path.read_bytes(), set(tmp_path.iterdir())
    with pytest.raises(Cancelled):
        export_bundle(filled, target, progress=cancel, force=True)
    assert (filled.path.read_bytes(), set(tmp_path.iterdir())) == before
    assert target.read_bytes() == b"earlier"


def test_a_case_that_fails_its_check_is_not_exported(filled, tmp_path):
    tamper(filled.path, "UPDATE runs SET distance = 0")
    with pytest.raises(ForensicsError, match="Nothing was exported"):
        export_bundle(filled, tmp_path / "b.zip")


@pytest.mark.parametrize(
    "name", ["matter.case", "other.case", "files/fox.png", "files", "no/b.zip"]
)
def test_an_export_never_lands_on_a_case_or_a_work(filled, tmp_path, name):
    with pytest.raises(ForensicsError, match=r"case file|one of the works|folder"):
        export_bundle(filled, tmp_path / name)
