import numpy as np
import pytest
from PIL import Image, ImageDraw

from chartloom.documents.limits import Limits
from chartloom.documents.pictures import Picture
from chartloom.errors import InputError
from office_files import encoded, frames, swatch


def pixels(data):
    return Picture(data, Limits()).pixels()


@pytest.mark.parametrize(
    ("format", "mode"),
    [
        *[(format, "RGB") for format in ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")],
        *[("JPEG", "CMYK"), ("TIFF", "CMYK"), ("PNG", "P"), ("PNG", "RGBA"), ("TIFF", "YCbCr")],
    ],
)
def test_every_format_and_mode_gives_the_same_rgb(format, mode):
    read = pixels(encoded(Image.new("RGB", (60, 40), (204, 51, 102)).convert(mode), format))
    assert (read.shape, read.dtype) == ((40, 60, 3), np.uint8)
    assert read[20, 30].tolist() == pytest.approx([204, 51, 102], abs=4)


@pytest.mark.parametrize(("format", "white"), [("PNG", 65535), ("TIFF", 65535), ("TIFF", 4095)])
def test_deep_greys_are_scaled_and_not_clipped(format, white):
    levels = np.array([[0, white // 2, white]], np.uint16)
    assert pixels(encoded(Image.fromarray(levels), format))[0, :, 0].tolist() == pytest.approx([0, 127, 255], abs=1)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_exif_rotation_is_applied_once(format):
    image, exif = Image.new("RGB", (60, 40), "white"), Image.Exif()
    image.paste("black", (0, 0, 16, 16))
    exif[0x0112] = 6
    read = pixels(encoded(image, format, exif=exif))
    assert (read.shape, read[4, -4, 0] < 50) == ((60, 40, 3), True)


@pytest.mark.parametrize(
    ("ink", "scenery", "light_ground"),
    [("black", "white", True), ("#888", "#eee", True), ("white", "#555", False), ("#ccc", "white", False)],
)
def test_transparency_gets_the_ground_on_which_the_text_shows(ink, scenery, light_ground):
    image = Image.new("RGBA", (600, 400))
    draw = ImageDraw.Draw(image)
    draw.rectangle((200, 100, 300, 380), scenery)
    for row in range(20, 400, 50):
        draw.line((60, row, 590, row), scenery)
        draw.text((5, row), "1,200", ink, font_size=14)
    assert (pixels(encoded(image))[0, -1, 0] > 200) == light_ground


def test_a_fax_gets_square_pixels():
    assert pixels(encoded(Image.new("1", (60, 20)), "TIFF", dpi=(200, 100))).shape == (40, 60, 3)


def test_tiff_frames_are_pages_and_animation_frames_are_not():
    picture = Picture(frames("red", "blue"), Limits())
    assert [picture.pixels(i)[0, 0].tolist() for i in range(picture.frames)] == [[255, 0, 0], [0, 0, 255]]
    animation = encoded(Image.new("RGB", (9, 9)), "GIF", save_all=True, append_images=[Image.new("RGB", (9, 9), "red")])
    assert Picture(animation, Limits()).frames == 1


def test_limits_on_pixels_and_pages_are_named():
    with pytest.raises(InputError, match="60 × 40 pixels is past the limit of 1,000"):
        Picture(swatch(), Limits(pixels=1000)).pixels()
    with pytest.raises(InputError, match="more pages than the limit of 2"):
        Picture(frames("red", "red", "red"), Limits(pages=2))


def test_our_limit_replaces_pillows(monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    assert (pixels(swatch()).shape, Image.MAX_IMAGE_PIXELS) == ((40, 60, 3), 100)
