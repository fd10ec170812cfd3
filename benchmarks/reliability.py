"""Plots `confidence` against how often charts are right, from the output that accuracy.py left.

Usage: python benchmarks/reliability.py [--bench ../shared/bench] [--out out/accuracy] [--plot docs/reliability.png]

It also prints the shift and slope, in log odds, that would fit the public sets better than
`reading/verify/confidence.py` does: 0 and 1 where nothing would. The held-out charts play no part in that fit.
"""

import argparse
import runpy
from pathlib import Path

import numpy as np
from accuracy import BENCH, DERIVED, OWN, SETS, folder_of
from matplotlib.figure import Figure
from scipy.optimize import minimize
from scipy.special import expit, logit
from scipy.stats import binomtest

EDGES = [0, 0.15, 0.35, 0.55, 0.75, 0.9, 0.97, 1.001]


def outcomes(names: list[str], bench: Path, out: Path) -> np.ndarray:
    """A row for each chart with values: its confidence, whether it is right, and whether it was read from pixels."""
    scorer = runpy.run_path(str(bench / "score.py"))
    rows = []
    for name in names:
        answers = scorer["jsonl"](folder_of(name, bench, out) / "gold.jsonl")
        for file, charts in scorer["charts_by_file"](out / name).items():
            for chart in (chart for chart in charts if chart["points"]):
                is_right = any(scorer["chart_score"](gold, chart)[1] for gold in answers if gold["file"] == file)
                rows.append((chart["confidence"], is_right, chart["method"] == "pixels"))
    return np.array(rows, float)


def best_fit(rows: np.ndarray) -> np.ndarray:
    odds, right = logit(rows[:, 0].clip(1e-3, 1 - 1e-3)), rows[:, 1]

    def loss(line: np.ndarray) -> float:
        said = expit(line[0] + line[1] * odds).clip(1e-9, 1 - 1e-9)
        return -float(np.mean(right * np.log(said) + (1 - right) * np.log(1 - said)))

    return minimize(loss, [0, 1]).x


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--bench", type=Path, default=BENCH)
    parser.add_argument("--out", type=Path, default=Path("out/accuracy"))
    parser.add_argument("--plot", type=Path, default=Path("docs/reliability.png"))
    arguments = parser.parse_args()
    # Office charts are not measured, and only a few of the documents' charts have answers.
    public = [name for name in SETS + DERIVED if name not in ("office", "documents")]
    groups = {"Public sets": public, "Held-out charts of our own": OWN}
    figure = Figure(figsize=(5.6, 4.6), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="0.7", linewidth=1)
    for label, names in groups.items():
        rows = outcomes(names, arguments.bench, arguments.out)
        bins = [rows[np.digitize(rows[:, 0], EDGES) == index] for index in range(1, len(EDGES))]
        bins = [own for own in bins if len(own)]
        said, right = np.array([own[:, :2].mean(axis=0) for own in bins]).T
        spans = np.array([binomtest(int(own[:, 1].sum()), len(own)).proportion_ci() for own in bins]).T
        axes.errorbar(said, right, np.abs(spans - right), fmt="o", capsize=3, label=f"{label} ({len(rows)} charts)")
        error = np.average(np.abs(said - right), weights=list(map(len, bins)))
        print(f"{label}: {len(rows)} charts, expected calibration error {error:.3f}")
        for method, is_pixels in (("vector", 0), ("pixels", 1)) if names is public else ():
            print("  {}: shift {:.2f}, slope {:.2f}".format(method, *best_fit(rows[rows[:, 2] == is_pixels])))
    axes.set(xlabel="Confidence", ylabel="Share of charts right in every value, with its 95% interval")
    axes.legend(loc="upper left", frameon=False)
    figure.savefig(arguments.plot, dpi=110)


if __name__ == "__main__":
    main()
