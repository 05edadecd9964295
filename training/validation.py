"""Playing a run's validation games, in each part of its mixture."""

from collections.abc import Sequence
from dataclasses import replace

from ..agents.copying import copy_agent
from ..envs.engine.options import BatchOptions
from ..envs.engine.view import AgentChoice
from ..evaluation.match import Match, scores_of
from ..storage.runs import Score
from .mixtures import Part, for_validation

Scores = dict[str, Score]  # by side
_LEAST_GAMES = 100  # in a part


class Validation:
    """The first part plays `games` games. The others share as many, so a large mixture is cheap."""

    def __init__(self, parts: Sequence[Part], games: int, seed: int, options: BatchOptions) -> None:
        labelled = for_validation(parts, str(options.side))
        # Copies, made before the players have any memory of training.
        self.parts = {label: _with_copied_players(part) for label, part in labelled.items()}
        share = games // max(len(self.parts) - 1, 1)
        self._games = [games] + [max(share, min(games, _LEAST_GAMES))] * (len(self.parts) - 1)
        self._seed = seed
        self._options = replace(options, stream="validation")

    def play(self, agent: AgentChoice) -> tuple[Scores, dict[str, Scores]]:
        """The scores in the first part, and those in each if there are several."""
        scores = {}
        for (label, part), games in zip(self.parts.items(), self._games, strict=True):
            config, opponent, partner, _ = _with_copied_players(part)
            options = replace(self._options, opponent=opponent)
            scores[label] = scores_of(
                Match(config, agent, games, self._seed, options, partner).play()
            )
        return next(iter(scores.values())), scores if len(scores) > 1 else {}


def _with_copied_players(part: Part) -> Part:
    partner = None if part.partner is None else copy_agent(part.partner)
    return part._replace(opponent=copy_agent(part.opponent), partner=partner)


def win_rate(scores: Scores) -> float:
    games = sum(score.games for score in scores.values())
    return sum(score.wins for score in scores.values()) / games


def in_words(scores: Scores, scripted: Scores) -> str:
    sides = []
    for side, score in scores.items():
        baseline = f" (scripted {scripted[side].rate:.1%})" if side in scripted else ""
        sides.append(f"{side} {score.rate:5.1%}{baseline}")
    return "  ".join(sides)
