"""The charts of a result, a tab each."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget

from forensics_app.gui.state.pairing import Pairing
from forensics_app.gui.widgets.chart import Chart
from forensics_app.reporting import figures

_DELTA = "Δ B→A = fit to A of A’s best descriptions − fit to A of B’s best. Δ A→B mirrors it."
_TABS = {
    "Descriptions": f"Drag to change the level of detail.\n{_DELTA}",
    "Distance": f"Distance = mean of (Δ B→A + Δ A→B) / 2 over capacities 0 to c_max.\n{_DELTA}",
    "Containment": "“A in B” = (Δ B→A + Δ A→B) / 2 between all of A and B’s closest part.",
    "Match map": "Where the matches fall in each text. Click to go to that place in A.",
}


class Curves(QTabWidget):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__()
        self._pairing = pairing
        self.setAccessibleName("Charts")
        self.setDocumentMode(True)
        self._charts = [Chart(pairing.bench.jobs, name, meaning) for name, meaning in _TABS.items()]
        for chart in self._charts:
            self.addTab(chart, chart.accessibleName())
        self.ladder, self.distance, self.directed, self.match_map = self._charts
        self.ladder.setCursor(Qt.CursorShape.SizeHorCursor)
        self.ladder.dragged.connect(pairing.set_complexity)
        self.match_map.dragged.connect(lambda percent: pairing.place_chosen.emit(percent / 100))
        pairing.changed.connect(self._refresh)
        pairing.level_changed.connect(self._point_at_level)

    def _refresh(self) -> None:
        pairing = self._pairing
        measurement = pairing.result.measurement if pairing.result else None
        directed = pairing.containment.curves if pairing.containment else None
        ladder = partial(figures.draw_ladder, descriptions=False)
        for chart, draw, data in (
            (self.ladder, ladder, pairing.ladder),
            (self.distance, figures.draw_capacity, measurement),
            (self.directed, figures.draw_directed, directed and directed.capacity and directed),
            (self.match_map, figures.draw_match_map, pairing.alignment),
        ):
            absence = "This run has no such curves." if pairing.result else "No result yet."
            chart.show_chart(draw, data or None, absence)
        self.setTabVisible(self.indexOf(self.match_map), pairing.alignment is not None)
        drawn = [chart for chart in self._charts if chart.data is not None]
        if drawn and self.currentWidget() not in drawn:
            self.setCurrentWidget(drawn[0])
        self._point_at_level()

    def _point_at_level(self) -> None:
        self.ladder.point_at(level.complexity if (level := self._pairing.level) else None)
