"""Pictures that Pillow decodes."""

import io
import re
import warnings
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from threading import Lock

from PIL import Image, ImageFile

from forensics_app.intake.claims import container_exif, exif_of, picture_claims
from forensics_app.intake.colour import depth_note, to_srgb
from forensics_app.intake.faults import Refusal, check_pixels, decoding, past_limit, too_many_pixels
from forensics_app.intake.limits import MAX_ANIMATION_PIXELS, MAX_JPEG_SCANS, MAX_PAGES, MAX_PIXELS
from forensics_app.intake.reading import (
    PAGE_BREAK,
    RECOGNISING,
    Reading,
    Source,
    Spot,
    check_page,
    choice_note,
)
from forensics_app.records.progress import Step
from forensics_app.records.regions import Box

Pixels = tuple[int, int, int, int]

ORIENTATION = 0x0112
_BITS_PER_SAMPLE, _PHOTOMETRIC = 258, 262
_PLUGINS = {"HEIC": "HEIF", "JPEG 2000": "JPEG2000", "WebP": "WEBP"}
_ANIMATED = ("GIF", "WebP", "PNG", "AVIF")
_TURNS = {
    2: (Image.Transpose.FLIP_LEFT_RIGHT, "Mirrored left to right"),
    3: (Image.Transpose.ROTATE_180, "Turned by 180°"),
    4: (Image.Transpose.FLIP_TOP_BOTTOM, "Mirrored top to bottom"),
    5: (Image.Transpose.TRANSPOSE, "Mirrored and turned 90° anticlockwise"),
    6: (Image.Transpose.ROTATE_270, "Turned 90° clockwise"),
    7: (Image.Transpose.TRANSVERSE, "Mirrored and turned 90° clockwise"),
    8: (Image.Transpose.ROTATE_90, "Turned 90° anticlockwise"),
}
_LONG = 3  # times its breadth, from which a picture is also looked at in strips
_LEAST_BREADTH = 300  # pixels; a narrower picture is cut as if it were this broad
_JPEG_SCAN = re.compile(rb"\xff\xda\0[\x08\x0a\x0c\x0e][\x01-\x04]")
_NEW_SUBFILE_TYPE, _WIDTH, _COMPRESSION, _SUB_DIRECTORIES, _DNG_VERSION = 254, 256, 259, 330, 50706
_SENSOR_DATA, _MAKERS_COMPRESSIONS = (32803, 34892), (32767, 32770, 32772, 34713, 65535)

_lock, _undo = Lock(), ExitStack()
_readers = 0


def read(source: Source) -> Reading:
    (reading,) = read_each(replace(source, wanted=(source.options,)))
    return reading


def read_each(source: Source) -> Generator[Reading]:
    with opened(source.data, source.format) as image:
        with decoding(source.format):
            count = _frame_count(image)
        for options in source.wanted:
            reading, chosen = Reading(source.format), replace(source, options=options)
            if count > 1 and source.format == "TIFF" and _wants_every_page(chosen):
                _recognise_pages(image, count, chosen, reading)
            else:
                with decoding(source.format):
                    if count > 1:
                        _choose_frame(image, count, chosen, reading)
                    box = _choose_strip(image, options.detail, reading) if options.detail else None
                    reading.picture = upright_srgb(image, source.data, reading.notes, box=box)
                reading.claims = picture_claims(image)
            yield reading


def spots(source: Source, least_side: int) -> list[Spot]:
    """Each page or frame, and the strips of a long one. No pixels are decoded."""
    found = []
    with opened(source.data, source.format) as image, decoding(source.format):
        count, noun = _frame_count(image), _noun(source.format)
        if image.format == "MPO":  # a camera's further pictures are previews and depth maps
            count = 1
        _check_reach(image, count, noun)
        for page in range(1, count + 1) if count > 1 else [None]:
            if page and noun != "frame":
                image.seek(page - 1)
            if min(image.size) >= least_side:
                whole, cuts = f"{noun} {page}" if page else "", _strips(image.size)
                found.append(Spot(page, None, whole))
                for number, strip in enumerate(cuts, 1):
                    place = _strip_place(whole, number, len(cuts))
                    found.append(Spot(page, number, place, box=_upright_box(image, strip)))
    return found


