"""What is analysed of a work, as a file."""

import io

from forensics_app.records.work import Kind, Work

SUFFIXES: dict[Kind, str] = {"image": ".png", "text": ".txt"}


def analysed_bytes(work: Work) -> bytes:
    """PNG or UTF-8, with nothing lost."""
    if work.picture is None:
        return (work.text or "").encode()
    file = io.BytesIO()
    work.picture.save(file, "PNG", compress_level=2)
    return file.getvalue()
