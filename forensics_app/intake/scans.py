"""Text from pictures of pages, by Tesseract."""

import io
import os
from collections.abc import Iterator
from itertools import groupby

from PIL import Image

from forensics_app.intake.faults import NothingToRead, Refusal
from forensics_app.intake.programs import find_program, run_program
from forensics_app.intake.reading import Reading

INSTALL_TESSERACT = "install Tesseract (on Debian, tesseract-ocr)"
_LEGIBLE_CONFIDENCE = 60  # of 100; what it makes of a painting scores lower
_MOST_ROWS = 30_000  # Tesseract counts pixels in 16 bits
_AUTOMATIC, _FIND_ORIENTATION = "3", "1"


class Recogniser:
    def __init__(self, program: str) -> None:
        self._program = program
        self._language = os.environ.get("FORENSICS_OCR_LANGUAGE") or "eng"
        self._confidences: list[float] = []

    @classmethod
    def find(cls) -> "Recogniser | None":
        places = ("Tesseract-OCR/tesseract", "Programs/Tesseract-OCR/tesseract")
        program = find_program("tesseract", *places)
        return cls(program) if program else None

    @classmethod
    def required(cls) -> "Recogniser":
        if recogniser := cls.find():
            return recogniser
        raise Refusal(f"is a scan, with no text layer; {INSTALL_TESSERACT} or read it as a picture")

    def identity(self) -> tuple[str, ...]:
        """Names all that decides what it reads: the program, the language and the version."""
        return self._program, self._language, self._banner()

    def _banner(self) -> str:
        return (run_program([self._program, "--version"]) or b"").decode(errors="replace")

    def read(self, picture: Image.Image) -> str:
        """A line for each printed line; nothing if the page is not legible."""
        return "\n".join(filter(None, map(self._read_piece, _pieces(picture.convert("L")))))

    def _read_piece(self, grey: Image.Image) -> str:
        page = io.BytesIO()
        grey.save(page, "PPM")  # never the user's own bytes
        for layout in (_AUTOMATIC, _FIND_ORIENTATION):
            words = self._words(page.getvalue(), layout)
            if not words:
                break
            confidences = [float(word[10]) for word in words]
            if sum(confidences) >= _LEGIBLE_CONFIDENCE * len(words):
                self._confidences += confidences
                lines = groupby(words, key=lambda word: word[2:5])
                return "\n".join(" ".join(word[11] for word in line) for _, line in lines)
        return ""

    def _words(self, page: bytes, layout: str) -> list[list[str]]:
        options = ["-l", self._language, "--psm", layout, "-c", "tessedit_create_tsv=1"]
        table = run_program([self._program, "stdin", "stdout", *options], page)
        if table is None and layout == _AUTOMATIC:
            raise Refusal(
                f"is a scan that Tesseract failed to read in the language {self._language!r}; "
                "install that language's data, or read the file as a picture"
            )
        rows = (row.split("\t") for row in (table or b"").decode(errors="replace").splitlines())
        return [row for row in rows if len(row) == 12 and row[0] == "5" and row[11].strip()]

    def conclude(self, reading: Reading) -> None:
        """Records that the words are a machine's reading, and by which version."""
        if self._confidences:
            version = " ".join(["Tesseract", *self._banner().split()[1:2]])
            mean = sum(self._confidences) / len(self._confidences)
            reading.notes.append(
                f"Scanned text was recognised by {version} (language {self._language}, mean "
                f"confidence {mean:.0f} of 100); check quotations against the original."
            )


def _pieces(grey: Image.Image) -> Iterator[Image.Image]:
    """A screenshot that is too tall for Tesseract is cut between lines, at the plainest row."""
    top = 0
    while grey.height - top > _MOST_ROWS:
        rows = range(top + _MOST_ROWS, top + _MOST_ROWS * 9 // 10, -1)
        cut = min(rows, key=lambda row: grey.crop((0, row, grey.width, row + 1)).entropy())
        yield grey.crop((0, top, grey.width, cut))
        top = cut
    yield grey.crop((0, top, *grey.size))


def read_as_scan(reading: Reading) -> None:
    """Replaces the reading's picture with the words in it."""
    assert reading.picture is not None
    if (recogniser := Recogniser.find()) is None:
        raise Refusal(f"is a picture, and was not read for any words in it; {INSTALL_TESSERACT}")
    reading.text, reading.picture, reading.paged = recogniser.read(reading.picture), None, True
    if not reading.text:
        raise NothingToRead("shows no legible text; read it as a picture")
    recogniser.conclude(reading)
