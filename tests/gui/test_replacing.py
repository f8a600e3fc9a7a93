import shutil
import zipfile

from PySide6.QtCore import Qt


def export_bundle(user, name):
    user.menu("Export a bundle…")
    user.wait()
    user.press("Export…")
    user.name_file(name)


def test_the_window_asks_before_it_replaces_a_file_whose_suffix_it_added(analyst, tmp_path):
    (target := tmp_path / "out.zip").write_bytes(b"Another's")
    export_bundle(analyst, tmp_path / "out")
    assert f"{target} exists already" in analyst.reads()
    analyst.dialog.activateWindow()
    analyst.until(analyst.dialog.isActiveWindow)
    analyst.qtbot.keyClick(analyst.dialog.focusWidget(), Qt.Key.Key_Return)
    analyst.wait()
    assert analyst.dialog is None
    assert target.read_bytes() == b"Another's"
    export_bundle(analyst, target)
    analyst.press("Replace")
    analyst.wait()
    assert zipfile.is_zipfile(target)


def test_the_preview_of_a_bundle_follows_the_ticked_runs(analyst):
    def preview():
        analyst.wait()
        model = analyst.field("Disclosure").model()
        return [model.index(row, c).data() for row in range(model.rowCount()) for c in range(3)]

    analyst.menu("Export a bundle…")
    whole = preview()
    analyst.fill("Holds", "Only the runs")
    analyst.field("Runs").item(0).setCheckState(Qt.CheckState.Unchecked)
    assert preview() != whole
    analyst.fill("Holds", "The whole case")
    assert preview() == whole


def test_the_window_never_offers_to_replace_evidence(analyst, files, tmp_path):
    target = shutil.copy(files[0], tmp_path / "moved.zip")
    export_bundle(analyst, target)
    assert analyst.dialog is None
    assert "one of the works" in analyst.reads()
    assert target.read_bytes() == files[0].read_bytes()
