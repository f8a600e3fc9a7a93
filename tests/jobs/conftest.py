import pytest

from forensics_app.store.case import Case
from tests.cases import filled_case


@pytest.fixture
def empty(tmp_path):
    with Case.create(tmp_path / "empty.case") as case:
        yield case


@pytest.fixture
def filled(tmp_path):
    with Case.open(filled_case(tmp_path)) as case:
        yield case
