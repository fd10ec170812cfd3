"""Made-up text of the kinds that charts carry."""

from __future__ import annotations

import calendar
import json
import os
import string
from functools import cache
from pathlib import Path
from random import Random

SHARE = Path(os.environ.get("DEBIAN_ROOT", "/")) / "usr/share"
_SMALL = "the of in and to by for per a on with at as or from than is are who not all no vs. U.S. % &"
_UNITS = "% % % k K M m B bn t kg km mm ms s h x °C ° € g mg/L kWh ml Hz pp yrs"
_RARE = "αβγδεθλμπρστφωΔΩ±×²³·†‰≤≥~|^{}@®™¥абвгдежзиклмнпфя"


@cache
def _words(language: str) -> list[str]:
    words = (SHARE / "dict" / language).read_text().split()
    return [word for word in words if "'" not in word and (language == "american-english" or not word.isascii())]


@cache
def _names(table: str) -> list[str]:
    return [entry["name"] for entry in json.loads((SHARE / f"iso-codes/json/iso_{table}.json").read_text())[table]]


@cache
def _prose() -> list[str]:
    """Words at their natural rates."""
    root = Path(__file__).parents[2]
    text = (root / "lib/chartloom/synthesis/data/topics.yaml").read_text()
    text += "".join(path.read_text() for path in sorted((SHARE / "common-licenses").glob("*-[23]*")))
    return [word for word in text.split() if word.isalpha()]


def number(random: Random) -> str:
    places = random.choice([0, 0, 0, 0, 1, 1, 1, 2, 2, 3])
    value = 10 ** random.uniform(-1 if places else -0.3, random.choice([1, 2, 2, 2, 3, 4, 7]))
    value = float(f"{value:.{random.randrange(2)}e}") if random.random() < 0.35 else value
    text = f"{value:,.{places}f}"
    text = random.choices(
        [text, text.replace(",", ""), text.replace(",", " "), text.translate(str.maketrans(",.", ".,"))], [8, 6, 4, 2]
    )[0]
    text = text.removeprefix("0") if text.startswith("0.") and random.random() < 0.15 else text
    sign = random.choices(["", "-", "−", "–", "+", "$", "€", "£", "<", ">"], [150, 12, 12, 3, 3, 8, 2, 2, 1, 1])[0]
    unit = random.choices(["", "%", random.choice(["", " "]) + random.choice(_UNITS.split())], [12, 4, 2])[0]
    return sign + text + unit


def date(random: Random) -> str:
    year, month, day = (
        random.randint(random.choice([1700, 1950, 1995]), 2040),
        random.randint(1, 12),
        random.randint(1, 31),
    )
    name, short = random.choice([calendar.month_abbr, calendar.month_name])[month], f"{year % 100:02}"
    dated = [
        *[f"{year}"] * 8,
        f"{year}{random.choice(['*', '**'])}",
        f"{year}{random.choice('/-–')}{(year + 1) % 100:02}",
        f"{year}{random.choice('/-–')}{year + day}",
        f"{random.choice('QH')}{month % 4 + 1} {random.choice([year, random.choice('’' + chr(39)) + short])}",
        f"{name} {random.choice([year, day, chr(39) + short, f'{day}, {year}'])}",
        f"{year}-{month:02}-{day:02}",
        f"{month}/{day}/{short}",
        f"{day % 24}:{year % 60:02}",
        f"{day}{random.choice(['-', '–', ' to ', ' - '])}{day + month}",
        f"'{short}",
        name,
    ]
    return random.choice(dated)


def word(random: Random) -> str:
    draw = random.random()
    if draw < 0.42:
        return random.choice(_words("american-english"))
    if draw < 0.64:
        return random.choice(_prose())
    if draw < 0.78:
        return random.choice(_SMALL.split())
    if draw < 0.84:
        return random.choice(_names(random.choice(["3166-1", "3166-1", "3166-2"])))
    if draw < 0.87:
        return random.choice(_words(random.choice(["french", "ngerman", "spanish"])))
    if draw < 0.93:
        return random.choice([number, date])(random)
    letters = random.choice([string.ascii_uppercase, string.ascii_letters, string.ascii_letters + string.digits * 3])
    return "".join(random.choices(letters + _RARE * (draw > 0.98), k=random.randint(1, 4)))


def wording(random: Random, most: int) -> str:
    """Up to `most` words."""
    text = word(random)
    for _ in range(random.randrange(most)):
        joint = random.choices(
            [" ", ", ", "-", "/", ": ", ". ", "_", " = ", " – ", "'s ", "; ", " • ", " © ", ".", "*"],
            [70, 6, 4, 2, 2, 2, 2, 1, 1, 1, 0.4, 0.6, 0.6, 1, 0.4],
        )[0]
        text += joint + random.choices(["{}", "({})", "[{}]", '"{}"', "#{}"], [90, 8, 1, 1, 0.3])[0].format(
            word(random)
        )
    text += random.choices(["", *".*:?),!", "..."], [120, 4, 2, 2, 1, 2, 2, 0.3, 1])[0]
    text = random.choices(["", "© ", "% ", "*"], [100, 1, 1, 1])[0] + text
    return random.choices([text, text[0].upper() + text[1:], string.capwords(text), text.upper()], [8, 7, 3, 2])[0]


def chinese(random: Random) -> str:
    common = [bytes([random.randint(0xB0, 0xD6), random.randint(0xA1, 0xFE)]) for _ in range(random.randint(1, 4))]
    text = b"".join(common).decode("gb2312")
    return random.choice([text, text, number(random) + random.choice("年月日万亿元人个一")])
