import pytest

from forensics_app.jobs.demo import example_case
from forensics_app.jobs.load import load_work
from forensics_app.records.errors import ForensicsError
from forensics_app.store.case import Case
from tests.builders import comparison


def test_the_example_is_taken_up_where_it_was_left(tmp_path):
    case, planned = example_case(tmp_path / "example.case")
    with case:
        assert "fiction" in case.matter.get().notice
        a_id, b_id, _ = planned[0]
        assert (case.works.get(a_id).role, case.works.get(b_id).role) == ("claimant", "accused")
        a, b = load_work(case, a_id), load_work(case, b_id)
        case.runs.add(a_id, b_id, a, b, comparison(a, b))
        case.works.edit(a_id, label="Mine")
        works = case.works.select()
    case, remaining = example_case(tmp_path / "example.case")
    with case:
        assert (remaining, case.works.select()) == (planned[1:], works)


def test_the_example_is_never_poured_into_a_real_case(tmp_path):
    Case.create(path := tmp_path / "example.case").close()
    with pytest.raises(ForensicsError, match="not the example"):
        example_case(path)
    with Case.open(path) as case:
        assert case.works.count() == 0
