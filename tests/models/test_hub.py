"""Which files a model's name means, and what is recorded of them."""

import os
import shutil
from dataclasses import replace

import pytest

from forensics_app.analysis.compare import recorded
from forensics_app.models import hub
from forensics_app.models.cache import ResultCache
from forensics_app.models.hub import PATCH_MODEL, PUBLISHED, fingerprint, local_folder, stored_at
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.alignment import SENTENCE_MODEL
from forensics_app.records.progress import silent
from forensics_app.records.request import Request
from forensics_app.records.result import Comparison, Provenance
from forensics_app.records.work import WorkRef, text_work
from tests.machines import REVISION, give_models


@pytest.fixture
def folder(tmp_path, monkeypatch):
    give_models(tmp_path, monkeypatch)
    return local_folder(PATCH_MODEL)


def alter_quietly(path):
    """In place, and with the size and the date as they were."""
    before, data = path.stat(), path.read_bytes()
    with path.open("r+b") as file:
        file.write(data[:-1] + (b" " if path.suffix == ".json" else bytes([data[-1] ^ 1])))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize("name", ["model.safetensors", "config.json", "vocab.txt"])
def test_a_file_replaced_with_the_same_size_and_date_gives_another_identity(
    folder, monkeypatch, name
):
    (folder / "vocab.txt").write_text("word", "ascii")
    monkeypatch.setattr(hub, "_CLOCK_STEP_NS", 0)
    before = fingerprint(folder, cache := ResultCache())
    with monkeypatch.context() as patch:
        patch.setattr(hub, "weights_digest", pytest.fail)  # start-up hashes nothing twice
        assert fingerprint(folder, cache) == before
    alter_quietly(folder / name)
    assert fingerprint(folder, cache).identity != before.identity


def test_a_process_that_stays_open_notices_new_weights(tiny_model, tmp_path):
    toolkit = Toolkit(str(copy := shutil.copytree(tiny_model, tmp_path / "model")))
    before = toolkit.prepare_describer(silent)
    assert toolkit.prepare_describer(silent) is before
    alter_quietly(copy / "model.safetensors")
    assert toolkit.prepare_describer(silent).info.digest != before.info.digest


def test_another_programs_download_does_not_replace_the_pinned_model(folder):
    newer = shutil.copytree(folder, folder.with_name("b" * 40))
    (stored_at(PATCH_MODEL) / "refs" / "main").write_text(newer.name, "ascii")
    assert local_folder(PATCH_MODEL) == folder


def test_another_commit_serves_only_with_the_published_weights(folder, monkeypatch):
    pin = replace(PUBLISHED[PATCH_MODEL], revision="b" * 40)
    monkeypatch.setitem(PUBLISHED, PATCH_MODEL, pin)
    assert local_folder(PATCH_MODEL) is None
    same = replace(pin, weights_sha256=hub.weights_digest(folder))
    monkeypatch.setitem(PUBLISHED, PATCH_MODEL, same)
    assert local_folder(PATCH_MODEL) == folder


def test_an_unpinned_model_outlives_a_move_of_main(folder):
    home = shutil.copytree(stored_at(PATCH_MODEL), stored_at("maker/other"))
    (home / "refs" / "main").write_text("b" * 40, "ascii")
    assert local_folder("maker/other") == home / "snapshots" / REVISION


def test_each_run_records_the_encoders_that_it_used_and_no_others(folder):
    toolkit, ref = Toolkit(device="cpu"), WorkRef.of(text_work("Words."))
    toolkit.sentences = None

    def run_using(use):
        bare = Comparison(Provenance(ref, ref, Request(), None))
        result = recorded(toolkit, lambda: (use(), bare)[1])
        # The stand-ins' weights are not the published ones.
        assert [said.split()[3] for said in result.warnings] == list(result.provenance.encoders)
        return result.provenance

    cached = run_using(lambda: toolkit.identity(PATCH_MODEL))
    assert cached.encoders == {PATCH_MODEL: hub.weights_digest(folder)}
    assert cached.encoder_revisions == {PATCH_MODEL: REVISION}
    nested = run_using(lambda: run_using(lambda: toolkit.sentences))
    assert list(nested.encoders) == [SENTENCE_MODEL]
    assert run_using(lambda: None).encoders == {}
