"""How `expert` grows stronger with its budget, and how long it takes for a decision.

Results are kept in FOLDER, so a second call measures only what is missing and draws the plot.
"""

import argparse
import json
import time
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator, PercentFormatter

from hullbreach.agents import make_agent
from hullbreach.envs.registry import find_mission
from hullbreach.evaluation import evaluate

MISSIONS = ("ghost_in_the_machine", "boarding_action", "digital_download")
DIVISORS = (16, 4, 1)  # of the mission's own budget


class Timed:
    """Processor time, since other programs may share the machine. The first call may compile."""

    stateless = True

    def __init__(self, spec, name, totals):
        self.agent = make_agent(name, spec)
        self.totals = totals
        self.warm = False

    def act(self, view):
        start = time.process_time()
        actions = self.agent.act(view)
        if self.warm:
            self.totals["seconds"] += time.process_time() - start
            self.totals["decisions"] += int(view.active.sum())
        self.warm = True
        return actions


def measured(folder, mission, agent, games):
    file = folder / f"{mission} {agent} {games}.json"
    if not file.exists():
        totals = {"seconds": 0.0, "decisions": 0}
        evaluation = evaluate(
            mission, lambda spec: Timed(spec, agent, totals), games=games, threads=1
        )
        (result,) = evaluation.results
        milliseconds = 1000 * totals["seconds"] / totals["decisions"]
        figures = {"wins": result["win_rate"], "ci95": result["ci95"], "ms": milliseconds}
        file.write_text(json.dumps(figures))
    figures = json.loads(file.read_text())
    low, high = figures["ci95"]
    rate = f"{figures['wins']:.1%} ({low:.1%} to {high:.1%})"
    print(f"{mission} {agent}: {rate}, {figures['ms']:.2f} ms a decision", flush=True)
    return figures


def draw(axes, folder, mission, games):
    found = find_mission(mission)
    budgets = [found.baselines.expert["budget"] // divisor for divisor in DIVISORS]
    results = [measured(folder, mission, f"expert,budget={budget}", games) for budget in budgets]
    wins = [result["wins"] for result in results]
    below = [result["wins"] - result["ci95"][0] for result in results]
    above = [result["ci95"][1] - result["wins"] for result in results]
    axes.errorbar(budgets, wins, [below, above], marker="o", capsize=3, label="expert")
    policy = measured(folder, mission, "pretrained", games)
    axes.axhline(policy["wins"], color="grey", linestyle="--", label="pretrained, same games")

    opponent = found.default_opponent(found.pick_side(None))
    axes.set(title=found.title, xscale="log", xlabel="Simulations for a decision")
    axes.set_ylabel(f"Wins against {opponent}")
    axes.set_xticks(budgets, map(str, budgets))
    axes.minorticks_off()
    axes.yaxis.set_major_locator(MultipleLocator(0.05))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.spines[["top", "right"]].set_visible(False)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("missions", nargs="*", default=MISSIONS)
    parser.add_argument("--games", type=int, default=400)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)

    figure = Figure(figsize=(10, 3.4), dpi=110, layout="constrained")
    (panels,) = figure.subplots(1, len(arguments.missions), squeeze=False)
    for axes, mission in zip(panels, arguments.missions, strict=True):
        draw(axes, arguments.folder, mission, arguments.games)
    title = f"{arguments.games} games for each point, with 95% intervals"
    handles, labels = panels[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=2, frameon=False, title=title)
    figure.savefig(arguments.folder / "expert_budgets.png")


if __name__ == "__main__":
    main()
