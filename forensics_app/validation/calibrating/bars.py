"""From margins and distances to bars, and whether the bars hold on other cases."""

from collections.abc import Mapping

import numpy as np
from scipy import stats

from forensics_app.analysis.method import DescriberBars, named_bars
from forensics_app.records.calibration import PLURALS
from forensics_app.records.suite import Figure
from forensics_app.records.work import Kind
from forensics_app.validation.calibrating.measuring import Measured
from forensics_app.validation.statistics import rate

_TAIL = 0.05  # of the tuning cases may lie on the wrong side of a bar
_LEAST_ORDER = 0.8  # the area under the ROC curve; a guess has 0.5
_MOST_WRONG = 0.15
_LEAST_CITED = 0.25
_LEAST_CONFIRMED = 0.75


def bars_from(tuning: Mapping[Kind, Measured]) -> dict[str, float]:
    """The bars of the kinds given, by name.

    Three are measured for each: `shown`, `absent` and `close`. The method asks more of some claims
    and less of others, so every other bar of margins keeps its place on the scale between the
    first two. Bars of no one kind follow the pictures' scale, where there is one.
    """
    shipped, bars = named_bars(DescriberBars()), {}
    for name, value in shipped.items():
        group, _, rest = name.partition(".")
        kind = next((kind for kind in sorted(tuning) if kind == group or not rest), None)
        if kind is None:
            continue
        measured = tuning[kind]
        between = (np.median(measured.copies) + np.median(measured.unrelated)) / 2
        if name == "elements_close":
            bar = min(between, np.quantile(measured.unrelated, _TAIL))
        elif rest.startswith("curves."):
            # A comparison sets each sentence against its closest counterpart, which brings
            # unrelated texts nearer than these pairs are.
            close = between if kind == "text" else np.median(measured.unrelated.mean(axis=1))
            bar = close * value / shipped[f"{kind}.curves.close"]
        else:
            absent, shown = _absent_and_shown(measured)
            low, high = shipped[f"{kind}.absent"], shipped[f"{kind}.shown"]
            scale = (shown - absent) / (high - low)
            # A gap is the difference of two margins, so it has no offset.
            bar = value * scale if name.endswith("gap") else absent + (value - low) * scale
        bars[name] = round(float(bar), 3)
    return bars


def _absent_and_shown(measured: Measured) -> tuple[float, float]:
    """Each lies three quarters of the way from the usual wrong case to the usual right one, or
    further if that leaves too many wrong ones beyond it. Easy cases thus give no lax bar."""
    false, true = np.median(measured.false), np.median(measured.true)
    absent = min(false + (true - false) / 4, np.quantile(measured.true, _TAIL))
    shown = max(true - (true - false) / 4, np.quantile(measured.false, 1 - _TAIL))
    return float(absent), float(shown)


def checked(kind: Kind, tuning: Measured, held_out: Measured) -> tuple[list[Figure], str]:
    """How the bars of `tuning` do on `held_out`, and a clause on the first test that they fail."""
    bars = bars_from({kind: tuning})
    shown, absent, close = (bars[f"{kind}.{name}"] for name in ("shown", "absent", "curves.close"))
    true, false, title = held_out.true, held_out.false, PLURALS[kind].capitalize()
    copies, unrelated = held_out.copies.mean(axis=1), held_out.unrelated.mean(axis=1)

    def share(name: str, hits: np.ndarray) -> Figure:
        return rate(f"{title}: {name}", int(hits.sum()), len(hits))

    def order(name: str, high: np.ndarray, low: np.ndarray) -> Figure:
        area = stats.mannwhitneyu(high, low).statistic / (len(high) * len(low))
        return Figure(f"{title}: {name}", float(area), len(high) + len(low))

    tests = (  # each with its least and its most
        (order("true claims ranked above false ones", true, false), _LEAST_ORDER, 1),
        (share("false claims cited", false > shown), 0, _MOST_WRONG),
        (share("true claims denied", true < absent), 0, _MOST_WRONG),
        (share("true claims cited", true > shown), _LEAST_CITED, 1),
        (order("copies ranked closer than unrelated works", unrelated, copies), _LEAST_ORDER, 1),
        (share("copies confirmed", copies <= close), _LEAST_CONFIRMED, 1),
    )
    faults = (
        f"{figure.name.partition(': ')[2]}: {figure.value:.0%}, and "
        + (f"{least:.0%} is needed" if figure.value < least else f"{most:.0%} is allowed")
        for figure, least, most in tests
        if not least <= figure.value <= most
    )
    return [figure for figure, _, _ in tests], next(faults, "")
