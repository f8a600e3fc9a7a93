"""A schedule of uses as CSV and XLSX."""

from collections.abc import Iterator

from forensics_app.records.schedule import Schedule
from forensics_app.records.uses import ScheduleContent
from forensics_app.reporting import schedule_wording as words
from forensics_app.reporting.search_tables import Cell, as_csv, as_xlsx

_COLUMNS = {  # with their widths, in characters
    "row": 5,
    "a": 28,
    "label_a": 9,
    "page_a": 7,
    "place_a": 18,
    "b": 28,
    "label_b": 9,
    "page_b": 7,
    "place_b": 18,
    "finding": 14,
    "match": 13,
    "in_words": 38,
    "share_of_a": 11,
    "share_of_b": 11,
    "transform": 30,
    "passages_a": 24,
    "passages_b": 24,
    "mark": 10,
    "mark_reason": 30,
    "path_a": 30,
    "path_b": 30,
    "sha256_a": 66,
    "sha256_b": 66,
    "cautions": 80,  # the same in every row, so that no extract passes for the whole
}
_FILE_COLUMNS = {
    "side": 9,
    "name": 28,
    "label": 9,
    "outcome": 13,
    "rows": 14,
    "reason": 60,
    "path": 40,
    "sha256": 66,
}
_MOST_PASSAGES = 100


def schedule_csv(content: ScheduleContent) -> bytes:
    return as_csv(_COLUMNS, _rows(content))


def schedule_xlsx(content: ScheduleContent) -> bytes:
    schedule = content.schedule
    sentences = (
        words.found_sentence(schedule),
        words.marks_sentence(content.marks, len(schedule.uses)),
        words.SIDES,
        *words.counts_sentences(schedule),
        *schedule.cautions,
        words.BASIS,
        *words.meanings(schedule.uses),
        *words.rate_sentences(schedule, content.validation),
    )
    sheets = {"Schedule": (_COLUMNS, _rows(content)), "Files": (_FILE_COLUMNS, _files(schedule))}
    return as_xlsx(sheets, sentences)


def _rows(content: ScheduleContent) -> Iterator[tuple[Cell, ...]]:
    schedule = content.schedule
    cautions = " ".join((*words.counts_sentences(schedule), *schedule.cautions, words.BASIS))
    for number, use in enumerate(schedule.uses, 1):
        a, b, mark = use.a, use.b, content.marks.get(number)
        yield (
            number,
            *(a.work.name, a.work.label, a.page, a.citation),
            *(b.work.name, b.work.label, b.page, b.citation),
            *(use.finding, use.match, words.finding(use)),
            *(round(a.share, 3), round(b.share, 3), use.transform),
            *(words.passages(use, side, _MOST_PASSAGES) for side in "ab"),
            *((mark.relevance, mark.reason) if mark else ("", "")),
            *(a.work.path, b.work.path, a.work.sha256, b.work.sha256, cautions),
        )


def _files(schedule: Schedule) -> Iterator[tuple[Cell, ...]]:
    for name, letter, side in (
        ("claimant", "a", schedule.claimant),
        ("accused", "b", schedule.accused),
    ):
        numbers = {m.sha256: rows for m, rows in words.rows_by_work(schedule, letter).items()}
        for one in side.analysed:
            rows = words.runs_of(numbers.get(one.sha256, ()))
            yield name, one.name, one.label, "analysed", rows, "", one.path, one.sha256
        for left in side.left_out:
            one = left.work
            yield name, one.name, one.label, left.outcome, "", left.reason, one.path, one.sha256
