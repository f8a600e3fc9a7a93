"""Taking a file out of a case, so that nothing of it is left and the chain still holds."""

import html
import io
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from pathlib import PureWindowsPath

from sqlalchemy import ColumnElement, Connection, Table, exists, func, select

from forensics_app.records.plan import Version
from forensics_app.store import blobs, forms, log, tables
from forensics_app.store.faults import CaseDamaged
from forensics_app.store.searches import involving
from forensics_app.store.tables import (
    CLAIMANT_SIDE,
    drafts,
    notes,
    paths,
    portfolio_files,
    previews,
    questions,
    review,
    runs,
    searches,
    versions,
    works,
)
from forensics_app.store.versions import Versions
from forensics_app.store.works import is_part_of, using

Target = int | str
"""A work's identifier, or the path of a file that could not be read."""

Rows = dict[Table, set[int]]

UNREAD_PRIOR_ART = "Left out of the prior art: "  # how a run's warning of such a file begins

_LETTERS = {runs: "R", searches: "S", questions: "Q", versions: "V"}
_DELETION_ORDER = (portfolio_files, review, runs, searches, questions, versions, notes, works)
_PRINTED_OF_A_NAME = 36  # characters; a report cuts a longer one short


def unread_files(connection: Connection) -> list[str]:
    """The files that the case names and could not read: by path, or by name if it has no more."""
    namesakes = defaultdict[str, list[str]](list)
    for path in sorted({path for path, _, _ in _unread(connection)}, key=len, reverse=True):
        if not any(_leads_to(path, fuller) for fuller in namesakes[_name(path)]):
            namesakes[_name(path)].append(path)
    known = {path for some in namesakes.values() for path in some}
    return sorted(known - set(connection.scalars(select(paths.c.path))))


def dependants(connection: Connection, finals: Versions, target: Target) -> list[str]:
    """The runs, searches, questions and final reports that would go with a file, by label."""
    return _labels(_holding(connection, finals, target))


def purge_file(connection: Connection, finals: Versions, target: Target, reason: str) -> list[str]:
    """Returns its `dependants`. A table that refers to works must be cleared here."""
    rows = _holding(connection, finals, target)
    for work_id in rows[works]:
        connection.execute(drafts.delete().where(_of_pair(drafts, work_id)))
        for table in (paths, portfolio_files, previews):
            connection.execute(table.delete().where(table.c.work_id == work_id))
    for table in _DELETION_ORDER:
        connection.execute(table.delete().where(table.c.id.in_(rows[table])))
    forms.delete_unused(connection)
    blobs.delete_unused(connection)

    about = tables.log.c.subject.in_([f"{t.name}/{n}" for t, ids in rows.items() for n in ids])
    numbers = sorted(connection.scalars(select(tables.log.c.number).where(about)))
    connection.execute(tables.log.update().where(about).values(salt=None, content=None))
    labels = _labels(rows)
    what, subject = f"work {target}", f"works/{target}"
    if isinstance(target, str):
        what, subject = "a file that could not be read", "case"
    with_others = f", with {', '.join(labels)}" if labels else ""
    summary = f"Purged {what}{with_others}. Reason: {reason}"
    log.append(connection, "purge", subject, summary, purged=numbers)
    return labels


def _labels(rows: Rows) -> list[str]:
    return [f"{letter}{n}" for table, letter in _LETTERS.items() for n in sorted(rows[table])]


def _holding(connection: Connection, finals: Versions, target: Target) -> Rows:
    """The logged rows that hold or name the file, or a page that was taken from it."""
    rows: Rows = defaultdict(set)
    if isinstance(target, str):
        known_as, in_runs = {target}, True
        # Only a report that does not record its works printed the names of unread files.
        suspects = [one for one in finals.select() if finals.listed_works(one) is None]
        rows[versions] = {one.id for one in suspects if _prints(finals, one, {_name(target)})}
    else:
        known_as = set(connection.scalars(select(paths.c.path).where(paths.c.work_id == target)))
        # A run lists a supporting exhibit among the files that it did not read.
        in_runs = connection.scalar(select(works.c.role).filter_by(id=target)) == "supporting"
        member = func.json_each(questions.c.members).table_valued("value")
        for table, condition in {
            review: _of_pair(review, target),
            runs: using(target),
            searches: involving(target),
            questions: _of_pair(questions, target) | exists().where(member.c.value == target),
            notes: notes.c.work_id == target,
            works: works.c.id == target,
        }.items():
            rows[table] = _ids(connection, table, condition)
        rows[versions] = set(_reports_of_work(connection, finals, target))
    for path, table, row_id in _unread(connection):
        if (in_runs or table is not runs) and any(_leads_to(path, one) for one in known_as):
            rows[table].add(row_id)
    for part_id in _ids(connection, works, is_part_of(target)) if isinstance(target, int) else ():
        for table, ids in _holding(connection, finals, part_id).items():
            rows[table] |= ids
    rows[review] |= _ids(connection, review, review.c.search_id.in_(rows[searches]))
    return rows


