import pytest

from forensics_app.jobs.load import cited_run, load_work
from forensics_app.jobs.verify import relink
from forensics_app.records.errors import ForensicsError
from forensics_app.store.case import Case
from tests.cases import add, add_run, picture_file, verified


@pytest.fixture
def folder(empty, tmp_path):
    for number in (1, 2):
        picture_file(tmp_path / "photos" / f"{number}.png", number)
    add(empty, tmp_path / "photos", link=True)
    return tmp_path / "photos"


def test_a_linked_work_is_read_where_it_lies(empty, folder):
    assert (folder / "1.png").read_bytes()[100:200] not in empty.path.read_bytes()
    assert load_work(empty, 1).picture.size == (64, 48)


def test_a_file_that_is_away_is_unreachable_and_not_altered(empty, folder):
    add_run(empty, 1, 2)
    folder.rename(folder.with_name("away"))
    found = empty.verify()
    assert found.changed == ()
    assert ["unreachable" in sentence for sentence in found.unreachable] == [True, True]
    assert cited_run(empty, 1).a.work.picture.size == (64, 48)


def test_a_linked_file_that_changed_is_altered_and_not_analysed(empty, folder):
    picture_file(folder / "2.png", 7)
    (sentence,) = empty.verify().changed
    assert "EX-2 (2.png) has been altered at" in sentence
    with pytest.raises(ForensicsError, match="altered"):
        load_work(empty, 2)


def test_an_altered_file_is_not_analysed_from_what_an_earlier_run_kept(empty, folder):
    add_run(empty, 1, 2)
    picture_file(folder / "2.png", 7)
    (folder / "1.png").unlink()
    with pytest.raises(ForensicsError, match="altered"):
        load_work(empty, 2)
    assert load_work(empty, 1).picture.size == cited_run(empty, 1).b.work.picture.size == (64, 48)


def test_relinking_goes_by_hash_and_not_by_name(empty, folder):
    moved = folder.rename(folder.with_name("moved"))
    (moved / "1.png").rename(moved / "renamed.png")
    picture_file(moved / "2.png", 7)
    found, missing = relink(empty, moved)
    assert [work.link for work in found] == [str(moved / "renamed.png")]
    assert [work.label for work in missing] == ["EX-2"]
    assert (empty.verify().changed, len(empty.verify().unreachable)) == ((), 1)
    assert empty.log.lines()[-1].action == "relink"


def test_links_survive_a_move_along_with_the_case(tmp_path):
    file = picture_file(tmp_path / "matter" / "photos" / "1.png")
    with Case.create(tmp_path / "matter" / "a.case") as case:
        add(case, file, link=True)
    found = verified((tmp_path / "matter").rename(tmp_path / "archive") / "a.case")
    assert (found.changed, found.unreachable) == ((), ())


def test_adding_a_linked_file_without_linking_takes_its_bytes_in(empty, folder):
    add(empty, folder / "1.png")
    folder.rename(folder.with_name("away"))
    assert (empty.verify().changed, len(empty.verify().unreachable)) == ((), 1)
    assert empty.works.get(1).link is None
