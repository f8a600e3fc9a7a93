"""The product's entry in the desktop's menu, for this user alone."""

import io
import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import resvg_py
from PIL import Image

from forensics_app import __version__
from forensics_app.intake.programs import find_program
from forensics_app.records.errors import ForensicsError
from forensics_app.records.paths import ICON

_NAME = "CC:DAE Forensics"
_FILE_NAME = "CC-DAE Forensics"  # Windows and the Finder allow no colon
_ID = "ccdae-forensics"
_PURPOSE = "Compare pictures and texts, and report the evidence"
# -P keeps the current folder, which may hold a client's files, off the import path.
_ARGUMENTS = ("-P", "-m", "forensics_app.cli")
# A menu starts a program without the shell's variables, so these are written into the entry.
_KEPT = (
    *("FORENSICS_CACHE", "FORENSICS_CACHE_GB", "FORENSICS_OCR_LANGUAGE", "HF_HOME", "HF_HUB_CACHE"),
    "FORENSICS_CALIBRATIONS",
    *("PATH", "TESSDATA_PREFIX"),  # for a Tesseract that no administrator installed
)
# Values come through the environment, so that no path is ever read as PowerShell.
_MAKE_LINK = (
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK_PATH); "
    "$link.TargetPath = $env:LINK_TARGET; $link.Arguments = $env:LINK_ARGUMENTS; "
    "$link.IconLocation = $env:LINK_ICON; $link.Description = $env:LINK_PURPOSE; "
    "$link.WorkingDirectory = $env:USERPROFILE; $link.Save()"
)


def add_shortcut(system: str = sys.platform) -> Path:
    """It opens the window with the Python that runs now, and replaces an earlier entry."""
    entry, icon = _places(system)
    write = {"win32": _write_link, "darwin": _write_bundle}.get(system, _write_desktop_entry)
    with _faults_explained(entry):
        for path in (entry, icon):
            path.parent.mkdir(parents=True, exist_ok=True)
        _write_icon(icon)
        write(entry, icon)
    return entry


def remove_shortcut(system: str = sys.platform) -> Path | None:
    """Returns where the entry was, or None if there was none."""
    entry, icon = _places(system)
    existed = entry.exists()
    with _faults_explained(entry):
        icon.unlink(missing_ok=True)
        if entry.is_dir():
            shutil.rmtree(entry)
        else:
            entry.unlink(missing_ok=True)
    return entry if existed else None


def _places(system: str) -> tuple[Path, Path]:
    """Of the entry, and of its icon."""
    if system == "win32":
        roaming = Path(os.environ.get("APPDATA") or Path.home() / "AppData" / "Roaming")
        menu = roaming / "Microsoft" / "Windows" / "Start Menu" / "Programs"
        return menu / f"{_FILE_NAME}.lnk", roaming / _ID / "icon.ico"
    if system == "darwin":
        bundle = Path.home() / "Applications" / f"{_FILE_NAME}.app"
        return bundle, bundle / "Contents" / "Resources" / "icon.icns"
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    icons = data / "icons" / "hicolor" / "scalable" / "apps"
    return data / "applications" / f"{_ID}.desktop", icons / f"{_ID}.svg"


def _write_icon(path: Path) -> None:
    if path.suffix == ".svg":
        shutil.copyfile(ICON, path)
    else:
        drawn = resvg_py.svg_to_bytes(svg_string=ICON.read_text("utf-8"), width=1024, height=1024)
        Image.open(io.BytesIO(bytes(drawn))).save(path)


def _command() -> list[str]:
    settings = [f"{name}={os.environ[name]}" for name in _KEPT if name in os.environ]
    return ["/usr/bin/env", *settings, sys.executable, *_ARGUMENTS]


def _write_desktop_entry(entry: Path, icon: Path) -> None:
    # The specification has two layers of escapes: for an argument, and then for any value.
    words = ('"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"' for word in _command())
    fields = {
        "Type": "Application",
        "Name": _NAME,
        "Comment": _PURPOSE,
        "Exec": " ".join(words).replace("%", "%%") + " %f",
        "Icon": str(icon),
        "Terminal": "false",
        "Categories": "Office;",
        "StartupWMClass": _ID,
    }
    escapes = str.maketrans({"\\": "\\\\", "\n": "\\n"})
    lines = (f"{key}={value.translate(escapes)}\n" for key, value in fields.items())
    entry.write_text("".join(["[Desktop Entry]\n", *lines]), encoding="utf-8")


def _write_bundle(bundle: Path, icon: Path) -> None:
    launcher = bundle / "Contents" / "MacOS" / "forensics"
    launcher.parent.mkdir(exist_ok=True)
    launcher.write_text(f"#!/bin/sh\nexec {shlex.join(_command())}\n", encoding="utf-8")
    launcher.chmod(0o755)
    about = {
        "CFBundleName": _FILE_NAME,
        "CFBundleIdentifier": f"local.{_ID}",
        "CFBundleShortVersionString": __version__,
        "CFBundlePackageType": "APPL",
        "CFBundleExecutable": launcher.name,
        "CFBundleIconFile": icon.name,
    }
    (bundle / "Contents" / "Info.plist").write_bytes(plistlib.dumps(about))


def _write_link(link: Path, icon: Path) -> None:
    """A link holds no variables, and needs none: Windows gives a user's to every program."""
    if (powershell := find_program("powershell") or find_program("pwsh")) is None:
        raise ForensicsError("A shortcut needs PowerShell, which was not found; add it to PATH.")
    values = {
        "LINK_PATH": str(link),
        "LINK_TARGET": str(Path(sys.executable).with_name("pythonw.exe")),  # it has no console
        "LINK_ARGUMENTS": " ".join(_ARGUMENTS),
        "LINK_ICON": str(icon),
        "LINK_PURPOSE": _PURPOSE,
    }
    made = subprocess.run(
        [powershell, "-NoProfile", "-NonInteractive", "-Command", _MAKE_LINK],
        env=os.environ | values,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    if made.returncode or not link.is_file():
        raise ForensicsError(
            "PowerShell did not make the shortcut, which a policy may forbid; make one by hand "
            f'to "{values["LINK_TARGET"]}" {values["LINK_ARGUMENTS"]}'
        )


@contextmanager
def _faults_explained(entry: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ForensicsError(
            f"{entry} could not be changed ({error.strerror}); check that its folder is yours."
        ) from error
