"""Sentence pairs that crowd workers rated: the paper's Table 1."""

from collections.abc import Sequence
from pathlib import Path

from forensics_app.analysis.distance import Pair
from forensics_app.records.progress import Progress
from forensics_app.records.suite import SuiteResult
from forensics_app.records.work import text_work
from forensics_app.validation.datasets import Row, numbers, read_table, seeded_order, seeded_part
from forensics_app.validation.ratings.measures import rated_suite
from forensics_app.validation.suites import SuiteOptions

_COLUMNS = ("sentence1", "sentence2", "score")
_PAIRS = 200
STSB_CREDIT = "STS-B development pairs, rated by crowd workers (Cer et al. 2017)."


def run_stsb(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    return _run("stsb", stsb_rows(data, options, _PAIRS), STSB_CREDIT, options, progress)


def run_sts12(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    credit = "STS12 pairs, rated by crowd workers (Agirre et al. 2012)."
    return _run("sts12", _years(data, (12,), options), credit, options, progress)


def run_sts13_16(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    credit = "STS13 to STS16, pooled, rated by crowd workers (Agirre et al. 2013 to 2016)."
    return _run("sts13-16", _years(data, (13, 14, 15, 16), options), credit, options, progress)


def run_sick(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """The set has a part for tuning of its own."""
    part = "trial" if options.tuning else "test"
    table = read_table(data / f"{part}.tsv", _COLUMNS)
    rows = seeded_order(table, options.settings.seed)[: options.limit or _PAIRS]
    credit = f"SICK {part} pairs, rated for relatedness by crowd workers (Marelli et al. 2014)."
    return _run("sick", rows, credit, options, progress)


def stsb_rows(data: Path, options: SuiteOptions, most: int) -> list[Row]:
    table = read_table(data / "dev.tsv", _COLUMNS)
    return seeded_part(table, options.tuning, options.settings.seed, options.limit or most)


def sentence_pairs(rows: Sequence[Row]) -> list[Pair]:
    return [(text_work(row["sentence1"]), text_work(row["sentence2"])) for row in rows]


def _years(data: Path, years: Sequence[int], options: SuiteOptions) -> list[Row]:
    table = [
        row | {"set": f"sts{year}"}
        for year in years
        for row in read_table(data / f"sts{year}.tsv", _COLUMNS)
    ]
    return seeded_part(table, options.tuning, options.settings.seed, options.limit or _PAIRS)


def _run(
    name: str, rows: Sequence[Row], credit: str, options: SuiteOptions, progress: Progress
) -> SuiteResult:
    pairs, likeness = sentence_pairs(rows), numbers(rows, "score")
    return rated_suite(name, pairs, likeness, rows, (credit,), options, progress)
