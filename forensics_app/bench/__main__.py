"""`python -m forensics_app.bench SUITE`, for a GPU host that has torch and little else."""

import argparse
import json
from dataclasses import asdict

from forensics_app.bench.suites import SUITES, BenchOptions, run_suite
from forensics_app.records.errors import ForensicsError
from forensics_app.records.request import DEFAULT_MODEL, Settings

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="+", choices=SUITES)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--quick", action="store_true")
    given = parser.parse_args()
    for name in given.suites:
        options = BenchOptions(Settings(model=given.model, device=given.device), given.quick)
        try:
            print(json.dumps(asdict(run_suite(name, options)), indent=1), flush=True)
        except ForensicsError as fault:
            raise SystemExit(str(fault)) from fault
