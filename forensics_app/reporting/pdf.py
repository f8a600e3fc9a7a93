"""Writes the expert report."""

import contextlib
import os
import secrets
from pathlib import Path

from forensics_app.records.errors import ForensicsError
from forensics_app.records.report import ReportContent, ReportOptions
from forensics_app.reporting.assets import Assets
from forensics_app.reporting.document import report_html
from forensics_app.reporting.typesetting import typeset

_DEFAULTS = ReportOptions()


def write_pdf(
    content: ReportContent, path: str | Path, options: ReportOptions = _DEFAULTS
) -> tuple[str, ...]:
    """Writes PDF/A-2b, and returns warnings for the user.

    Equal content gives equal bytes on one installation. On any fault, a file already at `path`
    is left as it was.
    """
    if (bates := options.bates) and not (0 <= bates.start < 10**12 and 1 <= bates.width <= 12):
        raise ForensicsError(
            "Bates numbers have 1 to 12 digits and cannot be negative; change the start or width."
        )
    assets = Assets()
    pdf, warnings = typeset(report_html(content, options, assets), assets)
    _replace(Path(path), pdf)
    return warnings


def _replace(path: Path, data: bytes) -> None:
    draft = path.parent / f".report-{secrets.token_hex(4)}.part"
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise ForensicsError(
            f"The report cannot be written to {path} ({error.strerror}); close it if it is open "
            "elsewhere, or choose a file in a folder that exists and has room."
        ) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
