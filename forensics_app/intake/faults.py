"""Why a file cannot be read."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from forensics_app.intake.limits import MAX_FILE_BYTES, MAX_PIXELS, MAX_SIDE
from forensics_app.records.errors import Cancelled, ForensicsError


class PasswordNeeded(ForensicsError):
    """The file is encrypted, and opens if `ReadOptions.password` is right."""


class Refusal(Exception):
    """Raised by readers, which know no file names. The message completes "NAME ..."."""


class Locked(Refusal):
    """The refusal that becomes `PasswordNeeded`."""


class NothingToRead(Refusal):
    """The file is sound, but is not itself a work of the kind that is wanted. It may pack one."""


class TooMuch(Refusal):
    """The file as a whole is past a limit, so none of its parts is read."""


def empty() -> Refusal:
    return Refusal("is empty (0 bytes); obtain a complete copy")


def damaged(format_name: str) -> Refusal:
    return Refusal(f"is a damaged or cut-short {format_name} file; obtain a complete copy")


def is_archive() -> Refusal:
    return Refusal("is an archive other than ZIP; unpack it and add the files inside")


def past_limit(what: str, limit: str, fix: str = "split it into smaller files") -> Refusal:
    return Refusal(f"{what}, which is past the limit of {limit}; {fix}")


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise too_many_pixels(f"measures {width:,} × {height:,} pixels")
    if max(width, height) > MAX_SIDE:
        raise past_limit(f"is {max(width, height):,} pixels long", f"{MAX_SIDE:,}", "crop it")


def too_many_pixels(what: str) -> Refusal:
    return past_limit(what, f"{MAX_PIXELS // 10**6} megapixels", "supply a smaller copy")


def check_file_size(size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise past_limit(f"holds {size:,} bytes", f"{limit // 1024**2:,} MB")


@contextmanager
def decoding(format_name: str) -> Iterator[None]:
    """Wraps calls into a format library, which reports damage by any exception it likes."""
    try:
        yield
    except (Refusal, Cancelled, MemoryError, ImportError):
        raise
    except Exception as error:
        raise damaged(format_name) from error


def printable(name: str) -> str:
    return "".join(c if c.isprintable() or c in "\xa0\u202f\u3000" else "\ufffd" for c in name)


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Turns a refusal into the sentence that the user reads."""
    shown = printable(name)
    try:
        yield
    except Locked as refusal:
        raise PasswordNeeded(f"{shown} {refusal}.") from refusal
    except Refusal as refusal:
        raise ForensicsError(f"{shown} {refusal}.") from refusal
    except MemoryError as error:
        raise ForensicsError(
            f"{shown} needs more memory than is free; close other programs or use a smaller copy."
        ) from error


def load_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """The whole of an ordinary file, or a sentence that says why it cannot be had."""
    with naming(str(path)):
        try:
            if path.is_dir():
                raise Refusal("is a folder, and a file is needed here; name a file inside it")
            size = path.stat().st_size
            if not path.is_file():  # reading a pipe or a device might never end
                raise Refusal("is not an ordinary file; save its contents to a file first")
            check_file_size(size, limit)
            return path.read_bytes()
        except (FileNotFoundError, NotADirectoryError, ValueError) as error:
            raise Refusal("does not exist; check the name and the folder") from error
        except PermissionError as error:
            raise Refusal(
                "may not be read; close any program that holds it and check its permissions"
            ) from error
        except OSError as error:
            raise Refusal(
                f"could not be read ({error.strerror}); check the drive or copy it elsewhere"
            ) from error
