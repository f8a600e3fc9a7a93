"""A stored result is read as the version of the method that wrote it.

`stored-N.txt` lists the fields that version N wrote, a record to a line. Once a version is
released, its list is never edited.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from shutil import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics_app.records.asking import Answer
from forensics_app.records.codec import (
    added_since,
    read_result,
    record_in,
    stored_fields,
    to_plain,
)
from forensics_app.records.errors import ForensicsError
from forensics_app.records.method import METHOD_VERSION, Method
from forensics_app.records.result import Comparison
from forensics_app.records.schedule import Place, Schedule
from forensics_app.records.search import Search
from tests import findings
from tests.cases import forensics, tamper

FOLDER = Path(__file__).parent
TABLES = {"runs": Comparison, "searches": Search, "questions": Answer}
NAMES = {Place: "schedule.Place"}  # an element has a `Place` too


def fields_at(version):
    found, waiting = {}, [*TABLES.values(), *([Schedule] if version > 1 else [])]
    while waiting:
        record = waiting.pop()
        hints = stored_fields(record)
        assert added_since(record, version).keys() <= hints.keys()
        found[NAMES.get(record, record.__name__)] = names = (
            hints.keys() - added_since(record, version).keys()
        )
        waiting += filter(None, (record_in(hints[name]) for name in names))
    return found


@pytest.mark.parametrize("version", range(1, METHOD_VERSION + 1))
def test_every_stored_field_is_declared(version):
    """A new field goes into `codec.ADDED`, and into the list of the version that adds it."""
    lines = map(str.split, (FOLDER / f"stored-{version}.txt").read_text("utf-8").splitlines())
    assert fields_at(version) == {record: set(names) for record, *names in lines}


def released():
    uri = f"{(FOLDER / '0001.case').as_uri()}?immutable=1"
    with closing(sqlite3.connect(uri, uri=True)) as raw:
        return [
            (record, stored)
            for table, record in TABLES.items()
            for (stored,) in raw.execute(f"SELECT result FROM {table} WHERE result NOT NULL")
        ]


RELEASED = released()
TODAYS = [(Comparison, json.dumps(to_plain(findings.full().result)))]


def holds(whole, part):
    if isinstance(part, dict):
        return all(holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return all(holds(*pair) for pair in zip(whole, part, strict=True))
    return whole == part


def test_a_released_result_is_version_1_and_keeps_every_value():
    assert {record for record, _ in RELEASED} == set(TABLES.values())
    for record, stored in RELEASED:
        result = read_result(record, json.loads(stored))
        assert getattr(result, "provenance", result).method == Method(1)
        assert holds(to_plain(result), json.loads(stored))
        assert all(hit.result.provenance.method.is_earlier for hit in getattr(result, "hits", ()))


def records_in(record, plain):
    if isinstance(plain, list):
        for item in plain:
            yield from records_in(record, item)
    elif record and plain:
        yield plain
        for name, value in plain.items():
            yield from records_in(record_in(stored_fields(record)[name]), value)


@given(st.sampled_from(RELEASED + TODAYS), st.booleans(), st.data())
def test_a_missing_or_unknown_field_fails_at_any_depth(result, is_missing, data):
    record, plain = result[0], json.loads(result[1])
    read_result(record, plain)
    inner = data.draw(st.sampled_from(list(records_in(record, plain))))
    if is_missing:
        del inner[data.draw(st.sampled_from(sorted(inner)))]
    else:
        inner["unknown"] = 1
    with pytest.raises(ValueError, match="differs in"):
        read_result(record, plain)


def test_a_later_method_is_refused_by_name():
    plain = json.loads(TODAYS[0][1])
    plain["provenance"]["method"]["version"] = METHOD_VERSION + 1
    with pytest.raises(ForensicsError, match="later method"):
        read_result(Comparison, plain)


@pytest.fixture
def case(tmp_path):
    return Path(copy(FOLDER / "0001.case", tmp_path))


def test_a_run_that_lost_a_field_is_called_damaged(case):
    tamper(case, "UPDATE runs SET result = json_remove(result, '$.containment.share_of_a')")
    shown = forensics("runs", case, "R1")
    assert (shown.code, "damaged run R1" in shown.err) == (1, True)


def test_a_released_run_is_named_as_earlier_and_gets_no_rates(case):
    before = case.read_bytes()
    shown = forensics("runs", case, "R1")
    said = " ".join((shown.out + shown.err).split())
    assert "made by an earlier method (version 1" in said
    assert "In testing" not in said
    assert forensics("runs", case, "R1", "--json").json["provenance"]["method"]["version"] == 1
    replayed = forensics("replay", case, "--json")
    assert (replayed.code, {one["outcome"] for one in replayed.json}) == (3, {"other_method"})
    assert "--rerun R1" in replayed.json[0]["summary"]
    assert case.read_bytes() == before
