import pytest

from forensics_app.gui.shell.pairing import compare
from forensics_app.jobs.add import add_works
from forensics_app.records.request import Request, Settings
from tests.intake.samples import zipped


@pytest.mark.model
def test_the_window_shows_the_part_that_matches(analyst, in_process, files, tiny_model, tmp_path):
    bench, pairing = analyst.bench, analyst.window.pairing
    packed = zipped({"a.txt": "See the other file.", "b.png": files[0].read_bytes()})
    (path := tmp_path / "all.zip").write_bytes(packed)
    bench.catalogue.put([added.work for added in add_works(bench.case, [path])])
    pairing.choose(1, 5)
    compare(pairing, 1, 5, Request(Settings(str(tiny_model)), "containment"))
    analyst.menu("Compare")
    analyst.wait()
    assert pairing.works[1].work.citation == "all.zip › b.png"
    assert pairing.containment.finding == "same" and "B is all.zip › b.png" in analyst.reads()
