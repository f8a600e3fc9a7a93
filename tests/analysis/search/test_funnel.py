import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import ImageEnhance, ImageOps

from forensics_app.analysis.compare import compare
from forensics_app.analysis.search.funnel import search, standing
from forensics_app.analysis.search.portfolio import Files
from forensics_app.intake.read import read_work
from forensics_app.jobs.analyse import toolkit_for
from forensics_app.models.cache import ResultCache
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import Cancelled
from forensics_app.records.request import Request
from forensics_app.records.search import Hit, Member, SearchRequest, SoFar
from forensics_app.records.work import picture_work, text_work
from tests import builders
from tests.analysis.pictures.scenes import pasted, scene
from tests.cases import picture_file, text_file
from tests.portfolios import quick_settings, text_portfolio, yarn

pytestmark = pytest.mark.model

QUERY = text_work(f"{yarn(90, 3)} {yarn(2, 4)}", "query.txt")
KILLED = """
import os, sys
from pathlib import Path
from forensics_app.jobs.search import search_folder
from forensics_app.records.search import SearchRequest
from forensics_app.records.work import ReadOptions
from tests.analysis.search.test_funnel import QUERY, quick_settings
def die(step):
    if step.stage.startswith("Analysing") and step.done:
        os._exit(9)
request = SearchRequest(quick_settings(sys.argv[2]), top=6)
search_folder(QUERY, Path(sys.argv[1]), request, ReadOptions(), progress=die)
"""


class Counting(Files):
    def __init__(self, folder):
        super().__init__("Catalogue", sorted(folder.iterdir()))
        self.loaded = []

    def load(self, member, *rest):
        self.loaded.append(member.name)
        return super().load(member, *rest)


@pytest.fixture
def asked(tiny_model):
    return SearchRequest(quick_settings(tiny_model), top=2)


@pytest.fixture
def kit(asked):
    return toolkit_for(asked.settings)


def with_cache(kit, cache):
    other = Toolkit(kit.model)
    other.cache, other.sentences = cache, kit.sentences
    return other


def ranking(found):
    return [
        (hit.work.name, pytest.approx(hit.distance, abs=0.002), hit.containment.finding)
        for hit in found.hits
    ]


def test_a_mirrored_insert_leads_to_the_best_of_its_burst(tmp_path, asked, kit):
    source = scene(1)
    source.save(tmp_path / "burst-2.png")
    next_shot = ImageEnhance.Brightness(source.crop((24, 16, 400, 300))).enhance(1.05)
    next_shot.save(tmp_path / "burst-1.jpg", quality=40)
    for seed in (2, 3):
        scene(seed).save(tmp_path / f"other-{seed}.jpg")
    shutil.copy(tmp_path / "other-2.jpg", tmp_path / "twin.jpg")
    (tmp_path / "cut.png").write_bytes((tmp_path / "burst-2.png").read_bytes()[:900])
    text_file(tmp_path / "letter.txt")
    page = pasted(scene(9, (700, 520)), ImageOps.mirror(source).resize((220, 165)), (60, 300))

    found = search(picture_work(page), Counting(tmp_path), replace(asked, top=1), kit)

    counts = {"found": 7, "duplicate": 1, "failed": 1, "screened_out": 3, "analysed": 2}
    assert found.counts == counts
    hit, twin = found.hits
    assert (twin.work.name, twin.distance, twin.best_of_group) == ("burst-1.jpg", None, False)
    assert (hit.work.name, hit.containment.match) == ("burst-2.png", "reproduction")
    assert hit.containment.share_of_a > 0.9 > 0.2 > hit.containment.share_of_b
    assert [member.name for member in hit.near_identical] == ["burst-1.jpg"]
    reasons = {one.work.name: one.reason for one in found.left_out}
    assert "damaged" in reasons["cut.png"] and "other-2.jpg" in reasons["twin.jpg"]
    assert "left out 1 unexamined" in found.warnings[0]


def test_a_hit_has_the_distance_and_the_finding_that_compare_gives(tmp_path, asked, kit):
    paths = text_portfolio(tmp_path, 4)
    found = search(QUERY, Counting(tmp_path), replace(asked, query_role="claimant"), kit)
    assert (found.hits[0].work.name, found.hits[0].containment.match) == ("tale-02.txt", "wording")
    alone = compare(QUERY, read_work(paths[2]), Request(asked.settings, "containment"), kit)
    assert found.hits[0].uses[0].finding == alone.containment.finding
    assert found.hits[0].containment == alone.containment
    cold = with_cache(kit, ResultCache())
    alone = compare(QUERY, read_work(paths[2]), Request(asked.settings, "distance"), cold)
    assert found.hits[0].distance == pytest.approx(alone.measurement.distance, abs=1e-3)
    assert found.hits[0].result.provenance.prompts == alone.provenance.prompts != {}


def test_a_second_search_reads_only_what_is_new(tmp_path, asked, kit):
    text_portfolio(tmp_path, 4)
    asked = replace(asked, top=1)
    first = search(QUERY, Counting(tmp_path), asked, kit)
    text_file(tmp_path / "new.txt", yarn(77))
    again = search(QUERY, portfolio := Counting(tmp_path), asked, kit)
    assert portfolio.loaded == ["new.txt"]
    assert again.hits == first.hits


