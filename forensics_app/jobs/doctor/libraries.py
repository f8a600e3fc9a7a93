"""Checks the Python packages, and the system's libraries, fonts and programs."""

import os
import platform
import sys
from collections.abc import Iterator
from importlib import metadata

from packaging.requirements import Requirement

from forensics_app.jobs.doctor.diagnosis import Broken, Diagnosis, probe
from forensics_app.jobs.doctor.fixes import pip_fix, system_fix
from forensics_app.reporting.wording import series

_PRODUCT = "ccdae-forensics"
# Those with compiled code, which can be present and still fail. torch and Qt have their own checks.
_COMPILED = {
    "numpy": "numpy",
    "pillow": "PIL.Image",
    "scipy": "scipy.linalg",
    "opencv-python-headless": "cv2",
    "cryptography": "cryptography.hazmat.primitives.ciphers.aead",
    "lxml": "lxml.etree",
    "pypdfium2": "pypdfium2",
    "resvg-py": "resvg_py",
    "safetensors": "safetensors",
    "tokenizers": "tokenizers",
}
_SCRIPTS = {
    "Arabic": "\u0639",
    "Chinese": "\u4e2d",
    "Devanagari": "\u0915",
    "Hebrew": "\u05e9",
    "Japanese": "\u304b",
    "Korean": "\ud55c",
    "Thai": "\u0e01",
}
# Pango is loaded first and alone, so that its own words name the library that is missing.
_PDF = """
from forensics_app.records.paths import reveal_pango
reveal_pango()
import weasyprint
from forensics_app.reporting.assets import Assets
from forensics_app.reporting.pdf import typeset
_, warnings = typeset({page!a}, Assets())
found = weasyprint.__version__, " ".join(warnings)
"""
_OWN_FONTS = """
from PIL import ImageFont
from forensics_app.records.paths import shipped_folder
found = len([ImageFont.truetype(f) for f in shipped_folder("templates").glob("fonts/*.ttf")])
if not found:
    raise FileNotFoundError("they are missing")
"""
_QT = """
from PySide6 import QtCore, QtWidgets
found = QtCore.qVersion()
"""
# Where its X11 plug-in lacks a library, Qt blames the wrong one. The loader names the right one.
_X11 = """
import ctypes
plugins = QtCore.QLibraryInfo.path(QtCore.QLibraryInfo.LibraryPath.PluginsPath)
ctypes.CDLL(f"{plugins}/platforms/libqxcb.so")
"""


def check_packages() -> Diagnosis:
    declared = map(Requirement, metadata.requires(_PRODUCT) or ())
    needed = [each for each in declared if each.marker is None]
    if unmet := [str(each) for each in needed if not _is_met(each)]:
        found = f"Missing or too old: {', '.join(unmet)}."
        return Diagnosis("packages", "fault", found, pip_fix(*unmet))
    try:
        probe(f"import {', '.join(_COMPILED.values())}")
    except Broken:
        for package, module in _COMPILED.items():
            try:
                probe(f"import {module}")
            except Broken as fault:
                found = f"{package} cannot be loaded ({fault})."
                return Diagnosis("packages", "fault", found, reinstall(package))
        raise
    found = f"All {len(needed)} are installed, on Python {platform.python_version()}."
    return Diagnosis("packages", "ok", found)


def reinstall(package: str) -> str:
    """The fix for a damaged package. It keeps the version, since results may depend on it."""
    if (version := _version(package)) is None:
        return pip_fix(package)
    return pip_fix("--force-reinstall", f"{package}=={version.partition('+')[0]}")


def check_reports() -> Iterator[Diagnosis]:
    """Sets a page in several scripts, as a report would."""
    lacking = None
    try:
        version, warnings = probe(_PDF.format(page=f"<p>A {' '.join(_SCRIPTS.values())}"))
    except Broken as fault:
        fix = system_fix("pango") if "load library" in str(fault) else reinstall("weasyprint")
        yield Diagnosis("pdf", "fault", f"No PDF can be written ({fault}).", fix)
    else:
        yield Diagnosis("pdf", "ok", f"WeasyPrint {version} and Pango set a page.")
        lacking = [name for name, sign in _SCRIPTS.items() if f"U+{ord(sign):04X}" in warnings]
    yield _fonts(lacking)


def check_window() -> Diagnosis:
    is_linux = sys.platform == "linux"
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    has_screen = not is_linux or any(map(os.environ.get, screens))
    code = _QT + (_X11 if is_linux else "") + ("QtWidgets.QApplication([])" if has_screen else "")
    try:
        version = probe(code)
    except Broken as fault:
        if "shared object" in str(fault):
            fix = system_fix("qt")
        elif "display" in str(fault):
            fix = "Run this on a desktop, or check that DISPLAY names one that is running."
        else:
            fix = reinstall("pyside6-essentials")
        return Diagnosis("window", "fault", f"The window cannot open ({fault}).", fix)
    if has_screen:
        return Diagnosis("window", "ok", f"Qt {version} starts.")
    return Diagnosis(
        "window",
        "warning",
        f"Qt {version} loads, but there is no display.",
        "Open the window on a desktop. The commands need none.",
    )


def check_programs() -> Iterator[Diagnosis]:
    # They need libraries that may be broken, and the other checks must run even so.
    from forensics_app.intake.documents.old_word import converters
    from forensics_app.intake.scans import Recogniser
    from forensics_app.reporting.word.document import find_pandoc

    if pandoc := find_pandoc():
        yield Diagnosis("word", "ok", f"Word copies of reports are written by {pandoc}.")
    else:
        found = "No Word copy, and so no final report, can be written without pandoc."
        yield Diagnosis("word", "fault", found, system_fix("pandoc"))
    if Recogniser.find():
        yield Diagnosis("scans", "ok", "Tesseract is installed.")
    else:
        found = "Tesseract is not installed, so scans can be read only as pictures."
        yield Diagnosis("scans", "warning", found, system_fix("tesseract"))
    if programs := [program for program, _ in converters()]:
        yield Diagnosis("doc", "ok", f"Old Word files are read by {programs[0]}.")
    else:
        found = "Old Word files cannot be read without antiword or LibreOffice."
        yield Diagnosis("doc", "warning", found, system_fix("old word"))


def _fonts(lacking: list[str] | None) -> Diagnosis:
    """`lacking` names the scripts that have no font. It is None where no page could be set."""
    try:
        own = f"The report’s {probe(_OWN_FONTS)} fonts are whole"
    except Broken as fault:
        found = f"The report’s own fonts cannot be read ({fault})."
        return Diagnosis("fonts", "fault", found, "Install CC:DAE Forensics again.")
    if lacking is None:
        found = f"{own}, but the system’s could not be tried."
        return Diagnosis("fonts", "warning", found, "Fix the PDF fault, and check again.")
    if lacking:
        found = f"{own}, but {series(lacking)} would print as boxes."
        return Diagnosis("fonts", "warning", found, system_fix("fonts"))
    return Diagnosis("fonts", "ok", f"{own}, and the system has {series(list(_SCRIPTS))}.")


def _is_met(requirement: Requirement) -> bool:
    version = _version(requirement.name)
    return version is not None and requirement.specifier.contains(version, prereleases=True)


def _version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None
