"""The suites for filtration and focus, on made pictures in the layout of `artworks`."""

from forensics_app.models.toolkit import Toolkit
from forensics_app.records.request import Settings
from forensics_app.validation.filtration import HELD_OUT
from forensics_app.validation.focus import TRIPLES
from forensics_app.validation.suites import SuiteOptions, run_suite
from tests.analysis.context.scripted import Script
from tests.analysis.pictures.scenes import scene


def write_pictures(folder, names):
    (folder / "images").mkdir()
    for seed, name in enumerate(names):
        scene(seed, (64, 48), 10).save(folder / "images" / f"{name}.jpg")


def test_strikes_and_survivors_are_set_against_the_labels(tmp_path, tiny_model):
    genre, script = HELD_OUT[0], Script()
    write_pictures(tmp_path, genre.pair + genre.earlier)
    shared = ("a bridge", "a pond", "lily pads", "a railing", "a heron")
    for name in genre.pair:
        script.work(f"{name}.jpg", shared, says=shared)
    for name in genre.earlier:
        script.work(f"{name}.jpg")
    script.work(f"{genre.earlier[0]}.jpg", ["a bridge", "a pond"])
    script.info = Toolkit(str(tiny_model)).describer.info
    result = run_suite("filtration", tmp_path, SuiteOptions(Settings(), 1, script.toolkit))
    figures = {figure.name: (figure.value, figure.n) for figure in result.figures}
    assert figures[result.conditions["rates"]["struck"]] == (0.5, 2)  # it has no pond
    assert figures[result.conditions["rates"]["survives"]] == (0.5, 2)  # it has a railing
    assert figures["Phrases that have no label"] == (1, 5)
    assert figures["Genres in which the pair loses its medium"] == (0, 1)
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
