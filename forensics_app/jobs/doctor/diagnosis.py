"""What a check finds, and how it tries a library that may be broken."""

import json
import subprocess
import sys
from dataclasses import dataclass
from typing import Any, Literal

_PATIENCE_SECONDS = 300  # a virus scanner can make torch's first import take minutes
_PROBE = """
import json, sys
try:
    exec(sys.argv[1], scope := {})
    answer = {"found": scope.get("found")}
except Exception as fault:
    answer = {"fault": str(fault) or type(fault).__name__}
print("\\nANSWER", json.dumps(answer), flush=True)
"""


@dataclass(frozen=True)
class Diagnosis:
    """With a `fault` some main part cannot work. With a `warning` it is slow or lacks something."""

    check: str
    status: Literal["ok", "warning", "fault"]
    found: str
    fix: str = ""


class Broken(Exception):
    """A probe failed. Its message is a clause that says how."""


def probe(code: str) -> Any:
    """What `code` leaves in its variable `found`.

    It runs in another process, since a broken library may abort the one that loads it.
    """
    ran = run_quietly(sys.executable, "-P", "-c", _PROBE, code)
    _, answered, rest = ran.stdout.rpartition("\nANSWER ")
    if not answered:
        said = _first_line(ran.stderr)
        raise Broken(f"it crashed, with status {ran.returncode}{said and f': {said}'}")
    answer = json.loads(_first_line(rest))
    if "fault" in answer:
        raise Broken(_first_line(answer["fault"]))
    return answer["found"]


def run_quietly(*command: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_PATIENCE_SECONDS,
            check=False,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except subprocess.TimeoutExpired as error:
        raise Broken(f"it gave no answer in {_PATIENCE_SECONDS} seconds") from error
    except OSError as error:
        raise Broken(f"it did not start: {error.strerror}") from error


def _first_line(text: str) -> str:
    return text.strip().partition("\n")[0].partition(". ")[0].strip().rstrip(".")
