from dataclasses import replace

from PIL import Image
from PySide6.QtCore import Qt

from forensics_app.gui.shell.catalogue import LABEL
from forensics_app.gui.widgets.picture import PicturePane
from forensics_app.store.case import Case
from tests.gui.user import cells, colour_at


def test_a_dropped_folder_is_added_and_its_unreadable_files_are_listed(user, files, tmp_path):
    user.press("New case…")
    user.name_file(tmp_path / "new.case")
    assert "No works yet" in user.reads()
    (files[0].parent / "cut.png").write_bytes(files[0].read_bytes()[:200])
    user.drop(files[0].parent)
    user.fill("Role", "Prior art")
    user.press("Add")
    user.wait()

    assert {work.role for work in user.bench.case.works.select()} == {"prior-art"}
    assert "5 files: 4 added and 1 could not be read." in user.reads()
    unread = user.window.works.unread.files
    assert cells(unread, 0) == ["cut.png"]
    assert "cut-short" in cells(unread, 1)[0]

    Image.new("RGB", (40, 40), "red").save(files[0].parent / "cut.png")
    user.press("Try again…")
    user.press("Add")
    user.wait()
    assert "5 works" in user.reads() and not unread.isVisible()


def test_a_locked_file_asks_for_its_password_until_it_opens(analyst, evaluation_data):
    analyst.drop(evaluation_data / "formats/document/libreoffice-writer-password.pdf")
    analyst.press("Add")
    analyst.until(lambda: "needs a password" in analyst.reads())
    analyst.fill("Password", "wrong")
    analyst.press("Open")
    analyst.until(lambda: "needs a different password" in analyst.reads())
    analyst.fill("Password", "openpassword")
    analyst.press("Open")
    analyst.wait()
    assert analyst.bench.case.works.count() == 5 and not analyst.bench.unread


def test_the_user_is_told_of_further_frames_and_can_add_one(analyst, tmp_path):
    first, second = (Image.new("RGB", (64, 64), colour) for colour in ("#ff0000", "#0000ff"))
    first.save(tmp_path / "two.tif", save_all=True, append_images=[second])
    analyst.drop(tmp_path / "two.tif")
    analyst.press("Add")
    analyst.wait()
    assert "The file has 2 " in analyst.reads()

    analyst.select(4)
    analyst.press("Another page or reading…")
    analyst.fill("Page or frame", 2)
    analyst.press("Read")
    analyst.wait()
    analyst.select(5)
    analyst.press("Show what is analysed")
    analyst.until(lambda: analyst.dialog)
    assert colour_at(analyst.dialog.findChild(PicturePane), (0.5, 0.5)) == "#0000ff"


def test_details_are_saved_as_they_are_entered_and_a_bad_date_stays_to_be_mended(analyst):
    analyst.select(0)
    analyst.enter("Title", "Red sky")
    analyst.enter("Tags", "sea, key exhibit")
    analyst.enter("Created", "3 March 2019")
    analyst.enter("Published", "soon")
    work = analyst.bench.case.works.get(1)
    assert (work.title, set(work.tags)) == ("Red sky", {"sea", "key exhibit"})
    assert (work.created, work.published) == ("2019-03-03", "")
    assert analyst.field("Created").text() == "2019-03-03"
    assert analyst.field("Published").text() == "soon"
    assert "soon" in analyst.window.fault.message.text()


def test_a_half_typed_field_goes_to_its_own_work_when_another_is_selected(analyst):
    analyst.select(0)
    analyst.field("Title").setFocus()
    analyst.fill("Title", "Red sky")
    analyst.select(1)
    assert [work.title for work in analyst.bench.case.works.select()] == ["Red sky", "", "", ""]
    assert analyst.field("Title").text() == ""


def test_a_half_typed_field_is_saved_when_the_case_is_closed(analyst, matter):
    analyst.select(0)
    analyst.field("Title").setFocus()
    analyst.fill("Title", "Red sky")
    analyst.menu("Close the case")
    with Case.open(matter) as case:
        assert case.works.get(1).title == "Red sky"


def test_what_a_file_claims_is_shown_as_a_claim(analyst, tmp_path):
    exif = Image.Exif()
    exif[0x013B] = "A. Painter"
    Image.new("RGB", (64, 64), "green").save(tmp_path / "signed.jpg", exif=exif)
    analyst.drop(tmp_path / "signed.jpg")
    analyst.press("Add")
    analyst.wait()
    analyst.select(4)
    claims = analyst.window.works.details.facts.toPlainText().split("What the file claims")[1]
    assert "A. Painter" in claims


