"""The one source of made-up charts. A sample depends on nothing but the seed, its index and the choice of subtypes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import lru_cache
from random import Random

from chartloom.chart import Chart
from chartloom.chart.style import Style
from chartloom.errors import SetupError
from chartloom.synthesis import catalog
from chartloom.synthesis.catalog import Subtype, Topic
from chartloom.synthesis.quantities import CURRENCIES
from chartloom.synthesis.recipes import RECIPES
from chartloom.synthesis.splits import split_of, table_id
from chartloom.synthesis.styling import styled
from chartloom.synthesis.wording import worded


@dataclass(frozen=True, slots=True)
class Sample:
    index: int
    chart: Chart
    style: Style
    category: str
    subtype: str
    domain: str
    topic: str
    theme: str
    measure: str = ""  # what the values are, with their unit

    @property
    def table_id(self) -> str:
        return table_id(self.chart)

    @property
    def split(self) -> str:
        return split_of(self.table_id)


@dataclass(frozen=True)
class Sampler:
    seed: int = 0
    subtypes: Sequence[str] = ()  # names from data/subtypes.yaml; by default, all
    missing_fonts: Sequence[str] = ()  # each gives way to its generic family, so that a style names no unseen font

    def __post_init__(self) -> None:
        known = catalog.subtypes()
        for name in self.subtypes:
            if name not in known:
                close = get_close_matches(name, known, n=1)
                hint = f"did you mean `{close[0]}`?" if close else f"the subtypes are {', '.join(known)}"
                raise SetupError(f"there is no subtype `{name}`; {hint}")
        object.__setattr__(self, "subtypes", tuple(sorted(set(self.subtypes or known))))

    def assignment(self, index: int) -> tuple[Subtype, Topic]:
        """Both are dealt from shuffled decks, so that even a small data set covers them all."""
        known, topics = catalog.subtypes(), catalog.topics()
        weights = tuple(known[name].weight for name in self.subtypes)
        lap, place = divmod(index, sum(weights))
        subtype = known[self.subtypes[_deck(f"subtypes {self.seed} {lap}", weights)[place]]]
        lap, place = divmod(index, len(topics))
        topic = topics[_deck(f"topics {self.seed} {lap}", (1,) * len(topics))[place]]
        if not subtype.suits(topic):
            topic = Random(f"topic {self.seed} {index}").choice([one for one in topics if subtype.suits(one)])
        return subtype, topic

    def sample(self, index: int, attempt: int = 0) -> Sample:
        """A later `attempt` is another chart of the same subtype and topic, to stand in for one that was rejected."""
        subtype, topic = self.assignment(index)
        rng = Random(f"sample {self.seed} {index} {attempt}")
        (theme,) = rng.choices(catalog.themes(), [one.weight for one in catalog.themes()])
        draft = RECIPES[subtype.table](rng, subtype, topic.in_currency(rng.choice(["$", *CURRENCIES])))
        chart, style = styled(rng, draft, subtype, theme, self.missing_fonts)
        chart, style = worded(rng, replace(draft, chart=chart), style, theme, topic)
        labels = subtype.category, subtype.name, topic.domain, topic.name, theme.name
        return Sample(index, chart, style, *labels, draft.quantity.label)


@lru_cache(maxsize=16)
def _deck(seed: str, weights: tuple[int, ...]) -> list[int]:
    """Each card as often as its weight, and every card once before any comes again."""
    rng, deck = Random(seed), []
    for layer in range(max(weights)):
        cards = [card for card, weight in enumerate(weights) if weight > layer]
        deck += rng.sample(cards, len(cards))
    return deck
