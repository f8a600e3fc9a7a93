import time

from forensics_app.bench.report import Size, build_case, peak_memory
from forensics_app.jobs.gather import gather
from forensics_app.jobs.planning import settled
from forensics_app.records.progress import silent
from forensics_app.store.case import Case
from tests.reporting.pages import page_of


def hold_400_megabytes():
    held = b"x" * 400_000_000
    time.sleep(0.5)
    return len(held)


def test_the_peak_is_the_childs_and_outlives_what_it_held():
    held, peak = peak_memory(hold_400_megabytes)
    assert held < peak < 2 * held


def test_the_benchmarks_case_fills_every_part_of_a_report(tmp_path):
    with Case.open(build_case(tmp_path / "case", Size(2, 9, 3, (90, 60)), silent)) as case:
        plan = settled(case)
        content = gather(case, plan, silent)
        anchors = page_of(content).xpath("//@id")
    assert {"comparison-2", "ladder-2", "controls-2", "elements-2", "search-1"} <= set(anchors)
    counts = content.searches[0].content.search.counts
    assert (counts["found"], counts["analysed"]) == (9, 3)
