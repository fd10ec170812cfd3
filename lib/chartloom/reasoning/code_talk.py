"""Finds where a trace speaks of code, which the student, who sees a picture, will not have."""

from __future__ import annotations

import re

_THE_CODE = r"\b(the|this) (?:(?:given|provided|above|chart(?:['’]s)?|echarts|json|javascript) )*code\b"
_TALK = re.compile(
    rf"""(?ix: {_THE_CODE.replace(" ", "[ ]")} | \becharts?\b | \bjson\b | \bjavascript\b | \barrays?\b | ```
        | \b(?:in|from|of|no)[ ]code\b | \bcode[ ](?:says|shows|has|lists|snippet)\b
        | \bthe[ ](?:option[ ]object|config(?:uration)?)\b | \b(?:at|is)[ ]index[ ]\d | \bhex\b
        | \#[0-9a-f]{{6}}\b | \brgba?\( | \b(?:series|data)(?:\[\d|\.(?:data|name|type)\b)
        | ["'`](?:series|data|name|value|type)(?:`|["']\s?:) )
    | \b(?:[xy]Axis|itemStyle|areaStyle|markLine|nameLocation)\b""",
    re.VERBOSE,
)
_PLAIN_MENTION = re.compile(_THE_CODE + r"(?! (?:snippet|block|for|of|is|was|above|provided|given)\b)", re.IGNORECASE)
_LABEL = re.compile(r"""(["'])((?:(?!\1)[^\\\n]|\\.){0,300})\1(\s*:)?""")


def code_talk_in(reasoning: str, question: str, code: str) -> str:
    """The first such mention, or "". A chart may itself be about code: its own words and the question's are spared."""
    own = _own_words(question, code)
    return next((found[0] for found in _TALK.finditer(reasoning) if found[0].casefold() not in own), "")


def with_chart_for_code(reasoning: str, question: str, code: str) -> str:
    """Turns "the code shows" into "the chart shows", which needs no model."""
    if re.search(r"\bcodes?\b", _own_words(question, code)):
        return reasoning
    return _PLAIN_MENTION.sub(r"\1 chart", reasoning)


def _own_words(question: str, code: str) -> str:
    labels = (
        text for _, text, colon in _LABEL.findall(code) if not colon and not re.match(r"#|rgb|http|\S*echarts", text)
    )
    return "\n".join([question, *labels]).casefold()