def test_a_search_that_is_killed_or_cancelled_resumes_to_the_same_ranking(tmp_path, asked, kit):
    text_portfolio(folder := tmp_path / "tales", 7)
    asked = replace(asked, top=6)
    unbroken = ranking(search(QUERY, Counting(folder), asked, kit))

    command = [sys.executable, "-c", KILLED, str(folder), kit.model]
    environment = os.environ | {"FORENSICS_CACHE": str(tmp_path)}
    root = Path(__file__).parents[3]
    assert subprocess.run(command, cwd=root, env=environment).returncode == 9
    resumed = with_cache(kit, ResultCache(tmp_path / "results.sqlite"))
    assert ranking(search(QUERY, portfolio := Counting(folder), asked, resumed)) == unbroken
    assert portfolio.loaded == []

    def cancel(step):
        if step.done == 3:
            raise Cancelled

    resumed.cache.clear()
    with pytest.raises(Cancelled):
        search(QUERY, Counting(folder), asked, resumed, cancel)
    assert ranking(search(QUERY, Counting(folder), asked, resumed)) == unbroken


def test_an_exhaustive_search_analyses_both_kinds_and_every_member_of_a_group(tmp_path, asked, kit):
    text_portfolio(tmp_path, 3)
    text_file(tmp_path / "draft.txt", yarn(2).replace(" ", " old ", 1))
    picture_file(tmp_path / "cover.png")
    found = search(QUERY, Counting(tmp_path), replace(asked, top=1, exhaustive=True), kit)
    assert found.counts["analysed"] == found.counts["found"] == 5
    group = [(hit.work.name, hit.best_of_group) for hit in found.hits if hit.near_identical]
    assert group == [("tale-02.txt", True), ("draft.txt", False)]
    assert found.hits[-1].containment.finding == "not_applicable"


def test_the_baseline_rests_on_unmatched_works_alone(tmp_path, asked, kit):
    text_portfolio(tmp_path, 21)
    found = search(QUERY, Counting(tmp_path), replace(asked, top=1, baseline=19), kit)
    baseline = found.baseline
    assert (baseline.searched, baseline.unmatched, len(baseline.distances)) == (21, 20, 19)
    assert baseline.screen_score < found.hits[0].screen_score
    assert baseline.rare_distance <= baseline.usual_distance < max(baseline.distances)
    assert found.counts["analysed"] == 1


def test_a_work_that_fails_late_fails_alone(tmp_path, asked, kit):
    for seed in (61, 62):
        scene(seed).save(tmp_path / f"{seed}.png")

    def meddle(step):
        if step.stage.startswith("Analysing") and not step.done:
            scene(63).save(tmp_path / "61.png")

    found = search(picture_work(scene(62)), Counting(tmp_path), asked, kit, meddle)
    assert [hit.work.name for hit in found.hits] == ["62.png"]
    assert [one.reason for one in found.left_out] == [
        "61.png changed during the search; search again."
    ]


def test_a_match_beyond_the_top_has_its_row_and_no_distance(tmp_path, asked, kit):
    for seed in range(4):
        text_file(tmp_path / f"{seed}.txt", yarn(seed))
    query = text_work(f"{yarn(0, 3)} {yarn(1, 5)} {yarn(2, 4)}")
    found = search(query, Counting(tmp_path), replace(asked, top=1), kit)
    rows = [(hit.work.name, hit.containment.match, hit.distance is None) for hit in found.hits]
    assert rows == [
        ("1.txt", "wording", False),
        ("2.txt", "wording", True),
        ("0.txt", "wording", True),
    ]
    assert found.hits[1].result.provenance.a.name == "2.txt"
    assert (found.counts["analysed"], found.counts["screened_out"]) == (3, 1)


def test_firm_matches_outrank_a_layout_and_all_outrank_a_small_distance():
    def hit(distance, **choices):
        result = builders.comparison(**choices)
        measured = replace(result.measurement, distance=distance)
        return Hit(Member("work"), replace(result, measurement=measured))

    hits = [hit(0.9), hit(0.7, match="contours"), hit(0.5, finding="indeterminate", match="layout")]
    hits += [hit(0.1, finding="none"), hit(0.2, finding="none")]
    assert sorted([hits[n] for n in (3, 1, 4, 2, 0)], key=standing) == hits


def test_the_ranking_is_told_as_it_fills_in(tmp_path, asked):
    text_portfolio(tmp_path / "tales", 4)
    steps, query = [], text_work(yarn(77), "query.txt")
    toolkit = toolkit_for(asked.settings)
    found = search(query, Counting(tmp_path / "tales"), asked, toolkit, steps.append)
    told = [step for step in steps if isinstance(step, SoFar)]
    assert told[0].counts == {"found": 4, "screened_out": 2}
    assert told[-1].hits == found.hits and told[-1].counts["analysed"] == 2
