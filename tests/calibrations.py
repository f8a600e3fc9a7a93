"""Made-up calibrations. Random weights would fail a real one, and so could compare nothing."""

import tempfile
from pathlib import Path

from forensics_app.analysis.calibrations import write_calibration
from forensics_app.analysis.method import DescriberBars, named_bars
from forensics_app.jobs.calibrate import import_calibration
from forensics_app.models.hub import weights_digest
from forensics_app.records.calibration import Calibration


def made_up(model, bars=None, **more):
    bars = named_bars(DescriberBars()) if bars is None else bars
    return Calibration(model.name, weights_digest(model), "2025-01-01", bars, **more)


def give_bars(model, bars=None, **more):
    """By importing a file, as a user would. Returns the model's folder."""
    with tempfile.TemporaryDirectory() as scratch:
        write_calibration(made_up(model, bars, **more), path := Path(scratch, "bars.json"))
        import_calibration(path, force=True)
    return model
