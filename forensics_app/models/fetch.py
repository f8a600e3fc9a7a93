"""`python -m forensics_app.models.fetch` downloads the default models ahead of their first use."""

import sys

from forensics_app.models.hub import model_folder
from forensics_app.models.patches import PATCH_MODEL
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.alignment import SENTENCE_MODEL
from forensics_app.records.errors import ForensicsError
from forensics_app.records.request import DEFAULT_MODEL

if __name__ == "__main__":
    try:
        for name in (DEFAULT_MODEL, PATCH_MODEL, SENTENCE_MODEL):
            print(f"{name} is in {model_folder(name)}", flush=True)
    except ForensicsError as fault:
        sys.exit(str(fault))
    print(f"They will run on: {Toolkit().device_name}")
