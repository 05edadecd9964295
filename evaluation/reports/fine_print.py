"""The words on a figure that say which games and agents it shows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from ...agents.names import is_self
from ...storage.headings import OfGames
from ..naming import Named


def short_scenario(games: OfGames) -> str:
    """With every changed setting, but not the folder of its file, which is this machine's."""
    return Path(games.scenario).name + games.scenario_label.removeprefix(games.scenario)


def fine_print(mission: str, *aspects: Iterable[tuple[str, str]]) -> list[str]:
    """Each aspect pairs the label of a row with a fact about that row.

    A fact that holds for all rows is told once, in the first line.
    """
    shared = [mission]
    lines = []
    for aspect in aspects:
        labels_by_fact = defaultdict[str, dict[str, None]](dict)
        for label, fact in aspect:
            labels_by_fact[fact][label] = None
        if len(labels_by_fact) == 1:
            shared += labels_by_fact
        else:
            lines += [f"{'; '.join(labels)}: {fact}" for fact, labels in labels_by_fact.items()]
    return [", ".join(shared), *lines]


def win_rate_against(opponents: Iterable[Named]) -> str:
    """An axis names the opponent if all its rows met the same. Otherwise the fine print does."""
    opponent, *others = dict.fromkeys(opponents)
    if others:
        return "Win rate"
    if is_self(opponent.label):
        return "Win rate in self-play"
    return f"Win rate against {opponent.label}"


def list_agents(title: str, agents: Sequence[Named]) -> list[str]:
    """A line for the fine print, if there is any agent."""
    return [f"{title}: {', '.join(dict.fromkeys(map(str, agents)))}"] if agents else []
