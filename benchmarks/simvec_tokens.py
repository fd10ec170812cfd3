"""The tokens that SimVec saves against SVG: on the factory's charts as ECharts writes them, or on any SVG files.

python benchmarks/simvec_tokens.py TOKENIZER [FOLDER_OF_SVG_FILES]
"""

from __future__ import annotations

import sys
from pathlib import Path

from chartloom.documents.artwork import Artwork
from chartloom.documents.limits import Limits
from chartloom.documents.page import Page
from chartloom.rendering import Renderer
from chartloom.scene.simvec import to_simvec
from chartloom.synthesis.simvec import simvec_samples
from chartloom.synthesis.simvec.charts import SimVecSampler
from chartloom.synthesis.simvec.tokens import token_counter


def sampled(count: int = 300) -> list[tuple[str, str]]:
    with Renderer() as renderer:
        made = simvec_samples(range(count), renderer, SimVecSampler())
    return [(row["svg"], row["simvec"]) for one in made for row in one.samples]


def converted(file: Path) -> tuple[str, str]:
    with Artwork.lone(file.read_bytes(), Limits()) as page:
        assert isinstance(page, Page)
        return file.read_text(), to_simvec(page.scene)


def main(tokenizer: str, folder: str = "") -> None:
    pairs = list(map(converted, sorted(Path(folder).glob("*.svg")))) if folder else sampled()
    svg, simvec = (token_counter(tokenizer)(texts) / len(pairs) for texts in zip(*pairs, strict=True))
    print(f"{len(pairs)} charts: {svg:,.0f} tokens as SVG, {simvec:,.0f} as SimVec, {1 - simvec / svg:.1%} saved")


if __name__ == "__main__":
    main(*sys.argv[1:])
