import io

import pytest
from PIL import Image

from chartloom.digitizing.files import ReadOptions
from chartloom.digitizing.originals import LONGER_SIDE, original
from chartloom.scene import Box
from office_files import deck, encoded, excel, frames, saved, swatch, zipped

BOX = Box(100, 50, 200, 100)
RED = pytest.approx([255, 0, 0], abs=12)


def marked():
    image = Image.new("RGB", (300, 200), "white")
    image.paste("red", (92, 42, 208, 108))
    return image


def on_slide():
    presentation = deck()
    presentation.slides[0].shapes.add_picture(io.BytesIO(encoded(marked())), 0, 0)
    return saved(presentation)


SVG = (
    b'<svg xmlns="http://www.w3.org/2000/svg" width="300" height="200"><path d="M92 42H208V108H92Z" fill="red"/></svg>'
)


@pytest.mark.parametrize(
    ("data", "source", "page", "part"),
    [
        (encoded(marked()), "a.png", None, ""),
        (encoded(marked(), "PDF", resolution=72, quality=95), "a.pdf", 1, ""),
        (SVG, "a.svg", 1, ""),
        (on_slide(), "a.pptx", 1, "ppt/media/image1.png"),
        (zipped({"b!.zip": zipped({"c.png": encoded(marked())}), "c.png": swatch()}), "a!.zip!b!.zip!c.png", None, ""),
    ],
    ids=["picture", "pdf", "svg", "slide", "archive"],
)
def test_the_picture_covers_exactly_the_box(data, source, page, part):
    picture = original(data, source, page, part, BOX, ReadOptions())
    assert (picture.box, picture.pixels.shape[1] / picture.pixels.shape[0]) == (BOX, 2)
    assert [picture.pixels[0, 0].tolist(), picture.pixels[-1, -1].tolist()] == [RED, RED]


def test_the_page_chooses_the_frame():
    assert original(frames("blue", "red"), "a.tif", 2, "", None, ReadOptions()).pixels[0, 0].tolist() == RED


def test_a_large_picture_is_made_smaller():
    picture = original(swatch(size=(4000, 2000)), "a.png", None, "", None, ReadOptions())
    assert (picture.pixels.shape, picture.box) == ((LONGER_SIDE // 2, LONGER_SIDE, 3), Box(0, 0, 4000, 2000))


@pytest.mark.parametrize(
    ("data", "source", "page", "part"),
    [(excel(), "a.xlsx", 1, "xl/charts/chart1.xml"), (zipped({}), "a.zip!b.png", None, ""), (swatch(), "a.png", 3, "")],
    ids=["native chart", "member gone", "page gone"],
)
def test_there_is_none_where_the_file_holds_no_such_picture(data, source, page, part):
    assert original(data, source, page, part, BOX, ReadOptions()) is None
