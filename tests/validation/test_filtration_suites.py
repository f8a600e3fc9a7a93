"""The suites for filtration and focus, on made pictures in the layout of `artworks`."""

from dataclasses import replace

from forensics_app.models.toolkit import Toolkit
from forensics_app.records.filtration import FilteredPhrase, Filtration, Sighting
from forensics_app.records.ladder import Description, Level
from forensics_app.records.request import Settings
from forensics_app.validation import filtration
from forensics_app.validation.filtration import HELD_OUT
from forensics_app.validation.focus import TRIPLES
from forensics_app.validation.suites import SuiteOptions, run_suite
from tests import builders
from tests.analysis.pictures.scenes import scene


def write_pictures(folder, names):
    (folder / "images").mkdir()
    for seed, name in enumerate(names):
        scene(seed, (64, 48), 10).save(folder / "images" / f"{name}.jpg")


def test_strikes_and_survivors_are_set_against_the_labels(tmp_path, tiny_model, monkeypatch):
    genre = HELD_OUT[0]
    write_pictures(tmp_path, genre.pair + genre.earlier)
    seen = (Sighting(0, genre.earlier[0], 7),)
    fates = {"a bridge": seen, "a pond": seen, "lily pads": (), "a railing": (), "a heron": ()}
    phrases = tuple(
        FilteredPhrase(Description("C1", text, 9, 1, 1), "common", "content", status, shown)
        for text, shown in fates.items()
        for status in ["struck" if shown else "survives"]
    )
    left = (Level(12, 0, 0, phrases[2].description),)
    found = replace(builders.comparison(), filtration=Filtration((), "", left, phrases))
    monkeypatch.setattr(filtration, "run_comparison", lambda *_: found)
    options = SuiteOptions(Settings(), 1, Toolkit(str(tiny_model)))
    result = run_suite("filtration", tmp_path, options)
    figures = {figure.name: (figure.value, figure.n) for figure in result.figures}
    assert figures[result.conditions["rates"]["struck"]] == (0.5, 2)  # it has no pond
    assert figures[result.conditions["rates"]["survives"]] == (0.5, 2)  # it has a railing
    assert figures["Phrases that have no label"] == (1, 5)
    assert figures["Genres in which the pair keeps its subject"] == (1, 1)


def test_a_triple_counts_only_if_both_orders_are_right(tmp_path, tiny_model):
    write_pictures(tmp_path, TRIPLES[0])
    options = SuiteOptions(Settings(samples=3, max_tokens=4), 1, Toolkit(str(tiny_model)))
    result = run_suite("focus", tmp_path, options)
    (item,) = result.items
    content, style = (item[focus] for focus in ("content", "style"))
    assert content != style
    right = [
        content["same_subject"] < content["same_artist"],
        style["same_artist"] < style["same_subject"],
    ]
    assert [figure.value for figure in result.figures] == [all(right), *right]
