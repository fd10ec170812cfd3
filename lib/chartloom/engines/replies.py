"""Raw output to a Reply, judged the same way for every engine."""

from __future__ import annotations

import json
import re
from dataclasses import replace
from typing import Literal

from chartloom.engines.interface import Reply, Request
from chartloom.engines.loops import ends_in_loop

Ending = Literal["stop", "length", "loop", "refusal"]

_OPEN, _CLOSE = "<think>", "</think>"
_REFUSAL = re.compile(
    r"(?:(?:I(?:['’]m| am) )?sorry,? (?:but )?|I apologi[sz]e,? but )?"
    r"I(?: can(?:not|['’]t)| won['’]t|(?:['’]m| am) (?:unable|not able) to) (?:help|assist|comply)\b[^<{]{0,300}",
    re.IGNORECASE,
)


def judge(raw: Reply, ending: Ending, request: Request, opened_thought: bool = False) -> Reply:
    """`opened_thought` says that the chat template ended the prompt inside a think tag."""
    thought, text = _split_thought(_OPEN * opened_thought + raw.text)
    reply = replace(raw, text=text, reasoning="\n\n".join(filter(None, (raw.reasoning.strip(), thought))))
    if ending == "loop" or (ending == "length" and ends_in_loop(raw.text or raw.reasoning)):
        return replace(reply, failure="looping", reason="the reply is looping: it repeats itself")
    if ending == "length":
        reason = f"the reply was cut off after {reply.completion_tokens:,} tokens; `max_tokens` sets the limit"
        return replace(reply, failure="cut_off", reason=reason)
    if ending == "refusal" or _REFUSAL.fullmatch(text):
        return replace(reply, failure="refused", reason=f"the model refused: {text[:200] or 'no reason was given'}")
    if not text:
        return replace(reply, failure="empty", reason="the reply is empty" + " but for reasoning" * bool(thought))
    if request.json_schema is not None:
        try:
            json.loads(text)
        except (ValueError, RecursionError):
            return replace(reply, failure="malformed", reason="the reply is not the JSON that was asked for")
    return reply


def too_long(prompt_tokens: int, context_tokens: int) -> Reply:
    reason = f"the prompt is too long: {prompt_tokens:,} tokens, and the model's context holds {context_tokens:,}"
    return Reply(failure="too_long", reason=reason)


def opens_thought(prompt: str) -> bool:
    return prompt.rstrip().endswith(_OPEN)


def _split_thought(output: str) -> tuple[str, str]:
    """A server may leave out the opening tag, and a reply that was cut off has no closing one."""
    thought, closed, text = output.partition(_CLOSE)
    if closed or output.lstrip().startswith(_OPEN):
        return thought.replace(_OPEN, "").strip(), text.strip()
    return "", output.strip()
