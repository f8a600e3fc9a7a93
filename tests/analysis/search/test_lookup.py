"""The index against the plain scan."""

import numpy as np
import pytest
from PIL import ImageOps

from forensics_app.analysis.pictures.screen_codes import POINTS, point_codes, point_probes
from forensics_app.analysis.pictures.screen_points import Points, find_points
from forensics_app.analysis.search.lookup import Lookup
from forensics_app.analysis.search.pacing import Pace
from forensics_app.analysis.search.workers import screen_of
from forensics_app.jobs.kept import clear_kept
from forensics_app.models.cache import ResultCache, cache_file, shared_cache
from forensics_app.records.progress import silent
from forensics_app.records.work import picture_work, text_work
from tests.analysis.pictures.scenes import pasted, scene
from tests.portfolios import yarn


def looked_up(screen, query, indexes, cache=None, patience=1, read=None):
    def index_of(number):
        (read if read is not None else []).append(number)
        return indexes[number]

    keys = [f"work {number}" for number in range(len(indexes))]
    lookup = Lookup(screen, keys, index_of, cache or ResultCache())
    (votes,) = lookup.votes([query], silent)
    return votes, lookup.scores(query, votes, patience, Pace(silent, "", 1))


def strong(screen, scores):
    return {number: one for number, one in scores if one.is_strong(screen.strong)}


@pytest.fixture(scope="module")
def texts(toolkit):
    screen = screen_of("text", False, toolkit)
    works = [f"{yarn(seed, 3)} {yarn(99, 2) * (seed % 3 == 0)}" for seed in range(30)]
    query, *indexes = (screen.prepare(text_work(one))(silent) for one in (yarn(99, 2), *works))
    return screen, screen.query(query), indexes


@pytest.mark.model
def test_every_strong_text_of_the_scan_is_found_however_many_there_are(texts):
    screen, query, indexes = texts
    _, scores = looked_up(screen, query, indexes)
    scanned = strong(screen, enumerate(map(query.score, indexes)))
    by_wording = {number: one for number, one in scanned.items() if one.exact >= screen.strong}
    assert list(by_wording) == list(range(0, 30, 3))
    assert by_wording.items() <= scores.items()


@pytest.mark.model
def test_the_index_brings_up_the_pictures_that_the_scan_does_and_few_others(toolkit):
    screen, source = screen_of("image", False, toolkit), scene(0, (320, 240))
    works = [scene(seed, (320, 240)) for seed in range(1, 9)]
    works[2] = pasted(works[2], ImageOps.mirror(source).resize((160, 120)), (20, 30))
    works[5] = source.crop((60, 40, 240, 190)).rotate(90, expand=True)
    own, *indexes = (screen.prepare(picture_work(one))(silent) for one in (source, *works))
    votes, scores = looked_up(screen, query := screen.query(own), indexes)
    assert strong(screen, scores.items()) == strong(screen, enumerate(map(query.score, indexes)))
    assert set(np.argsort(-votes["points"])[:2]) == set(strong(screen, scores.items())) == {2, 5}
    assert len(scores) < len(works)


@pytest.mark.model
def test_votes_do_not_depend_on_the_shards_and_a_new_work_rebuilds_one(texts, monkeypatch):
    screen, query, indexes = texts
    whole, _ = looked_up(screen, query, indexes)
    monkeypatch.setattr("forensics_app.analysis.search.lookup._LARGEST_SHARD", 4)
    monkeypatch.setattr(Lookup, "scores", lambda *_: {})
    looked_up(screen, query, indexes[:29], cache := ResultCache())
    cut, _ = looked_up(screen, query, indexes, cache, read=(read := []))
    assert read == [28, 29]
    assert all(cut[name] == pytest.approx(whole[name], abs=1e-2) for name in whole)


@pytest.mark.model
def test_the_index_is_sealed_and_is_erased_with_the_cache(texts, tmp_path, monkeypatch):
    monkeypatch.setenv("FORENSICS_CACHE", str(tmp_path))
    monkeypatch.setattr("forensics_app.jobs.kept.preferences_folder", lambda: tmp_path)
    monkeypatch.setattr(Lookup, "scores", lambda *_: {})
    looked_up(*texts, shared_cache())
    looked_up(*texts, shared_cache(), read=(read := []))
    assert list(tmp_path.iterdir()) == [cache_file()] and read == []
    assert texts[2][0]["phrases"][0].tobytes() not in cache_file().read_bytes()
    clear_kept()
    looked_up(*texts, shared_cache(), read=read)
    assert read == list(range(30))


def test_a_point_is_among_its_own_probes_and_its_mirror_image_is_near_one():
    picture = scene(1)
    own, mirror = (
        Points(find_points(np.asarray(p), 100)) for p in (picture, ImageOps.mirror(picture))
    )
    plain, turned = np.split(point_probes(own), 2)
    assert (plain[:: len(plain) // len(own)] == point_codes(own).rows).all()
    distances = np.bitwise_count(point_codes(mirror).rows[:, None] ^ turned).sum(axis=2)
    assert (distances.min(axis=1) < POINTS.radius).mean() > 0.5