def _unread(connection: Connection) -> Iterator[tuple[str, Table, int]]:
    """Each mention of a file that could not be read. A run knows only the file's name."""
    files = portfolio_files.c
    for path, row_id in connection.execute(select(files.path, files.id).filter_by(work_id=None)):
        yield path, portfolio_files, row_id

    def lists(table: Table, place: str) -> Iterator[tuple[int, object]]:
        query = select(table.c.id, func.json_extract(table.c.result, place))
        for row_id, found in connection.execute(query).all():
            yield from ((row_id, item) for item in json.loads(found or "[]"))

    for side in "$", "$.claimant", "$.accused":
        for row_id, item in lists(searches, f"{side}.left_out"):
            match item:
                case {"work": {"work_id": None, "path": path, "name": name}}:
                    yield path or name, searches, row_id
    for row_id, item in lists(runs, "$.controls.excluded"):
        match item:
            case {"sha256": "", "name": name}:
                yield name, runs, row_id
    for row_id, item in lists(runs, "$.warnings"):
        if found := re.match(rf"{UNREAD_PRIOR_ART}(.+?\.\w+|\S+) ", str(item)):
            yield found[1], runs, row_id


def _reports_of_work(connection: Connection, finals: Versions, work_id: int) -> Iterator[int]:
    """The final reports that cite the work as A, B or a query, or that print its name."""
    compared = _ids(connection, runs, _of_pair(runs, work_id))
    sought = _ids(connection, searches, CLAIMANT_SIDE.is_(None) & (searches.c.work_id == work_id))
    in_rows = forms.used_by_schedules().subquery()
    sought.update(connection.scalars(select(in_rows.c.search_id).filter_by(work_id=work_id)))
    made_since = _ids(connection, versions, versions.c.last_work >= work_id)
    marks = _marks(connection, work_id)
    for final in finals.select():
        listed = finals.listed_works(final)
        may_name = final.id in made_since and (listed is None or work_id in listed or compared)
        cites = compared & set(final.plan.runs or ()) or sought & set(final.plan.searches or ())
        if cites or (may_name and _prints(finals, final, marks)):
            yield final.id


def _marks(connection: Connection, work_id: int) -> set[str]:
    """Every label that the work has had, and its hash and names unless another work shares them."""
    marks = set[str]()
    for owner, column in (works.c.id, works.c.sha256), (paths.c.work_id, paths.c.name):
        own = select(column).where(owner == work_id)
        marks.update(connection.scalars(own.except_(select(column).where(owner != work_id))))
    logged = select(tables.log.c.content).filter_by(subject=f"works/{work_id}")
    for content in filter(None, connection.scalars(logged)):
        changes = (one for one in json.loads(content)["changes"] if one["table"] == works.name)
        marks.update(one["values"]["label"] for one in changes if "label" in one["values"])
    return marks


def _prints(finals: Versions, final: Version, marks: set[str]) -> bool:
    """Reads the Word copy, which breaks no line. One that cannot be read may print anything."""
    try:
        with zipfile.ZipFile(io.BytesIO(finals.document(final, docx=True))) as docx:
            xml = " ".join(docx.read(n).decode() for n in docx.namelist() if n.endswith(".xml"))
    except (zipfile.BadZipFile, CaseDamaged):
        return True
    spaced = re.sub(r"</w:p>|<w:(br|tab|noBreakHyphen)\b[^>]*>", " ", xml)
    text = _words(html.unescape(re.sub(r"<[^>]*>", "", spaced)))
    for mark in marks:
        # A short mark must stand alone, since EX-1 is not EX-12.
        is_long = len(mark) > _PRINTED_OF_A_NAME
        if (_words(mark[:_PRINTED_OF_A_NAME]).rstrip() if is_long else _words(mark)) in text:
            return True
    return False


def _words(text: str) -> str:
    unbroken = re.sub("[\u00ad\u200b\u2060]", "", text)
    return " ".join(("", *re.findall(r"[^\W_]+", unbroken), ""))


def _leads_to(mention: str, path: str) -> bool:
    """Whether it is that path or its end: a search keeps a path as it was typed."""
    parts = PureWindowsPath(mention).parts
    end = list(takewhile(lambda part: part != "..", reversed(parts)))
    return list(reversed(PureWindowsPath(path).parts))[: len(end)] == end


def _name(path: str) -> str:
    return PureWindowsPath(path).name  # it parts at either kind of slash


def _of_pair(table: Table, work_id: int) -> ColumnElement[bool]:
    return (table.c.work_a == work_id) | (table.c.work_b == work_id)


def _ids(connection: Connection, table: Table, condition: ColumnElement[bool]) -> set[int]:
    return set(connection.scalars(select(table.c.id).where(condition)))
