"""Sets up CC:DAE Forensics in ./.venv, and runs the example matter.

It needs only Python 3.11 or 3.12, and can be run again at any time.
"""

import argparse
import os
import shutil
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036 (this script may meet any Python)
    sys.exit("This needs Python 3.11 or 3.12; install one, and run this script with it.")

from forensics_app.jobs.doctor.fixes import CARD_QUERY, DEBIAN, torch_arguments, torch_build

HERE = Path(__file__).resolve().parent
VENV = HERE / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
FORENSICS = (PYTHON, "-m", "forensics_app.cli")
PINS = HERE / "constraints.txt"


def run(*command: str | Path, fault: str) -> None:
    if subprocess.run(command, cwd=HERE, check=False).returncode:
        sys.exit(fault)


def succeeds(*command: str | Path) -> bool:
    if shutil.which(command[0]) is None:
        return False
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def output_of(*command: str | Path) -> str:
    """Empty if the program is missing or fails."""
    if shutil.which(command[0]) is None:
        return ""
    ran = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    return "" if ran.returncode else ran.stdout.strip()


def is_installed(package: str) -> bool:
    asked = ("dpkg-query", "--show", "--showformat=${db:Status-Status}", package)
    return output_of(*asked).startswith("installed")


def may_use_sudo() -> bool:
    if succeeds("sudo", "-n", "true"):
        return True
    if shutil.which("sudo") is None or not sys.stdin.isatty():
        return False
    print("Installing them needs your password.", flush=True)
    return subprocess.run(["sudo", "-v"], check=False).returncode == 0


def install_system_libraries() -> None:
    """With apt alone. Elsewhere the check that follows says what is missing, and its fix."""
    if shutil.which("apt-get") is None:
        return
    wanted = " ".join(DEBIAN.values()).split()
    if find_spec("ensurepip") is None:  # Debian's Python comes without it
        wanted.append(f"python3.{sys.version_info.minor}-venv")
    if not (missing := [package for package in wanted if not is_installed(package)]):
        return
    install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", *missing]
    by_hand = f"sudo apt-get update && sudo {' '.join(install)}"
    if os.geteuid() != 0 and not may_use_sudo():
        print(f"You lack the rights to install system libraries. Please run:\n\n  {by_hand}\n")
        return
    as_root = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive"]
    subprocess.run([*as_root, "apt-get", "update", "-qq"], check=False)
    run(*as_root, *install, fault=f"The system libraries could not be installed; run: {by_hand}")


def install_packages(heic: bool) -> None:
    if not succeeds(PYTHON, "-m", "pip", "--version"):
        try:
            venv.create(VENV, with_pip=True, clear=True, symlinks=os.name != "nt")
        except (OSError, subprocess.CalledProcessError):
            sys.exit(f"{VENV} could not be made; on Debian or Ubuntu, install python3-venv.")
    pip = (PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-c", PINS)
    fault = "The Python packages could not be installed; check the network and the disk space."
    run(*pip, "--editable", ".[dev,heic]" if heic else ".[dev]", fault=fault)
    install_cuda_build(pip)


def install_cuda_build(pip: tuple[str | Path, ...]) -> None:
    """Takes the build of torch that suits an NVIDIA card. Without it the CPU serves."""
    card = output_of("nvidia-smi", *CARD_QUERY).partition("\n")[0]
    installed = output_of(PYTHON, "-c", "import torch; print(torch.version.cuda)") if card else ""
    if (build := torch_build(card)) in (None, f"cu{installed}".replace(".", "")):
        return
    print(f"There is an NVIDIA card, so torch's {build} build replaces this one.", flush=True)
    pins = dict(line.partition("==")[::2] for line in PINS.read_text("utf-8").splitlines())
    if subprocess.run([*pip, *torch_arguments(pins["torch"], str(build))], check=False).returncode:
        print("That build could not be installed, so models will run on the CPU.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-demo", action="store_true", help="do not run the example matter")
    parser.add_argument("--no-window", action="store_true", help="do not open it at the end")
    parser.add_argument("--heic", action="store_true", help="read HEIC too (adds a GPL library)")
    parser.add_argument(
        "--models", metavar="DIR", type=Path, help="take the models from an exported folder"
    )
    given = parser.parse_args()

    print("1. System libraries", flush=True)
    install_system_libraries()
    print(f"2. Python packages, in {VENV}", flush=True)
    install_packages(given.heic)
    print("3. Models", flush=True)
    carried = ["--import", given.models.resolve()] if given.models else []
    run(*FORENSICS, "models", *carried, fault="Set-up stopped; run it again.")
    print("4. A check of all that", flush=True)
    run(*FORENSICS, "doctor", fault="Set-up stopped; run it again once that is fixed.")
    if not given.no_demo:
        print("5. The example matter (about a minute)", flush=True)
        window = ["--no-window"] if given.no_window else []
        run(*FORENSICS, "demo", *window, fault="The example did not finish.")


if __name__ == "__main__":
    main()
