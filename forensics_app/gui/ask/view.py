"""The Ask page: how well a description of the analyst's own fits each work and the prior art."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from forensics_app.gui.shell.jobs import Job
from forensics_app.gui.shell.pairing import Pairing
from forensics_app.gui.widgets.layout import column, empty_state, panel, row, split, stack
from forensics_app.gui.widgets.pair_bar import PairBar
from forensics_app.gui.widgets.plain import Label, button
from forensics_app.gui.widgets.tables import Cell, LongTable
from forensics_app.gui.widgets.work import Gallery, Tile
from forensics_app.jobs.ask import ask
from forensics_app.records.asking import Answer, Fit, Question, Shown
from forensics_app.records.progress import Progress
from forensics_app.reporting.wording import count

_SHOWN: dict[Shown, str] = {"yes": "Shows it", "unclear": "Unclear", "no": "Does not show it"}
_COLUMNS = {"No.": 48, "Your description": 250, "A": 70, "B": 70, "Prior art": 80}
_MEASURES = (
    "Fit = log p(description | work) − log p(description), in nats.\n"
    "Check = log p(yes) − log p(no), when the model is asked whether the work shows it."
)
_RECORDED = "Every question is kept as your own, and every report lists it, whatever the answer."


class AskView(QWidget):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__()
        self._pairing, self._bench = pairing, pairing.bench
        self._questions: list[Question] = []
        self._pair: tuple[int, int] | None = None
        self._job: Job | None = None
        self._waiting_on = ""
        self.bar = PairBar(pairing)
        self.bar.compare.hide()
        self.words = QLineEdit(placeholderText="A short phrase, such as: a lighthouse on a cliff")
        self.words.setAccessibleName("Your description")
        self.ask = button("Ask", self._ask, _RECORDED, primary=True)
        self.asked = LongTable("Questions asked of this pair", _COLUMNS, {})
        self.heading, self._about = Label(look="heading", wrap=True), Label("", "quiet", True)
        self._notice = Label(look="warning", wrap=True)
        self.works = Gallery(self._bench, "How it fits each work")
        self._lay_out()

        self.words.returnPressed.connect(self.ask.click)
        self.asked.chosen.connect(self._show_answer)
        for signal in self.words.textChanged, self._bench.case_changed, self._bench.jobs.changed:
            signal.connect(lambda *_: self._enable())
        pairing.changed.connect(self._follow_pair)
        self._bench.case_closing.connect(self.words.clear)
        self._enable()

    def _lay_out(self) -> None:
        answer = panel(column(self.heading, self._notice, self._about, (self.works, 1)))
        advice = "Type a description, and see how well it fits A, B and each work of prior art."
        self._pages = stack(
            empty_state("Choose two works", "A question is asked of a pair."),
            empty_state("Ask in your own words", f"{advice}\n{_RECORDED}"),
            split("ask", (self.asked, 3), (answer, 4)),
        )
        question = row(Label("Do the works show"), (self.words, 1), self.ask)
        self.setLayout(column(self.bar, question, (self._pages, 1), margin=8))

    def _enable(self) -> None:
        may_ask = self._bench.writable and self._pair is not None
        self.words.setEnabled(may_ask)
        # A second Enter must not put a question on record twice.
        asked = self._job in self._bench.jobs.active and self.words.text() == self._waiting_on
        self.ask.setEnabled(may_ask and not asked and bool(self.words.text().strip()))

    def _ask(self) -> None:
        assert self._pair is not None
        bench, case, pair, text = self._bench, self._bench.case, self._pair, self.words.text()
        request = self._pairing.request

        def work(progress: Progress) -> Question:
            answer = bench.worker.call(ask, case.path, *pair, text, request, progress=progress)
            return case.questions.add(*pair, answer)

        def finish(question: Question) -> None:
            if self.words.text() == text:  # kept until now, in case it is refused
                self.words.clear()
            if not (self.isVisible() and pair == self._pair):
                bench.tell(f"{question.label} is answered; the Ask page has it, under its pair.")
            bench.review_changed.emit()
            self._read()

        self._job = bench.jobs.submit(f"Ask about “{text.strip()[:40]}”", work, finish, "model")
        self._waiting_on = text
        self._enable()

    def _follow_pair(self) -> None:
        if self._pairing.both != self._pair:
            self._pair = self._pairing.both
            self._enable()
            self._list([])
            self._read()

    def _read(self) -> None:
        self._bench.jobs.void(self)
        if self._pair is not None:
            read = partial(self._bench.case.questions.select, *self._pair)
            self._bench.jobs.fetch(self, read, self._list)

    def _list(self, questions: list[Question]) -> None:
        self._questions = questions[::-1]
        self._pages.setCurrentIndex(0 if self._pair is None else 2 if questions else 1)
        self.asked.fill(map(_cells, self._questions))
        self.asked.choose(0)
        self._show_answer()

    def _show_answer(self) -> None:
        number = self.asked.number
        question = None if number is None else self._questions[number]
        self.heading.setText(f"{question.label}  “{question.answer.text}”" if question else "")
        self._notice.say(question.answer.method.notice if question else "")
        self._about.setText(_about(question) if question else "")
        self.works.show_tiles(_tiles(question.answer) if question else ())


def _cells(question: Question) -> list[Cell]:
    answer = question.answer
    showing = sum(fit.shown == "yes" for fit in answer.prior_art)
    return [
        Cell(question.label, question.id),
        Cell(answer.text, hint=answer.text),
        *(Cell(fit.shown.capitalize()) for fit in (answer.a, answer.b)),
        Cell(f"{showing:,} of {len(answer.prior_art):,}" if answer.prior_art else "None", showing),
    ]


def _about(question: Question) -> str:
    earlier = count(len(question.answer.prior_art), "earlier work")
    return (
        f"Asked of A, B and {earlier} by {question.user}, {question.at:%Y-%m-%d %H:%M} UTC. The "
        "answers are the model’s: check each against the work, which a double click enlarges."
    )


def _tiles(answer: Answer) -> list[Tile]:
    def tile(role: str, fit: Fit) -> Tile:
        lines = (
            f"{role}: {_SHOWN[fit.shown].lower()}",
            f"fit {fit.total_fit:.1f} · check {fit.margin:.1f}",
        )
        return Tile(fit.work_id, fit.label or fit.work.name, lines, _MEASURES, fit.shown == "yes")

    earlier = sorted(answer.prior_art, key=lambda fit: (list(_SHOWN).index(fit.shown), -fit.margin))
    asked = [tile("A", answer.a), tile("B", answer.b), *(tile("Prior art", fit) for fit in earlier)]
    return asked + [
        Tile(one.work_id, one.label, ("Prior art: left out", ""), f"{one.work.name} {one.reason}")
        for one in answer.left_out
    ]