def test_roles_are_set_for_a_selection_and_decide_which_work_is_a(analyst):
    for rows, role in ((0, 2), "Accused"), ((1,), "Claimant"):
        analyst.select(*rows)
        analyst.menu(role)
        analyst.wait()
    analyst.select(0, 1)
    analyst.press("Compare these two")
    assert analyst.window.pairing.ids == (2, 1)

    analyst.menu("Works")
    analyst.fill("Role to show", "Accused")
    assert cells(analyst.window.works.table, LABEL) == ["EX-1", "EX-3"]
    analyst.enter("Search the works", "STORY")
    assert cells(analyst.window.works.table, LABEL) == ["EX-3"]
    analyst.enter("Search the works", "[no such work")
    assert "Nothing matches" in analyst.reads()


def test_many_works_sort_by_number_and_only_those_in_view_get_thumbnails(analyst, monkeypatch):
    works, catalogue, asked = analyst.bench.case.works, analyst.bench.catalogue, []
    jpeg = works.thumbnail(1)
    monkeypatch.setattr(works, "thumbnail", lambda id: asked.append(id) or jpeg)
    catalogue.put(replace(catalogue.works[1], id=n, label=f"EX-{n}") for n in range(5, 1001))
    analyst.wait()
    analyst.window.works.grid.scrollToBottom()
    analyst.until(lambda: 1000 in asked)
    assert len(asked) < 100

    analyst.window.works.table.sortByColumn(LABEL, Qt.SortOrder.DescendingOrder)
    assert cells(analyst.window.works.table, LABEL) == [f"EX-{n}" for n in range(1000, 0, -1)]
    analyst.enter("Search the works", "EX-99")
    found = [f"EX-{n}" for n in (*range(999, 989, -1), 99)]
    assert cells(analyst.window.works.table, LABEL) == found


def test_notes_are_kept_with_their_work(analyst):
    analyst.select(1)
    analyst.window.works.details.setCurrentWidget(analyst.window.works.details.notes)
    analyst.press("Add…")
    analyst.press("Save")
    assert "cannot be blank" in analyst.reads()
    analyst.fill("Note", "Ask who drew the sail.")
    analyst.press("Save")
    (note,) = analyst.bench.case.notes.select()
    assert (note.work_id, note.text) == (2, "Ask who drew the sail.")
    analyst.select(0)
    assert analyst.field("Private notes").count() == 0


def test_a_purge_needs_a_reason_and_takes_the_work_off_every_page(analyst):
    analyst.select(1)
    analyst.press("Purge…")
    analyst.press("Purge")
    assert "needs a reason" in analyst.reads()
    analyst.fill("Reason", "Privileged")
    analyst.press("Purge")
    analyst.wait()
    assert cells(analyst.window.works.table, LABEL) == ["EX-1", "EX-3", "EX-4"]
    assert [run.label for run in analyst.bench.runs] == ["R1"]
    assert 2 not in analyst.window.pairing.ids


def test_an_unread_file_can_be_purged(analyst, tmp_path):
    case = analyst.bench.case
    case.portfolios.add_unread("Letters", tmp_path / "advice.pdf", "advice.pdf is empty.")
    analyst.menu("Purge an unread file…")
    analyst.press("Next")
    assert "advice.pdf" in analyst.reads()
    analyst.fill("Reason", "Privileged")
    analyst.press("Purge")
    analyst.wait()
    assert case.unread_files() == []


def test_a_linked_file_that_has_moved_is_named_and_can_be_relinked(analyst, tmp_path):
    (old := tmp_path / "old").mkdir()
    Image.new("RGB", (64, 64), "green").save(old / "far.png")
    analyst.drop(old)
    analyst.field("Originals").click()
    analyst.press("Add")
    analyst.wait()
    moved = old.rename(tmp_path / "new")
    analyst.select(4)
    analyst.press("Show what is analysed")
    analyst.wait()
    assert "far.png" in analyst.window.fault.message.text()

    analyst.menu("Relink moved files…")
    analyst.name_file(moved)
    assert "Relinked 1 work" in analyst.reads()
    assert analyst.bench.catalogue.works[5].link == str(moved / "far.png")


def test_details_come_from_a_spreadsheet(analyst, tmp_path):
    (tmp_path / "list.csv").write_text("file,title\nposter.png,Harbour Days\n", encoding="utf-8")
    analyst.menu("Take details from a spreadsheet…")
    analyst.name_file(tmp_path / "list.csv")
    assert cells(analyst.window.works.table, LABEL + 2)[1] == "Harbour Days"