def _strips(size: tuple[int, int]) -> list[Pixels]:
    """They overlap by half, so that any square of the picture lies whole in one of them."""
    length, step = max(size), max(min(size), _LEAST_BREADTH)
    if length <= _LONG * step:
        return []
    starts = [*range(0, length - 2 * step, step), length - 2 * step]
    if size[1] > size[0]:
        return [(0, start, size[0], start + 2 * step) for start in starts]
    return [(start, 0, start + 2 * step, size[1]) for start in starts]


def _upright_box(image: Image.Image, strip: Pixels) -> Box:
    """A phone stores a panorama on its side."""
    turn = exif_of(image).get(ORIENTATION) if image.format in ("JPEG", "MPO") else None
    xs, ys = [x / image.width for x in strip[::2]], [y / image.height for y in strip[1::2]]
    if turn in (5, 6, 7, 8):
        xs, ys = ys, xs
    xs = [1 - x for x in xs] if turn in (2, 3, 6, 7) else xs
    ys = [1 - y for y in ys] if turn in (3, 4, 7, 8) else ys
    return Box(min(xs), min(ys), max(xs), max(ys))


def _strip_place(page: str, number: int, count: int) -> str:
    return f"{page}{', ' * bool(page)}strip {number} of {count}"


def _choose_strip(image: Image.Image, number: int, reading: Reading) -> Pixels:
    image.load()  # a decoder that turns the picture changes its size
    boxes = _strips(image.size)
    check_page(number, len(boxes), "strip")
    left, top, right, bottom = box = boxes[number - 1]
    reading.place, reading.in_part = _strip_place(reading.place, number, len(boxes)), True
    reading.notes.append(
        f"This strip runs from pixel ({left}, {top}) to ({right}, {bottom}) of a picture of "
        f"{image.width:,} × {image.height:,}."
    )
    return box


def holds_sensor_data(tiff: bytes) -> bool:
    """Whether a TIFF is a camera RAW file, whose first picture is no more than a thumbnail."""
    with strict_pillow():
        tags = container_exif(tiff)
    thumbnail_first = tags.get(_NEW_SUBFILE_TYPE) == 1 or _WIDTH not in tags
    return (
        _DNG_VERSION in tags
        or tags.get(_PHOTOMETRIC) in _SENSOR_DATA
        or tags.get(_COMPRESSION) in _MAKERS_COMPRESSIONS
        or (_SUB_DIRECTORIES in tags and thumbnail_first)
    )


@contextmanager
def opened(data: bytes, format_name: str) -> Iterator[Image.Image]:
    """Only the named decoder is tried, so a file cannot reach one that runs a program."""
    if format_name == "HEIC":
        _register_heic()
    plugin = _PLUGINS.get(format_name, format_name)
    with strict_pillow():
        with decoding(format_name):
            try:
                image = Image.open(io.BytesIO(data), formats=[plugin])
            except Image.DecompressionBombError as error:
                raise too_many_pixels("claims a huge size") from error
        check_pixels(*image.size)
        if image.info.get("progressive") and len(_JPEG_SCAN.findall(data)) > MAX_JPEG_SCANS:
            raise past_limit("has too many JPEG passes", str(MAX_JPEG_SCANS), "save it again")
        yield image


def upright_srgb(
    image: Image.Image,
    data: bytes,
    notes: list[str],
    default_orientation: object = None,
    box: Pixels | None = None,
) -> Image.Image:
    check_pixels(*image.size)
    tags = getattr(image, "tag_v2", {})
    applied = tags.get(ORIENTATION) or image.info.get("original_orientation")
    bits = max(tags.get(_BITS_PER_SAMPLE, (image.info.get("bit_depth", 8),)))
    if image.format == "PNG":
        bits = data[24]
    image.load()  # the TIFF and HEIC decoders turn the picture themselves, and drop the tag
    pending = exif_of(image).get(ORIENTATION, default_orientation)
    deep_grey = image.mode.startswith(("I", "F"))
    if bits > 8 and not deep_grey:
        notes.append(depth_note(bits))
    picture = to_srgb(
        image.crop(box) if box else image, notes, bits if 8 < bits < 16 and tags else 16
    )
    if deep_grey and tags.get(_PHOTOMETRIC) == 0:  # Pillow inverts only shallow white-is-zero files
        picture = picture.point(lambda value: 255 - value)
    if pending in _TURNS:
        picture = picture.transpose(_TURNS[pending][0])
    if turn := _TURNS.get(pending) or _TURNS.get(applied or 1):
        notes.append(f"{turn[1]}, as its orientation tag asks.")
    # A plain image keeps no hold on the file's bytes, and can be pickled.
    return picture.copy() if picture is image else picture


