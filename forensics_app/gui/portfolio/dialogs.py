"""The dialog that starts a search."""

from PySide6.QtWidgets import QCheckBox, QWidget

from forensics_app.gui.portfolio.state import Searches
from forensics_app.gui.widgets.dialogs import FormDialog, choose_folder
from forensics_app.gui.widgets.pair_bar import WorkPicker, admission_field
from forensics_app.gui.widgets.plain import Choice, check_box, number
from forensics_app.gui.widgets.searching import portfolio_choice, portfolios
from forensics_app.jobs.search import near_copies_among
from forensics_app.records.case import WorkEntry
from forensics_app.records.errors import ForensicsError
from forensics_app.records.search import LEAST_UNMATCHED, SearchRequest


def new_search(parent: QWidget, searches: Searches) -> None:
    bench, usual = searches.bench, SearchRequest()
    works = bench.catalogue.works
    query = WorkPicker(bench.catalogue, "Work to look for")
    query.show_work(next((work.id for work in works.values() if work.role == "accused"), None))
    query.setCurrentIndex(max(query.currentIndex(), 0))
    role = Choice("Role", {"accused": "The accused work", "claimant": "The claimant’s work"})
    offered = portfolios(bench)
    portfolio = portfolio_choice("Portfolio", offered, 0)
    top, baseline = number(usual.top, 1, 100_000), number(usual.baseline, 0, 100_000)
    baseline.setToolTip(f"A baseline of distance needs {LEAST_UNMATCHED} or more")
    exhaustive = QCheckBox("Analyse every work, however long that takes")
    for field in top, baseline:
        exhaustive.toggled.connect(field.setDisabled)

    earlier = sum(work.role == "prior-art" for work in works.values())
    prior_art = check_box(f"Use the works with that role ({earlier:,})", True)
    met = near_copies_among(searches.shown.search) if searches.shown else {}
    copies, admitted = admission_field({key: (name, False) for key, (name, _) in met.items()})

    def chosen() -> WorkEntry | None:
        return works.get(query.work_id or 0)

    def follow_role() -> None:
        if work := chosen():
            role.set_value(work.role)

    def start() -> None:
        if (work := chosen()) is None:
            raise ForensicsError("The case holds no work to look for; add one first.")
        request = SearchRequest(
            bench.request.settings,
            role.value,
            top.value(),
            exhaustive.isChecked(),
            baseline.value(),
        )
        choices = request, prior_art.isChecked(), admitted.ticked
        if portfolio.value is None:
            choose_folder(parent, "Search a folder", lambda at: searches.start(work, at, *choices))
        else:
            searches.start(work, offered[portfolio.value], *choices)

    query.currentIndexChanged.connect(follow_role)
    follow_role()
    fields = {
        "Work to look for": query,
        "It is": role,
        "Portfolio": portfolio,
        "Works to analyse": top,
        "Works for a baseline": baseline,
        "Skip the screen": exhaustive,
        "Prior art": prior_art,
        **copies,
    }
    words = (
        "A quick screen looks at every work, and the best are analysed with the present settings. "
        "A search that is cancelled goes on where it left off when you start it again."
    )
    FormDialog(parent, "Search a portfolio", words, fields, "Search", start)
