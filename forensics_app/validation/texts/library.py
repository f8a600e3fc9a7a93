"""The public-domain texts, in a part that thresholds are set on and a part that is quoted."""

from functools import cache
from pathlib import Path
from typing import Any

from forensics_app.analysis.texts.align import prepare
from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.intake.read import read_work
from forensics_app.records.alignment import SENTENCE_MODEL
from forensics_app.records.errors import ForensicsError
from forensics_app.records.work import Text
from forensics_app.validation.suites import SuiteOptions

CREDIT = (
    "Public-domain texts from MIT Shakespeare, Project Gutenberg and Standard Ebooks. The models "
    "may have met them in training."
)
RETELLERS = ("lamb", "nesbit")


class Library:
    """A folder with one subfolder for each author, in which a play and its tales share a name."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.text = cache(self._read)

    @property
    def plays(self) -> list[str]:
        names = sorted(path.stem for path in (self._folder / "shakespeare").glob("*.txt"))
        if len(names) < 4:
            raise ForensicsError(
                f"{self._folder} has fewer than four plays in a folder named shakespeare; "
                "give the pd-texts folder."
            )
        return names

    def part(self, author: str, tuning: bool) -> list[str]:
        """Every other play, with Lamb's tale of it, is for tuning. Nesbit's tales never are."""
        if author == "nesbit":
            return [] if tuning else self.plays
        return self.plays[0 if tuning else 1 :: 2]

    def _read(self, author: str, name: str) -> PreparedText:
        return prepared_file(self._folder / author / f"{name}.txt")


def prepared_file(path: Path) -> PreparedText:
    if not isinstance(work := read_work(path), Text):
        raise ForensicsError(f"{path} is not a text; give the folder that holds this suite's data.")
    return prepare(work)


def conditions(options: SuiteOptions, **rates: str) -> dict[str, Any]:
    """Of a suite that runs the alignment alone."""
    return {
        "kind": "text",
        "part": "tuning" if options.tuning else "held out",
        "encoder": SENTENCE_MODEL,
        "seed": options.settings.seed,
        "rates": rates,
    }
