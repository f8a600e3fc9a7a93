import pickle
import struct
import sys

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageCms, ImageDraw, ImageFile, ImageOps

from forensics_app.intake import colour
from tests.intake.samples import camera_raw, difference, flag, noted, psd, read, refusal, saved

XMP = (
    b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF '
    b'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description '
    b'xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:rights><rdf:Alt><rdf:li>All reserved'
    b"</rdf:li></rdf:Alt></dc:rights></rdf:Description></rdf:RDF></x:xmpmeta>"
)
IPTC = b"\x1c\x02\x50\0\x0aThe Keeper"
FORMATS = ("JPEG", "PNG", "TIFF", "WebP", "GIF", "BMP", "AVIF", "JPEG2000")


@pytest.mark.parametrize("format_name", FORMATS)
def test_the_format_is_told_from_the_content(format_name):
    work = read(saved(flag(), format_name), "letter.txt")
    assert work.format.replace(" ", "") == format_name
    assert difference(work.picture, flag()) < 8
    assert noted(work, "The name ends in .txt")
    assert pickle.loads(pickle.dumps(work)).digest == work.digest


@pytest.mark.parametrize("format_name", FORMATS)
def test_half_a_picture_is_refused_even_where_pillow_was_told_to_accept_it(
    format_name, monkeypatch
):
    monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", True)
    data = saved(Image.effect_mandelbrot((128, 128), (-2, -1, 1, 1), 50), format_name)
    assert "cut-short" in refusal(data[: len(data) * 2 // 3])
    assert ImageFile.LOAD_TRUNCATED_IMAGES


@pytest.mark.parametrize("format_name", ["JPEG", "PNG", "TIFF", "WebP", "AVIF"])
@pytest.mark.parametrize("orientation", range(2, 9))
def test_orientation_is_applied_once(format_name, orientation):
    reference = flag()
    reference.getexif()[274] = orientation
    work = read(saved(flag(), format_name, exif=reference.getexif().tobytes()))
    assert difference(work.picture, ImageOps.exif_transpose(reference)) < 8
    assert noted(work, "orientation tag")


def test_a_colour_profile_is_honoured():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    expected = Image.merge("RGB", flag().split()[::-1])
    assert difference(read(saved(flag(), "PNG", icc_profile=swapped)).picture, expected) < 2
    assert read(saved(flag(), "PNG", icc_profile=profile)).picture.tobytes() == flag().tobytes()
    assert noted(read(saved(flag(), "PNG", icc_profile=b"junk")), "profile is damaged")


@pytest.mark.parametrize("format_name", ["JPEG", "TIFF"])
def test_cmyk_is_not_inverted(format_name):
    work = read(saved(flag().convert("CMYK"), format_name))
    assert difference(work.picture, flag()) < 6 and noted(work, "CMYK")


@pytest.mark.parametrize("format_name", ["PNG", "TIFF"])
def test_sixteen_bits_are_scaled_and_not_clipped(format_name):
    ramp = Image.fromarray(np.array([[0, 257 * 64, 257 * 200, 65535]], np.uint16))
    assert list(read(saved(ramp, format_name)).picture.convert("L").tobytes()) == [0, 64, 200, 255]


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
@pytest.mark.parametrize("inks", [[0], [255], [0, 255]])
def test_line_art_on_a_transparent_ground_stays_visible(mode, inks):
    art = Image.new("RGBA", (60, 60), (inks[0],) * 3 + (0,))
    for row, ink in enumerate(inks, 1):
        ImageDraw.Draw(art).line((5, 20 * row, 55, 20 * row), (ink, ink, ink, 255), 3)
    grey = read(saved(art.convert(mode), "PNG")).picture.convert("L")
    for row in range(1, len(inks) + 1):
        assert abs(grey.getpixel((30, 20 * row)) - grey.getpixel((1, 1))) > 100


@pytest.mark.parametrize(("format_name", "noun"), [("TIFF", "page"), ("GIF", "frame")])
def test_the_user_picks_a_page_and_hears_of_the_others(format_name, noun):
    frames = [Image.new("RGB", (8, 8), name) for name in ("red", "lime", "blue")]
    data = saved(frames[0], format_name, save_all=True, append_images=frames[1:])
    assert noted(read(data), f"3 {noun}s, and this is {noun} 1") and read(data).in_part
    assert read(data, page=3).picture.getpixel((0, 0)) == (0, 0, 255)
    assert "choose one from 1 to 3" in refusal(data, page=4)


def test_reducing_by_bands_equals_reducing_at_once(monkeypatch):
    monkeypatch.setattr(colour, "reduction_factor", lambda size: 3)
    noise = Image.fromarray(np.random.default_rng(1).integers(0, 256, (3301, 20, 3), np.uint8))
    work = read(saved(noise, "BMP"))
    assert work.picture.tobytes() == noise.reduce(3).tobytes() and noted(work, "Reduced from")


def test_exif_iptc_and_xmp_are_kept_as_claims():
    exif = Image.Exif()
    exif[315] = "Zoë\x1b".encode()
    exif.get_ifd(0x8769)[36867] = "2019:05:06 07:08:09"
    data = saved(flag(), "JPEG", exif=exif, xmp=XMP)
    block = b"Photoshop 3.0\x008BIM\x04\x04\0\0" + struct.pack(">I", len(IPTC)) + IPTC + b"\0"
    data = data[:2] + b"\xff\xed" + struct.pack(">H", len(block) + 2) + block + data[2:]
    assert read(data).claims == {
        "EXIF Artist": "Zoë",
        "EXIF DateTimeOriginal": "2019:05:06 07:08:09",
        "IPTC Byline": "The Keeper",
        "XMP dc:rights": "All reserved",
    }


def test_damaged_metadata_does_not_cost_the_picture():
    work = read(saved(flag(), "JPEG", exif=b"Exif\0\0II*\0\xff\xff", xmp=b"<x"))
    assert difference(work.picture, flag()) < 8


def test_heic_without_the_extra_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    assert "pip install pillow-heif" in refusal(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic")


@pytest.mark.parametrize(("depth", "version"), [(8, 1), (16, 1), (8, 2)])
def test_a_psd_gives_its_composite(depth, version):
    resources = [(1028, IPTC), (1060, XMP)]
    work = read(psd(flag().split(), depth=depth, version=version, resources=resources))
    assert work.picture.tobytes() == flag().tobytes()
    assert work.claims == {"IPTC Byline": "The Keeper", "XMP dc:rights": "All reserved"}


def test_a_psd_in_cmyk_or_lab_keeps_its_colours():
    inks = ImageChops.invert(flag().convert("CMYK")).split()
    assert read(psd(inks, colour=4)).picture.tobytes() == flag().tobytes()
    red = [Image.new("L", (4, 4), value) for value in (138, 128 + 81, 128 + 70)]
    assert difference(read(psd(red, colour=9)).picture, Image.new("RGB", (4, 4), "red")) < 15


def test_an_extra_psd_channel_is_transparency_only_if_the_file_says_so():
    stroke = Image.new("L", (20, 20))
    stroke.paste(255, (2, 8, 18, 11))
    planes = [*Image.new("RGB", (20, 20), "white").split(), stroke]
    assert read(psd(planes, layer_count=-1)).picture.convert("L").tobytes() == stroke.tobytes()
    assert read(psd(planes, layer_count=1)).picture.convert("L").getextrema() == (255, 255)


def test_a_psd_without_a_whole_composite_is_refused():
    assert "Maximize" in refusal(psd(flag().split(), resources=[(1057, b"\0\0\0\1" + bytes(13))]))
    assert "cut-short" in refusal(psd(flag().split())[:-10])


def test_a_psd_with_damaged_rows_is_not_painted_black():
    header = psd(flag().split())[: -3 * 64 * 48 - 2]
    rows = b"\0\1" + b"\0\2" * 3 * 48 + b"\xc1\x80" * 3 * 48
    assert read(header + rows).picture.getcolors() == [(64 * 48, (128, 128, 128))]
    assert "cut-short" in refusal(header + rows[:-40])


def test_camera_raw_is_read_by_its_preview():
    work = read(camera_raw(flag((1024, 768)), orientation=6), "a.dng")
    assert work.format == "camera RAW" and noted(work, "preview")
    assert difference(work.picture, flag((1024, 768)).rotate(-90, expand=True)) < 6
    assert work.claims["EXIF Make"] == "Cam"


def test_camera_raw_with_only_a_thumbnail_is_developed():
    work = read(camera_raw(flag(), orientation=6))
    grey = work.picture.convert("L")
    assert grey.size == (32, 48) and noted(work, "developed")
    assert grey.getpixel((16, 5)) > grey.getpixel((16, 42)) + 100
    assert "cut-short" in refusal(camera_raw(flag())[:-4000])


@pytest.mark.parametrize("signature", [b"IIRO", b"IIU\0"])
def test_a_makers_signature_is_camera_raw(signature):
    assert "camera RAW" in refusal(signature + b"\x08\0\0\0" + bytes(100))
