"""Large works, and files past the limits.

`python -m tests.intake.large_files` prints what each costs to read or refuse.
"""

import gzip
import struct
import subprocess
import sys
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path

import psutil
from PIL import Image

from forensics_app.intake import limits
from tests.intake import samples
from tests.intake.samples import LINES, docx_parts, pdf, saved, typed, zipped

_READ = """
import sys
from forensics_app.intake.read import read_work
try: print(read_work(sys.argv[1]).kind)
except Exception as error: print(error)
"""


def large_scan(mode, format_name, **options):
    scan = Image.new(mode, (15_000, 10_000), "white")
    scan.paste("black", (0, 0, 7_500, 10_000))
    return saved(scan, format_name, **options)


def long_book(lines):
    return pdf(*(typed([f"Page {number}", *lines]) for number in range(1, 1001)))


def expanding_pdf(million_shapes):
    packer, million = zlib.compressobj(1), b"0 0 1 1 re f " * 10**6
    packed = b"".join(packer.compress(million) for _ in range(million_shapes)) + packer.flush()
    return pdf((zlib.compress(packed), b"/Filter[/FlateDecode/FlateDecode]"))


def _laughs():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    return zipped(docx_parts("<w:t>&e9;</w:t>", f'<!DOCTYPE d [<!ENTITY e0 "ha">{entities}]>'))


def _many_passes():
    data = saved(samples.flag(), "JPEG", progressive=True)
    return data[:-2] + data[data.rindex(b"\xff\xda") : -2] * 600 + data[-2:]


PAST_A_LIMIT = {
    "pixels": lambda: samples.png_header(20_000, 20_000),
    "far more pixels": lambda: samples.png_header(10**6, 10**6),
    "one long side": lambda: samples.png_header(1, 10**8),
    "PSD pixels": lambda: struct.pack(">4sH6xHIIHH", b"8BPS", 1, 3, 30_000, 30_000, 8, 3),
    "JPEG passes": _many_passes,
    "pages": lambda: "page\f" * 10_001,
    "PDF pages": lambda: pdf(*[(b"", b" ")] * 10_001),
    "characters": lambda: b"a" * (limits.MAX_TEXT_CHARACTERS + 1),
    "archive members": lambda: zipped(dict.fromkeys(map(str, range(20_001)), "")),
    "expansion": lambda: zipped(docx_parts("") | {"word/document.xml": bytes(129 * 1024**2)}),
    "SVGZ expansion": lambda: gzip.compress(b"<svg>" + bytes(129 * 1024**2), 1),
    "entities": _laughs,
    "tags": lambda: zipped(docx_parts("<a/>" * 3_000_001)),
    "XML nesting": lambda: zipped(docx_parts("<a>" * 300 + "</a>" * 300)),
    "HTML nesting": lambda: "<html>" + "<div>" * 5000 + "word",
    "style rules": lambda: "<html><style>" + "a{}" * 1_500_001 + "</style>word",
    "mail parts": lambda: "MIME-Version: 1.0" + "\nContent-Type: text/plain" * 20_001,
    "RTF nesting": lambda: r"{\rtf1" + "{" * 300,
    "Markdown nesting": lambda: "# A **b**\n" + ">" * 300 + " word",
}


def _cost(path):
    """CPU seconds and peak megabytes of a new process and its children, and what came of it."""
    seconds, peak = {}, 0
    with psutil.Popen([sys.executable, "-c", _READ, path], stdout=subprocess.PIPE) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                seconds |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
                process.wait(0.02)
        return sum(seconds.values()), peak / 1024**2, process.stdout.read().decode().strip()


def main():
    cases = {
        "150-megapixel JPEG": lambda: large_scan("RGB", "JPEG"),
        "1,000-page PDF": lambda: long_book([" ".join(LINES[:2])] * 40),
        "expanding PDF": lambda: expanding_pdf(20),
        **PAST_A_LIMIT,
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, make in cases.items():
            data, path = make(), Path(folder, "sample")
            path.write_bytes(data.encode() if isinstance(data, str) else data)
            seconds, megabytes, outcome = _cost(path)
            print(f"{name:20}{seconds:6.1f} s{megabytes:7.0f} MB  {outcome[:90]}")


if __name__ == "__main__":
    main()
