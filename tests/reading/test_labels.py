import pytest
from matplotlib import font_manager

from chartloom.reading.layout.categories import find_labels
from chartloom.scene import Box, Text

VALUES = [42, 27, 63, 35]


def bars(names):
    return lambda axes: axes.bar(names, VALUES)


def test_accented_labels_keep_their_accents(read_drawn, form, expect):
    names = ["Zürich", "São Paulo", "Besançon", "Córdoba"]
    [found] = read_drawn(bars(names), form, style={"svg.fonttype": "path"})
    expect(found, {"": dict(zip(names, VALUES, strict=True))})


def test_chinese_labels_are_read(read_drawn, form, expect):
    fonts = [path for path in font_manager.findSystemFonts() if "NotoSansCJK-Regular" in path]
    if not fonts:
        pytest.skip("needs fonts-noto-cjk")
    font_manager.fontManager.addfont(fonts[0])  # matplotlib's list may be older than the font
    family = font_manager.FontProperties(fname=fonts[0]).get_name()
    names = ["第一季度", "高雄", "一月", "二月"]
    [found] = read_drawn(bars(names), form, style={"font.family": family, "svg.fonttype": "path"})
    expect(found, {"": dict(zip(names, VALUES, strict=True))})


def test_labels_on_two_alternating_rows_each_name_a_bar(read_drawn, expect):
    names = ["Inner Harbour", "Outer Harbour", "Western", "South Eastern"]

    def draw(axes):
        axes.bar(names, VALUES)
        for tick in axes.xaxis.get_major_ticks()[1::2]:
            tick.set_pad(18)

    [found] = read_drawn(draw)
    expect(found, {"": dict(zip(names, VALUES, strict=True))})


def test_a_slanted_label_that_ocr_broke_up_keeps_its_order():
    def slanted(content, right, top, length):
        return Text(content, Box(right - length, top, right, top + length), 10, angle=45, confidence=0.99)

    texts = [slanted("Green", 100, 204, 30), slanted("(Vihreä", 88, 228, 30), slanted("liitto)", 112, 204, 24)]
    texts += [slanted("Centre", 205, 204, 35), slanted("Left", 305, 204, 25)]
    labels = find_labels(texts, Box(50, 0, 350, 200), 0, 10, [100, 200, 300], 100)
    assert [label.text for label in labels] == ["Green (Vihreä liitto)", "Centre", "Left"]
