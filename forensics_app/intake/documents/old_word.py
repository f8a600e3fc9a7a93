"""Word 97 to 2003 files, through a program that is installed."""

import re
import tempfile
from collections.abc import Callable
from pathlib import Path

from forensics_app.intake.archive import Archive, encrypted
from forensics_app.intake.documents import flow, word
from forensics_app.intake.faults import Refusal
from forensics_app.intake.programs import find_program, run_program
from forensics_app.intake.reading import Reading, Source

_CONVERT = "open it in Word or LibreOffice and save it as DOCX"
_HEADER, _ENCRYPTED_FLAG = b"\xec\xa5", 1
_LIBREOFFICE = ("LibreOffice/program/soffice", "LibreOffice.app/Contents/MacOS/soffice")
_LINK_FIELD = re.compile(rb"\x13\s*(?:INCLUDE\w*|IMPORT|LINK|DDE\w*)\s", re.IGNORECASE)
_PROVIDERS = "ucb.Configuration/ContentProviders/Local/SecondaryKeys/Office/ProviderData/Provider"
# A profile of its own, in which a document can run no macro and follow no link. LibreOffice asks
# a server about a linked picture even so, unless its handlers for network addresses are removed.
_SETTINGS = {
    "Office.Common/Security/Scripting": {
        "DisableMacrosExecution": "true",
        "DisableActiveContent": "true",
        "BlockUntrustedRefererLinks": "true",
    },
    **{
        f"{_PROVIDERS}{number}": {"ServiceName": ""}
        for number in ("3", "4", "4a", "6", "12", "12a", "12b", "43", "999")
    },
}


def read(source: Source) -> Reading:
    _check_contents(source.data)
    installed = converters()
    for program, convert in installed:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            copy = Path(folder, "work.doc")
            copy.write_bytes(source.data)
            if reading := convert(program, copy):
                return reading
    if installed:
        raise Refusal(f"is an old Word file that is damaged or could not be converted; {_CONVERT}")
    raise Refusal(f"is an old Word file, which needs LibreOffice or antiword installed; {_CONVERT}")


def converters() -> list[tuple[str, Callable[[str, Path], Reading | None]]]:
    """The programs that are installed, best first, each with the function that drives it."""
    known = (
        (find_program("antiword"), _by_antiword),  # first, since it cannot follow links at all
        (find_program("soffice", *_LIBREOFFICE), _by_libreoffice),
    )
    return [(program, convert) for program, convert in known if program]


def _check_contents(data: bytes) -> None:
    """Excel, Outlook and every encrypted Office file share this container."""
    sectors = range(512, len(data) - 12, 512)
    header = next((at for at in sectors if data.startswith(_HEADER, at)), None)
    if "EncryptedPackage".encode("utf-16-le") in data or (
        header and data[header + 11] & _ENCRYPTED_FLAG
    ):
        raise encrypted()
    if not header and "WordDocument".encode("utf-16-le") not in data:
        raise Refusal("is an old Office file that is cut short or not from Word; export it as PDF")


def _by_antiword(program: str, copy: Path) -> Reading | None:
    output = run_program([program, "-w", "0", "-m", "UTF-8.txt", str(copy)])
    if output is None:
        return None
    text = output.decode(errors="replace")
    left_out = ["pictures"] if "[pic]" in text else []
    paragraphs = flow.PARAGRAPH_END.join(text.replace("[pic]", "").splitlines())
    reading = Reading("DOC", notes=["The text was extracted by antiword."])
    return flow.finish(reading, flow.unmarked(paragraphs), left_out)


def _by_libreoffice(program: str, copy: Path) -> Reading | None:
    if _LINK_FIELD.search(copy.read_bytes().replace(b"\0", b"")):
        raise Refusal(
            "is an old Word file with links to other files, which LibreOffice might open; "
            "install antiword, or ask for a DOCX or PDF copy"
        )
    profile = copy.with_name("profile")
    (profile / "user").mkdir(parents=True)
    (profile / "user" / "registrymodifications.xcu").write_text(_settings(), encoding="utf-8")
    conversion = ["--infilter=MS Word 97", "--convert-to", "docx", "--outdir", str(copy.parent)]
    own_profile = f"-env:UserInstallation={profile.as_uri()}"
    run_program([program, own_profile, "--headless", *conversion, str(copy)])
    if not (converted := copy.with_suffix(".docx")).exists():
        return None
    reading = word.read(Archive(converted.read_bytes()))
    notes = ["The file was converted by LibreOffice.", *reading.notes]
    return Reading("DOC", text=reading.text, notes=notes)  # the copy's metadata is LibreOffice's


def _settings() -> str:
    items = "".join(
        f'<item oor:path="/org.openoffice.{path}"><prop oor:name="{name}" oor:op="fuse">'
        f"<value>{value}</value></prop></item>"
        for path, values in _SETTINGS.items()
        for name, value in values.items()
    )
    return f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
