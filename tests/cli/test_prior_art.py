"""Which earlier texts are used, and how their wording is set aside."""

import pytest

import forensics_app
from forensics_app.records.paths import shipped_folder
from tests.cases import forensics, text_file
from tests.portfolios import quick_settings, tale

EXAMPLE = shipped_folder("casefiles") / "example"


def test_a_verse_from_an_earlier_hymn_is_set_aside_and_its_source_named(tiny_model, tmp_path):
    case = tmp_path / "matter.case"
    pair = (EXAMPLE / "keepers-daughter.txt", EXAMPLE / "festival-programme.txt")
    asked = ("compare", *pair, "--case", case, "--only", "containment", "--model", tiny_model)
    before = forensics(*asked, "--json").json
    forensics("add", case, EXAMPLE / "keepers-hymn.txt", "--role", "prior-art")
    after = forensics(*asked, "--json").json

    assert before["containment"]["alignment"]["set_aside"] == []
    aside = after["containment"]["alignment"]["set_aside"]
    assert {(each["side"], each["source"]) for each in aside} == {
        ("a", "keepers-hymn.txt"),
        ("b", "keepers-hymn.txt"),
    }
    assert [ref["name"] for ref in after["provenance"]["prior_art"]] == ["keepers-hymn.txt"]
    purged = forensics("purge", case, "keepers-hymn.txt", "--reason", "added by mistake", "--yes")
    assert "with R2" in " ".join(purged.out.split())


@pytest.fixture
def matter(tmp_path):
    """A story, an accused text that takes half of it, and a repost of the story."""
    story = text_file(tmp_path / "story.txt", tale(1))
    accused = text_file(tmp_path / "accused.txt", f"{tale(1, 4)} {tale(2, 4)}")
    text_file(tmp_path / "old" / "repost.txt", f"Seen on a forum. {tale(1)}")
    return story, accused, tmp_path / "old"


@pytest.mark.model
def test_a_repost_strikes_a_match_only_if_it_is_earlier_or_admitted(matter, tiny_model, tmp_path):
    (story, accused, old), case = matter, tmp_path / "matter.case"

    def compared(*more):
        asked = ("--case", case, "--only", "containment", "--model", tiny_model, "--json")
        outcome = forensics("compare", story, accused, *asked, *more)
        (earlier,) = outcome.json["filtration"]["earlier"]
        return outcome.json["containment"]["match"], earlier, " ".join(outcome.err.split())

    match, earlier, said = compared("--prior-art", old)
    assert (match, earlier["near_copy"], earlier["admitted"]) == ("wording", True, False)
    assert "repost.txt holds a near-copy of the claimant’s work" in said and "--admit" in said
    ask = ("ask", case, "R1", "a kettle", "--json")
    (answer,) = forensics(*ask).json
    assert (answer["prior_art"], answer["left_out"][0]["work"]["name"]) == ([], "repost.txt")

    match, earlier, said = compared("--admit", "repost.txt")
    assert (match, earlier["admitted"]) == (None, True)
    assert "Admitted as prior art by the analyst" in said
    again = forensics("compare", "--case", case, "--rerun", "R2", "--json").json
    assert again["filtration"]["earlier"] == [earlier]
    assert len(forensics(*ask).json[0]["prior_art"]) == 1

    forensics("edit", case, "story.txt", "--created", "2010")
    forensics("edit", case, "repost.txt", "--published", "2024")
    match, earlier, _ = compared("--admit", "repost.txt")
    assert match == "wording"
    assert earlier["left_out"] == "is dated 2024, after the claimant’s work (2010)"
    forensics("edit", case, "repost.txt", "--published", "2001")
    assert compared()[0] is None


def test_only_an_offered_work_can_be_admitted(matter):
    story, accused, old = matter
    outcome = forensics("compare", story, accused, "--prior-art", old, "--admit", "repots.txt")
    assert outcome.code == 1 and "repots.txt is not among the prior art" in outcome.err


def test_a_report_never_replaces_prior_art(matter):
    story, accused, old = matter
    target, asked = old / "repost.txt", ("compare", story, accused, "--prior-art", old, "--force")
    before = target.read_bytes()
    assert "evidence is never replaced" in " ".join(forensics(*asked, "--pdf", target).err.split())
    assert target.read_bytes() == before


@pytest.mark.model
def test_a_script_can_date_and_admit_prior_art(matter, tiny_model):
    story, accused, old = matter
    pair = forensics_app.read_work(story), forensics_app.read_work(accused)

    def match(**choices):
        settings = quick_settings(tiny_model)
        found = forensics_app.compare(*pair, settings, only="containment", prior_art=old, **choices)
        return found.containment.match

    assert (match(), match(admit=["repost.txt"])) == ("wording", None)
    assert match(claimant_date="2010", dates={"repost.txt": "2001"}) is None
