"""An agent's rating on a ladder, as numbers, JSON and text."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np

from ...agents.names import RUNG
from ...envs.engine.config import Config
from ...envs.kit.mission import BOTH, Mission
from ...envs.registry import find_mission
from ...storage.headings import Citable, games_of
from ...storage.journals import Signature
from ...storage.ladders import SCRIPT_ELO, Ladder
from ..columns import Columns, by_side
from ..provenance import Result
from ..ratings import Matrix, performance
from ..statistics import wilson
from ..tables import described, percent_range, text_table
from ..wording import role_of, with_version


class LadderRating(Result):
    """`print` gives the table. docs/ladder.md describes every field."""

    kind = "rating"
    unfinished_note = ""

    def __init__(self, content: dict[str, Any]) -> None:
        self._content = content
        self.elo: float = content["elo"]
        self.ci95: list[float] = content["ci95"]
        self.rungs: list[dict[str, Any]] = content["rungs"]

    @classmethod
    def of(
        cls,
        config: Config,
        ladder: Ladder,
        seed: int,
        side: str,
        agent: str,
        signature: Signature,
        played: Sequence[Columns],
    ) -> "LadderRating":
        """`played` has the games against each rung."""
        mission = config.mission
        sides = played[0]["side"]
        scores = np.stack([scores_in(columns) for columns in played])
        rating = performance(scores, _needed(mission, ladder, sides.tolist()), sides)
        content = Citable(kind=cls.kind, **games_of(config, seed)).model_dump()
        settings = content.pop("settings")
        content |= {
            "ladder": ladder.name,
            "agent": agent,
            **signature.model_dump(exclude={"fingerprint"}),
            "side": side,
            "games": len(sides),
            "offset_elo": ladder.stored.offset_elo,
            "elo": rating.elo,
            "ci95": list(rating.ci95),
            "illegal_actions": sum(int(columns["illegal_actions"].sum()) for columns in played),
            "rungs": [
                _rung_result(mission, ladder, number, columns)
                for number, columns in enumerate(played, start=1)
            ],
        }
        return cls(content | {"settings": settings})

    def to_dict(self) -> dict[str, Any]:
        return dict(self._content)

    def __str__(self) -> str:
        content = self._content
        games = Citable.model_validate(content)
        role = role_of(content["side"])
        agent = with_version(content["agent"], described(content["version"], content["play"]))
        low, high = self.ci95
        lines = [
            f"{games.heading}, ladder {content['ladder']}",
            f"{agent} played {content['games']:,} games {role} against each rung.",
            "",
            self._table(),
            "",
            f"Elo {self.elo:.0f} (95% interval {low:.0f} to {high:.0f}), "
            f"where scripted has {SCRIPT_ELO:.0f}.",
        ]
        if content["side"] != BOTH:
            first_side = find_mission(games.mission_id).sides[0]
            lines.append(
                f"Each side has its own scale. Playing as {first_side} is worth "
                f"{content['offset_elo']:+.0f} points against the other."
            )
        if not any(rung["draws"] or rung["losses"] for rung in self.rungs):
            lines.append("It won every game, so its true rating may be far higher.")
        if not any(rung["draws"] or rung["wins"] for rung in self.rungs):
            lines.append("It lost every game, so its true rating may be far lower.")
        if illegal := content["illegal_actions"]:
            lines.append(f"{illegal:,} of its actions were illegal, and were replaced.")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<LadderRating of {self._content['agent']}: {self.elo:.0f}>"

    def _table(self) -> str:
        header = ["Rung", "Opponent", "Its Elo", "Win rate", "95% interval", "Won", "Drawn", "Lost"]
        rows = (
            [
                str(rung["number"]),
                rung["name"],
                f"{rung['elo']:.0f}",
                f"{rung['win_rate']:.1%}",
                percent_range(rung["ci95"]),
                *(f"{rung[key]:,}" for key in ("wins", "draws", "losses")),
            ]
            for rung in self.rungs
        )
        return text_table(header, rows, left=2)


def scores_in(columns: Columns) -> Matrix:
    """1 for a win, a half for a draw, and 0 for a loss."""
    scores: Matrix = (np.sign(columns["outcome"]) + 1) / 2
    return scores


def _needed(mission: Mission, ladder: Ladder, sides: Sequence[str]) -> Matrix:
    """For each rung and game, the rating that would give the agent even odds."""
    stored = ladder.stored
    first, second = mission.sides
    against = {
        first: [rung.elo - stored.offset_elo for rung in stored.rungs[second]],
        second: [rung.elo + stored.offset_elo for rung in stored.rungs[first]],
    }
    return np.array([against[side] for side in sides]).T


def _rung_result(mission: Mission, ladder: Ladder, number: int, columns: Columns) -> dict[str, Any]:
    parts = by_side(columns)
    met = [ladder.stored.rungs[mission.other_side(side)][number - 1] for side in parts]
    return {
        "number": number,
        "agent": f"{RUNG},number={number},ladder={ladder.name}",
        "name": " / ".join(dict.fromkeys(rung.describe(mission) for rung in met)),
        "elo": fmean(rung.elo for rung in met),
        **_tally(columns),
        "by_side": {side: _tally(part) for side, part in parts.items()},
    }


def _tally(columns: Columns) -> dict[str, Any]:
    outcomes = columns["outcome"]
    wins = int((outcomes > 0).sum())
    return {
        "games": len(outcomes),
        "wins": wins,
        "draws": int((outcomes == 0).sum()),
        "losses": int((outcomes < 0).sum()),
        "win_rate": wins / len(outcomes),
        "ci95": list(wilson(wins, len(outcomes))),
    }
