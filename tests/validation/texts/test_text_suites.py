import random
from dataclasses import replace

import numpy as np
import pytest

from forensics_app.analysis.texts.align import prepare
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import ForensicsError
from forensics_app.records.paths import shipped_folder
from forensics_app.records.request import Settings
from forensics_app.records.work import text_work
from forensics_app.validation.published import published_results
from forensics_app.validation.suites import SuiteOptions, run_suite
from forensics_app.validation.texts.library import Library, edited, seeded_cases

pytestmark = pytest.mark.model

STORY = (shipped_folder("casefiles") / "example" / "keepers-daughter.txt").read_text("utf-8")
STOCK = sorted({word for word in STORY.split() if word.isalpha() and word.islower()})


def telling(plot, teller):
    """One plot always has the same words in each sentence. Each teller orders them anew."""
    words, order = random.Random(plot), random.Random(plot + teller)
    sentences = (order.sample(words.sample(STOCK, 12), 12) for _ in range(24))
    return "\n\n".join(f"The {' '.join(sentence)}." for sentence in sentences)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("texts")
    files = {
        f"{author}/{play}.txt": telling(play, author)
        for author in ("shakespeare", "lamb", "nesbit")
        for play in "abcd"
    }
    files |= {f"iliad/{who}-book-{n}.txt": telling(n, who) for who in "xy" for n in "ab"}
    files["pairs.tsv"] = (
        "source\tanswer\tcategory\nlamb/a.txt\tlamb/a.txt\tcut\nlamb/a.txt\tlamb/b.txt\tnon\n"
        "lamb/a.txt\tg2pE_taskc.txt\tcut\n"
    )
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def options(toolkit, tiny_model):
    tiny = Toolkit(str(tiny_model))
    tiny.sentences = toolkit.sentences
    return SuiteOptions(Settings(model=str(tiny_model)), 2, tiny)


def values(result, words):
    return [figure.value for figure in result.figures if words in figure.name]


def test_retellings_rank_their_own_play_first(data, options):
    result = run_suite("retellings", data, options)
    assert set(values(result, "own play first")) == {1}
    assert values(result, "another play") == [0, 0]


def test_excerpts_are_found_and_different_works_are_not(data, options):
    result = run_suite("excerpts", data, options)
    assert values(result, "right direction, by the alignment alone") == [1]
    assert values(result, "any containment") == [0, 0]
    assert set(result.conditions["rates"].values()) <= {figure.name for figure in result.figures}


def test_answers_leave_out_the_mislabelled_and_separate_the_rest(data, options):
    (area, largest, *_) = run_suite("answers", data, options).figures
    assert (area.value, area.n, largest.value) == (1, 2, 0)


def test_translations_align_book_by_book(data, options):
    result = run_suite("translations", data, options)
    assert values(result, "different books") == [0]
    assert values(result, "in the same book") == [1]


def test_a_retelling_s_passages_are_sought_among_other_tales(data, options):
    settings = replace(options.settings, samples=2, max_tokens=2)
    result = run_suite("matched-texts", data, replace(options, settings=settings))
    assert values(result, "search's own score") == [1] and len(result.items) == 2


def test_articles_are_found_in_their_translations(evaluation_data, toolkit):
    result = run_suite("languages", evaluation_data / "ntrex", SuiteOptions(Settings(), 2, toolkit))
    assert values(result, "French") == [1] and values(result, "given a match") == [0, 0]


@pytest.mark.parametrize(
    "suite", ["retellings", "excerpts", "answers", "translations", "languages", "matched-texts"]
)
def test_a_wrong_folder_gets_one_sentence(suite, tmp_path, options):
    with pytest.raises(ForensicsError, match="give the"):
        run_suite(suite, tmp_path, options)


def test_editing_changes_a_tenth_of_the_words_and_counts_the_result():
    text = prepare(text_work(" ".join(f"w{n}x" for n in range(2, 1002))))
    changed, count = edited(text, 0, 1000, np.random.default_rng(0))
    assert count == len(changed.split())
    assert 50 < len(set(text.work.text.split()) - set(changed.split())) <= 100


def test_no_work_both_sets_a_threshold_and_is_quoted(data):
    library = Library(data)
    tuning, quoted = (
        {
            min(case.a, case.b, key=lambda w: len(w.text)).name
            for case in seeded_cases(library, part, 0, 24)
        }
        for part in (True, False)
    )
    assert tuning and quoted and not tuning & quoted


def test_the_published_figures_for_answers_are_what_the_code_gives(evaluation_data, toolkit):
    (published,) = (result for result in published_results() if result.suite == "answers")
    options = SuiteOptions(Settings(), None, toolkit)
    measured = run_suite("answers", evaluation_data / "clough-stevenson", options)
    assert values(measured, "") == pytest.approx(values(published, ""), abs=0.01)
