"""The page of a comparison: the works above, the curves beneath, and the finding beside them."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from forensics_app.gui.state.marking import Marking
from forensics_app.gui.state.pairing import Pairing
from forensics_app.gui.views.curves import Curves
from forensics_app.gui.views.evidence import Evidence
from forensics_app.gui.views.finding import FindingPanel
from forensics_app.gui.views.level import LevelPanel
from forensics_app.gui.views.pair_bar import PairBar
from forensics_app.gui.widgets.plain import column, empty_state, split


class CompareView(QWidget):
    def __init__(self, pairing: Pairing, marking: Marking) -> None:
        super().__init__()
        self.bar = PairBar(pairing, marking)
        self.evidence, self.finding = Evidence(pairing), FindingPanel(pairing, marking)
        self.curves, self.level = Curves(pairing), LevelPanel(pairing)
        above = split("compare-above", (self.evidence, 11), (self.finding, 5))
        beneath = split("compare-beneath", (self.curves, 11), (self.level, 5))
        above.splitterMoved.connect(lambda: beneath.setSizes(above.sizes()))
        beneath.splitterMoved.connect(lambda: above.setSizes(beneath.sizes()))
        advice = "Choose the claimant’s work as A and the accused work as B, then press Compare."
        pages = QStackedWidget()
        pages.addWidget(empty_state("Choose two works", advice))
        pages.addWidget(split("compare", (above, 7), (beneath, 5), upright=True))
        self.setLayout(column(self.bar, (pages, 1), margin=8))
        pairing.changed.connect(lambda: pages.setCurrentIndex(pairing.ids != (None, None)))
