import shutil
import zipfile


def export_bundle(user, name):
    user.menu("Custody")
    user.press("Export a bundle…")
    user.wait()
    user.press("Export…")
    user.name_file(name)


def test_the_window_asks_before_it_replaces_a_file_whose_suffix_it_added(analyst, tmp_path):
    (target := tmp_path / "out.zip").write_bytes(b"Another's")
    export_bundle(analyst, tmp_path / "out")
    assert f"{target} exists already" in analyst.reads()
    analyst.press("Cancel")
    analyst.wait()
    assert target.read_bytes() == b"Another's"
    export_bundle(analyst, target)
    analyst.press("Replace")
    analyst.wait()
    assert zipfile.is_zipfile(target)


def test_the_window_never_offers_to_replace_evidence(analyst, files, tmp_path):
    target = shutil.copy(files[0], tmp_path / "moved.zip")
    export_bundle(analyst, target)
    assert analyst.dialog is None
    assert "one of the works" in analyst.reads()
    assert target.read_bytes() == files[0].read_bytes()
