import os

import pytest

from forensics_app.intake.folders import walk


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("x")


def test_folders_are_read_recursively_in_order_without_litter(tmp_path):
    kept = ["a [1] &amp;.png", "B.txt", "灯台.jpg", "sub/.hidden", "sub/deep/c"]
    make(tmp_path, *kept, ".DS_Store", "sub/Thumbs.db", "._B.txt", "__MACOSX/d", "~$draft.docx")
    steps = []
    assert list(walk([tmp_path], steps.append)) == [tmp_path / name for name in kept]
    assert [step.done for step in steps] == [1, 2, 3, 4, 5]


def test_a_named_path_is_given_even_if_missing_or_litter(tmp_path):
    paths = [tmp_path / "gone.png", tmp_path / "Thumbs.db"]
    assert list(walk(paths)) == paths


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_links_neither_loop_nor_leave_the_folder(tmp_path):
    make(tmp_path, "production/a.png", "private.txt")
    folder, told = tmp_path / "production", []
    (folder / "loop").symlink_to(folder)
    (folder / "out.txt").symlink_to(tmp_path / "private.txt")
    (folder / "same.png").symlink_to(folder / "a.png")
    found = list(walk([folder], skipped=lambda path, why: told.append(path.name)))
    assert [path.name for path in found] == ["a.png", "same.png"] and told == ["out.txt"]