def _register_heic() -> None:
    try:
        import pillow_heif
    except ImportError as error:
        raise Refusal(
            "is a HEIC picture, which needs the optional decoder; "
            "run `pip install pillow-heif` where the product is installed, or export it as JPEG"
        ) from error
    if "HEIF" not in Image.OPEN:
        pillow_heif.register_heif_opener(thumbnails=False)


def _frame_count(image: Image.Image) -> int:
    if image.format == "TIFF":  # counting by n_frames would follow a chain of any length
        for index in range(1, MAX_PAGES + 1):
            try:
                image.seek(index)
            except EOFError:
                image.seek(0)
                return index
        raise past_limit("has too many pages", f"{MAX_PAGES:,}")
    count: int = getattr(image, "n_frames", 1)
    if count > MAX_PAGES:
        raise past_limit(f"has {count:,} frames", f"{MAX_PAGES:,}", "export the frame you need")
    return count


def _noun(format_name: str) -> str:
    return "page" if format_name == "TIFF" else "frame" if format_name in _ANIMATED else "image"


def _check_reach(image: Image.Image, page: int, noun: str) -> None:
    if noun == "frame" and page * image.width * image.height > MAX_ANIMATION_PIXELS:
        limit = f"{MAX_ANIMATION_PIXELS // 10**6:,} megapixels"
        raise past_limit(f"has too much to decode before frame {page}", limit, "export that frame")


def _choose_frame(image: Image.Image, count: int, source: Source, reading: Reading) -> None:
    noun = _noun(source.format)
    # A HEIC file opens at its primary image, which need not be the first.
    page = image.tell() + 1 if source.options.page is None else source.options.page
    check_page(page, count, noun)
    _check_reach(image, page, noun)
    image.seek(page - 1)
    reading.first_page, reading.page_chosen, reading.in_part = page, True, True
    if image.format != "MPO" or page > 1:
        reading.page, reading.place = page, f"{noun} {page}"
    reading.notes.append(choice_note(page, count, noun))


def _wants_every_page(source: Source) -> bool:
    return source.options.kind == "text" and source.options.page is None


def _recognise_pages(image: Image.Image, count: int, source: Source, reading: Reading) -> None:
    from forensics_app.intake.scans import Recogniser

    recogniser, pages = Recogniser.required(), []
    reading.claims = picture_claims(image)
    for index in range(count):
        source.progress(Step(RECOGNISING, index, count))
        with decoding(source.format):
            image.seek(index)
            picture = upright_srgb(image, source.data, reading.notes)
        pages.append(recogniser.read(picture))
    reading.text, reading.paged = PAGE_BREAK.join(pages), True
    recogniser.conclude(reading)


@contextmanager
def strict_pillow() -> Iterator[None]:
    """Undoes WeasyPrint's global setting, by which Pillow accepts cut-short files.

    It holds until the last reader leaves, so that threads decode side by side.
    """
    global _readers
    with _lock:
        if not _readers:
            _undo.enter_context(warnings.catch_warnings())
            warnings.filterwarnings("ignore", module=r"PIL\.")
            _undo.callback(_apply, ImageFile.LOAD_TRUNCATED_IMAGES, Image.MAX_IMAGE_PIXELS)
        _apply(False, MAX_PIXELS)
        _readers += 1
    try:
        yield
    finally:
        with _lock:
            _readers -= 1
            if not _readers:
                _undo.close()


def _apply(accept_truncated: bool, max_pixels: int | None) -> None:
    ImageFile.LOAD_TRUNCATED_IMAGES, Image.MAX_IMAGE_PIXELS = accept_truncated, max_pixels
