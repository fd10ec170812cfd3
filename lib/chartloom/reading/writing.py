"""What the reader needs to know of writing systems."""

import re

UNSPACED = "[\u3000-\u30ff\u3400-\u9fff\uff00-\uff60]"  # Chinese and Japanese, whose words run on with no space
SQUARE_HEIGHT = 0.92  # ems of ink: such a character nearly fills its square


def is_square(text: str) -> bool:
    return re.search(UNSPACED, text) is not None
