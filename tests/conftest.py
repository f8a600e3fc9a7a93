import functools
import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests neither read nor fill the user's cache of model results, nor their calibrations."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FORENSICS_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("FORENSICS_CALIBRATIONS", str(tmp_path_factory.mktemp("calibrations")))
        yield


@pytest.fixture(scope="session")
def evaluation_data():
    """Public data that is not part of the repository."""
    default = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("FORENSICS_DATA", default))
    if not folder.is_dir():
        pytest.skip("the evaluation data is absent; set FORENSICS_DATA to its folder")
    return folder


@pytest.fixture(scope="session")
def toolkit(private_cache):
    """The default models, loaded on first use and shared by all tests."""
    from forensics_app.models.toolkit import Toolkit

    return Toolkit()


@pytest.fixture(scope="session")
def random_model(tmp_path_factory, private_cache):
    """Gives the folder of a real architecture with tiny random weights and made-up bars."""
    from forensics_app.bench.architectures import write_random_model
    from tests.calibrations import give_bars

    return functools.cache(
        lambda name: give_bars(write_random_model(name, tmp_path_factory.mktemp(name)))
    )


@pytest.fixture(scope="session")
def tiny_model(random_model):
    """A model that sees pictures and runs in an instant. Its numbers mean nothing."""
    return random_model("tiny-smolvlm")


@pytest.fixture
def unsearched(monkeypatch):
    """Whole works stand for their matched parts, to spare a search for each of many controls."""
    from forensics_app.analysis.mixed.medium import Mixed
    from forensics_app.analysis.pictures.medium import Pictures
    from forensics_app.analysis.texts.medium import Texts

    for medium in (Pictures, Texts):
        monkeypatch.setattr(medium, "matched_parts", Mixed.matched_parts)
