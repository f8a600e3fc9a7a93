"""What to install, on each system. `install.py` reads this too, so it imports no library."""

import shutil
import sys
from pathlib import Path

CARD_QUERY = ("--query-gpu=name,compute_cap,driver_version", "--format=csv,noheader")  # nvidia-smi

DEBIAN = {
    "pango": "libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0",
    "fonts": "fonts-dejavu-core fonts-noto-core fonts-noto-cjk",
    "qt": "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 "
    "libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-render-util0 "
    "libxcb-shape0 libxcb-xinerama0",
    "pandoc": "pandoc",
    "tesseract": "tesseract-ocr",
    "old word": "antiword",
}
_FEDORA = {
    "pango": "pango",
    "fonts": "dejavu-sans-fonts default-fonts",
    "qt": "libglvnd-egl libglvnd-glx libxkbcommon-x11 xcb-util-cursor xcb-util-image "
    "xcb-util-keysyms xcb-util-renderutil xcb-util-wm",
    "pandoc": "pandoc",
    "tesseract": "tesseract",
    "old word": "libreoffice-writer",
}
_ELSEWHERE = {
    "pango": "Set up again from a Python that has Pango beside it: "
    "micromamba create -n forensics -c conda-forge python=3.12 pango pandoc tesseract",
    "pandoc": "Install pandoc 2.17 or later, and have its folder on PATH.",
    "fonts": "Install Noto fonts for those scripts.",
    "qt": "Install the libraries that Qt 6 needs for this desktop.",
    "tesseract": "Install Tesseract, and have its folder on PATH.",
    "old word": "Install LibreOffice, or have such files saved as DOCX.",
}
_PORTABLE = ("pango", "pandoc", "tesseract")  # conda-forge and Homebrew have them by these names


def system_fix(part: str) -> str:
    """How to install a part that `DEBIAN` names, on this system."""
    if shutil.which("apt-get"):
        return f"Run: sudo apt-get install {DEBIAN[part]}"
    if shutil.which("dnf"):
        return f"Run: sudo dnf install {_FEDORA[part]}"
    if part in _PORTABLE and Path(sys.base_prefix, "conda-meta").is_dir():
        return f"Run: micromamba install -p {_quoted(sys.base_prefix)} -c conda-forge {part}"
    if part in _PORTABLE and shutil.which("brew"):
        return f"Run: brew install {part}"
    return _ELSEWHERE[part]


def pip_fix(*arguments: str) -> str:
    """An install command for the environment that this process runs in."""
    return f"Run: {_quoted(sys.executable)} -m pip install {' '.join(map(_quoted, arguments))}"


def torch_build(card: str) -> str | None:
    """The CUDA build of torch that suits a line of `CARD_QUERY`'s answer, if any does."""
    try:
        *_, said, version = card.split(",")
        capability, driver = float(said), int(version.partition(".")[0])
    except ValueError:
        return None
    if capability >= 7.5 and driver >= 580:
        return "cu130"
    return "cu126" if 5.0 <= capability <= 9.0 and driver >= 525 else None


def torch_arguments(version: str, build: str) -> tuple[str, ...]:
    """What pip is given to install a CUDA build."""
    index = f"https://download.pytorch.org/whl/{build}"
    return f"torch=={version}+{build}", "--extra-index-url", index


def _quoted(word: str) -> str:
    """Double quotes mean the same to the shells of every system."""
    return f'"{word}"' if set(word) & set(" <>()&'") else word
