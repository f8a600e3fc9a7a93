import pytest

from forensics_app.analysis.descriptions.checker import Checker
from forensics_app.analysis.descriptions.citing import score_texts
from forensics_app.jobs.analyse import toolkit_for
from forensics_app.jobs.ask import ask
from forensics_app.jobs.load import load_work
from forensics_app.records.request import Request, Settings
from tests.cases import add, forensics, picture_file, text_file


def untimed(*_):
    pass


def test_each_work_gets_the_numbers_that_the_ladder_would_give_it(filled, tiny_model, tmp_path):
    old = picture_file(tmp_path / "old.png", 7), text_file(tmp_path / "old.txt", "A red boat.")
    add(filled, *old, role="prior-art")
    request = Request(Settings(model=str(tiny_model)))
    answer = ask(filled.path, 1, 2, " a red\n boat. ", request)

    assert answer.text == "a red boat"
    fits = (answer.a, answer.b, *answer.prior_art)
    assert [fit.label for fit in fits] == ["EX-1", "EX-2", "EX-5"], "a text bears on no picture"
    toolkit = toolkit_for(request.settings)
    for fit in fits:
        work = load_work(filled, fit.work_id)
        with toolkit.cache.ignored():
            [[alone]] = score_texts([((work, work), [answer.text])], toolkit, untimed)
        assert fit.total_fit == pytest.approx(alone.total_fit_a, abs=1e-3)
        (margin,) = Checker([work], toolkit.describer).put([(answer.text, 0, 0)], untimed)
        assert fit.margin == pytest.approx(margin, abs=1e-3)
    assert len({fit.total_fit for fit in fits}) == 3


def test_an_earlier_text_that_has_the_words_shows_them(filled, tiny_model, tmp_path):
    add(filled, text_file(tmp_path / "old.txt", "They rowed a red boat home."), role="prior-art")
    answer = ask(filled.path, 3, 2, "a red boat", Request(Settings(model=str(tiny_model))))
    assert [fit.shown for fit in answer.prior_art] == ["yes"]


def test_the_command_keeps_and_logs_each_description(filled, tiny_model):
    filled.close()
    said = forensics("ask", filled.path, "R1", "a fox", "a [b]lamp", "--model", tiny_model)
    assert "Q2: “a [b]lamp”" in said.out
    listed = forensics("ask", filled.path, "--json").json
    assert [(one["question"], one["text"]) for one in listed] == [
        ("Q1", "a fox"),
        ("Q2", "a [b]lamp"),
    ]
    assert "asked of EX-1 and EX-2: “a fox”" in forensics("log", filled.path).out
