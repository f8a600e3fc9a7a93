"""The dialog that starts a schedule."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from forensics_app.gui.cross.state import Chosen, Schedules
from forensics_app.gui.widgets.dialogs import FormDialog, choose_folder
from forensics_app.gui.widgets.plain import check_box
from forensics_app.gui.widgets.searching import BY_ROLE, portfolio_choice, portfolios
from forensics_app.records.schedule import ScheduleRequest


def new_schedule(parent: QWidget, schedules: Schedules) -> None:
    bench = schedules.bench
    offered = [one for one in portfolios(bench) if one[0] != "The whole case"]
    places = {name: number for number, (name, _) in enumerate(offered)}
    claimant, accused = (
        portfolio_choice(name, offered, places.get(name)) for name in BY_ROLE.values()
    )
    exhaustive = QCheckBox("Examine every pair, however long that takes")
    earlier = sum(work.role == "prior-art" for work in bench.catalogue.works.values())
    prior_art = check_box(f"Use the works with that role ({earlier:,})", True)

    def settle(number: int | None, whose: str, then: Callable[[Chosen], object]) -> None:
        if number is None:
            choose_folder(parent, f"The folder of {whose}", then)
        else:
            then(offered[number])

    def start() -> None:
        request = ScheduleRequest(bench.request.settings, exhaustive.isChecked())
        begin = partial(schedules.start, request=request, prior_art=prior_art.isChecked())
        second = partial(settle, accused.value, "the accused files")
        settle(claimant.value, "the claimant’s works", lambda a: second(partial(begin, a)))

    fields = {
        "Look for": claimant,
        "On every page of": accused,
        "Skip the screen": exhaustive,
        "Prior art": prior_art,
    }
    words = (
        "Each of the claimant’s works is sought on every page, and each use gets a row. "
        "A search that is cancelled goes on where it left off when you start it again."
    )
    FormDialog(parent, "Make a schedule of uses", words, fields, "Search", start)
