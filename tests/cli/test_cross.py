import csv
import shutil
import zipfile

import pytest

from forensics_app.records.errors import Cancelled
from tests.cases import forensics, tamper, text_file
from tests.portfolios import yarn
from tests.schedules import scheduled_case


@pytest.fixture
def sides(tmp_path):
    """The first tale is inside an archive of the other side's, and the second is nowhere."""
    for seed in 1, 2:
        text_file(tmp_path / "tales" / f"tale-{seed}.txt", yarn(seed))
    text_file(tmp_path / "shop" / "other.txt", yarn(3))
    (tmp_path / "shop" / "empty.jpg").touch()
    with zipfile.ZipFile(tmp_path / "shop" / "mail.zip", "w") as archive:
        archive.writestr("cover.txt", yarn(4))
        archive.writestr("blurb.txt", f"{yarn(5)}\n\n{yarn(1)}")
    return tmp_path / "tales", tmp_path / "shop"


def rows(done):
    assert done.code == 0, done.err
    return [(m["a"], m["b"], m["place_b"], m["finding"], m["match"]) for m in done.json["matches"]]


FOUND = [("tale-1.txt", "mail.zip", "blurb.txt", "a_in_b", "wording")]


@pytest.mark.model
def test_folders_are_crossed_without_a_case(sides, tmp_path):
    target = text_file(tmp_path / "uses.csv", "Mine.")
    assert "--force" in forensics("cross", *sides, "--csv", target).err
    done = forensics("cross", *sides, "--csv", target, "--force", "--json")
    assert rows(done) == FOUND and "empty.jpg" in done.err
    counts = done.json["counts"]["accused"]
    assert counts.pop("found") == sum(counts.values()) == 3 and counts["failed"] == 1
    with target.open(encoding="utf-8-sig", newline="") as file:
        assert [row["place_b"] for row in csv.DictReader(file)] == ["blurb.txt"]


@pytest.mark.model
def test_a_stored_schedule_survives_a_stop_and_is_replayed(sides, tmp_path, monkeypatch):
    def stop(*arguments):
        raise Cancelled

    case = tmp_path / "a.case"
    with monkeypatch.context() as patch:
        patch.setattr("forensics_app.jobs.cross.keep", stop)
        assert forensics("cross", *sides, "--case", case).code == 1
    assert rows(forensics("cross", *sides, "--case", case, "--json")) == FOUND
    assert len(forensics("works", case, "--json").json) == 4
    forensics("review", case, "S1", "--relevant", "1=The blurb.")
    for folder in sides:
        shutil.rmtree(folder)
    assert "relevant: The blurb." in forensics("cross", "EX-1", "shop", "--case", case).out
    [replayed] = forensics("replay", case, "--run", "S1", "--json").json
    assert (replayed["run"], replayed["outcome"]) == ("S1", "agrees")
    tamper(case, "UPDATE searches SET result = json_set(result, '$.uses[0].b.share', 0.1)")
    done = forensics("replay", case, "--run", "S2")
    assert done.code == 3 and "Row 1: The share of B was 10.0%" in done.out


@pytest.mark.parametrize(
    ("claimant", "accused", "said"),
    [
        ("tales", "nowhere", "nowhere is neither a folder"),
        ("shop/other.txt", "shop", "other.txt is on both sides"),
        ("shop/empty.jpg", "tales", "empty.jpg is empty"),
    ],
)
@pytest.mark.parametrize("case", [(), ("--case", "a.case")])
def test_a_side_that_cannot_be_searched_is_refused(
    sides, monkeypatch, claimant, accused, said, case
):
    monkeypatch.chdir(sides[0].parent)
    done = forensics("cross", claimant, accused, *case)
    assert (done.code, done.out) == (1, "") and said in done.err


def test_a_stored_schedule_is_listed_and_shown_with_the_promised_keys(tmp_path):
    case = scheduled_case(tmp_path)
    [listed] = forensics("searches", case, "--json").json
    assert (listed["kind"], listed["query"], listed["rows"]) == ("schedule", "designs", 3)
    first = forensics("searches", case, "S1", "--json").json["matches"][0]
    promised = "a", "page_a", "page_b", "finding", "match", "share_of_a", "share_of_b"
    assert [first[key] for key in promised] == [
        "fox.png",
        None,
        2,
        "a_in_b",
        "reproduction",
        1,
        0.0625,
    ]
