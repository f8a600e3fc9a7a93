"""Sets up CC:DAE Forensics in ./.venv, and runs the example matter.

It needs only Python 3.11 or 3.12, and can be run again at any time.
"""

import argparse
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
VENV = HERE / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PINS = HERE / "constraints.txt"
TORCH_CUDA_INDEX = "https://download.pytorch.org/whl/cu130"

DEBIAN_PACKAGES = [
    # WeasyPrint, and fonts for names in any script
    *("libpango-1.0-0", "libpangoft2-1.0-0", "libharfbuzz-subset0"),
    *("fonts-dejavu-core", "fonts-noto-core", "fonts-noto-cjk"),
    # Qt
    *("libegl1", "libgl1", "libdbus-1-3", "libxkbcommon-x11-0", "libxcb-cursor0"),
    *("libxcb-icccm4", "libxcb-image0", "libxcb-keysyms1", "libxcb-render-util0"),
    *("libxcb-shape0", "libxcb-xinerama0"),
    # scans, and old Word files
    *("tesseract-ocr", "antiword"),
]
OTHER_SYSTEMS = {
    "darwin": "brew install pango tesseract",
    "win32": "pacman -S mingw-w64-x86_64-pango   (in MSYS2, from https://www.msys2.org)",
    "linux": "sudo dnf install pango xcb-util-cursor xcb-util-wm xcb-util-keysyms tesseract",
}


def run(*command: str | Path, fault: str) -> None:
    if subprocess.run(command, cwd=HERE, check=False).returncode:
        sys.exit(fault)


def succeeds(*command: str | Path) -> bool:
    if shutil.which(command[0]) is None:
        return False
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def is_installed(package: str) -> bool:
    asked = ("dpkg-query", "--show", "--showformat=${db:Status-Status}", package)
    return subprocess.run(asked, capture_output=True, check=False).stdout.startswith(b"installed")


def install_system_libraries() -> str:
    """Returns the command that the user has to run, where this script may not."""
    if shutil.which("apt-get") is None:
        return OTHER_SYSTEMS.get(sys.platform, "")
    missing = [package for package in DEBIAN_PACKAGES if not is_installed(package)]
    if not missing:
        return ""
    install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", *missing]
    by_hand = f"sudo apt-get update && sudo {' '.join(install)}"
    if os.geteuid() != 0 and not succeeds("sudo", "-n", "true"):
        print(f"You lack the rights to install system libraries. Please run:\n\n  {by_hand}\n")
        return by_hand
    as_root = ["sudo"] * (os.geteuid() != 0) + ["env", "DEBIAN_FRONTEND=noninteractive"]
    subprocess.run([*as_root, "apt-get", "update", "-qq"], check=False)
    run(*as_root, *install, fault=f"The system libraries could not be installed; run: {by_hand}")
    return ""


def install_packages(heic: bool) -> None:
    if not succeeds(PYTHON, "-m", "pip", "--version"):
        try:
            venv.create(VENV, with_pip=True, clear=True)
        except (OSError, subprocess.CalledProcessError):
            sys.exit(f"{VENV} could not be made; on Debian or Ubuntu, install python3-venv.")
    pip = (PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-c", PINS)
    fault = "The Python packages could not be installed; check the network and the disk space."
    run(*pip, "--editable", ".[dev,heic]" if heic else ".[dev]", fault=fault)
    has_cuda = "import sys, torch; sys.exit(torch.version.cuda is None)"
    if succeeds("nvidia-smi", "--list-gpus") and not succeeds(PYTHON, "-c", has_cuda):
        print("There is an NVIDIA card, so torch's CUDA build replaces the CPU build.")
        from_torch = ("--extra-index-url", TORCH_CUDA_INDEX)
        run(*pip, *from_torch, f"{pinned('torch')}+{TORCH_CUDA_INDEX.rsplit('/')[-1]}", fault=fault)


def pinned(package: str) -> str:
    lines = PINS.read_text(encoding="utf-8").splitlines()
    return next(line for line in lines if line.startswith(f"{package}=="))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-demo", action="store_true", help="do not run the example matter")
    parser.add_argument("--no-window", action="store_true", help="do not open it at the end")
    parser.add_argument("--heic", action="store_true", help="read HEIC too (adds a GPL library)")
    given = parser.parse_args()
    if sys.version_info < (3, 11):  # noqa: UP036 (this script may meet any Python)
        sys.exit("This needs Python 3.11 or 3.12; install one, and run this script with it.")

    print("1. System libraries", flush=True)
    by_hand = install_system_libraries()
    print(f"2. Python packages, in {VENV}", flush=True)
    install_packages(given.heic)
    print("3. Models (1.2 GB, downloaded once)", flush=True)
    run(PYTHON, "-m", "forensics_app.models.fetch", fault="Set-up stopped; run it again.")
    if not succeeds(PYTHON, "-c", "import weasyprint, PySide6.QtWidgets"):
        sys.exit(f"System libraries are missing. Run this, and then set up again:\n\n  {by_hand}")
    if not given.no_demo:
        print("4. The example matter (some minutes on a CPU)", flush=True)
        window = ["--no-window"] * given.no_window
        run(PYTHON.with_name("forensics"), "demo", *window, fault="The example did not finish.")


if __name__ == "__main__":
    main()
