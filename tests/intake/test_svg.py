import base64
import gzip

from tests.intake.samples import flag, noted, read, refusal, saved, svg

BLUE = '<rect width="40" height="30" fill="blue"/>'


def embedded(data, media_type):
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def test_a_packed_drawing_keeps_its_shape_and_embedded_pictures():
    picture = embedded(saved(flag(), "PNG"), "image/png")
    body = f'<title>Flag</title><image width="40" height="30" xlink:href="{picture}"/>'
    work = read(gzip.compress(svg(body, 'width="40mm" height="30mm" viewBox="0 0 40 30"')))
    assert abs(work.picture.width / work.picture.height - 4 / 3) < 0.01
    assert work.picture.getpixel((200, 200)) == (220, 40, 30)
    assert work.claims == {"SVG title": "Flag"}


def test_white_lettering_in_a_missing_font_is_visible():
    work = read(
        '<svg viewBox="0 0 90 20"><text y="15" fill="#fff" font-family="Nil">Reef</text></svg>'
    )
    assert work.picture.convert("L").getextrema() == (0, 255)


def test_a_drawing_cannot_show_another_file(tmp_path):
    other = tmp_path / "other.png"
    other.write_bytes(saved(flag(), "PNG"))
    links = f'<image width="40" height="30" href="{other}"/>'
    links += f'<image width="40" height="30" xlink:href="{other.as_uri()}"/>'
    links += f'<filter id="f"><feImage href="{other}"/></filter>'
    links += '<rect width="40" height="30" fill="blue" filter="url(#f)"/>'
    nested = f'<image width="40" height="30" href="{embedded(svg(links), "image/svg+xml")}"/>'
    work = read(svg(BLUE + links + nested, 'viewBox="0 0 400 30"'))
    assert work.picture.crop((0, 0, 200, 150)).getcolors() == [(30000, (0, 0, 255))]
    assert noted(work, "3 pictures linked from other files")


def test_a_drawing_of_nothing_is_refused():
    assert "draws nothing" in refusal(svg('<image width="9" height="9" href="gone.png"/>'))
