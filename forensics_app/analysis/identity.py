"""What decides a result besides the works and the models, for the keys of the cache."""

import hashlib
from functools import cache
from importlib import metadata
from pathlib import Path

import forensics_app
from forensics_app.models.cache import cache_key


def method_identity() -> str:
    """Identifies the code that analyses works: a finding rests on its thresholds too."""
    return _source_digest("analysis", "ccdae", "models", "records")


def readers_identity() -> str:
    """Identifies all that reads files: our code, the libraries and the programs installed now."""
    # Imported here, so that a comparison runs without the libraries that read files.
    from forensics_app.intake.documents.old_word import converters
    from forensics_app.intake.scans import Recogniser

    recogniser = Recogniser.find()
    programs = [program for program, _ in converters()]
    return cache_key(
        _source_digest("intake"), _libraries(), programs, recogniser and recogniser.identity()
    )


@cache
def _source_digest(*packages: str) -> str:
    hasher = hashlib.sha256(forensics_app.__version__.encode())
    for package in packages:
        for path in sorted(Path(forensics_app.__path__[0], package).rglob("*.py")):
            hasher.update(path.read_bytes())
    return hasher.hexdigest()


@cache
def _libraries() -> list[tuple[str, str]]:
    return sorted((str(one.name), str(one.version)) for one in metadata.distributions())
