"""One agent's games in one scenario, and their summary."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..envs.engine.config import Config
from ..storage.evaluations import Tally
from ..storage.journals import Signature
from .columns import Columns, by_piece, by_side, by_starter, joined, starter_won
from .gamelog import GameLog
from .statistics import wilson

_COUNTED = ("illegal_actions", "opponent_illegal_actions", "partner_illegal_actions")
_NOT_AVERAGED = ("side", "game_id", "outcome", "ending", "starter", "piece", *_COUNTED)


def points_of(config: Config) -> int | None:
    """What the scenario's lists cost, if the mission has points."""
    points = config.mission.points
    return points(config.settings) if points else None


class Partner(NamedTuple):
    label: str
    signature: Signature


@dataclass(eq=False)
class Entry:
    config: Config
    side: str
    agent: str
    signature: Signature
    opponent: str
    opponent_signature: Signature
    games: GameLog
    partner: Partner | None = None
    error: str | None = None

    @property
    def partner_label(self) -> str | None:
        return self.partner.label if self.partner else None

    @property
    def columns(self) -> Columns:
        """All games at once."""
        return joined(list(self.games.rounds()))

    @cached_property
    def summary(self) -> dict[str, Any]:
        """Only for an entry that is whole."""
        overall = _Totals()
        sides: dict[str, _Totals] = defaultdict(_Totals)
        starters: dict[str, _Totals] = defaultdict(_Totals)
        pieces: dict[str, _Totals] = defaultdict(_Totals)
        for columns in self.games.rounds():
            overall.add(columns)
            for side, part in by_side(columns).items():
                sides[side].add(part)
            for who, part in by_starter(columns).items():
                starters[who].add(part)
            for piece, part in by_piece(columns).items():
                pieces[piece].add(part)
        summary = {
            "agent": self.agent,
            **self.signature.model_dump(exclude={"fingerprint"}),
            **(_naming("partner", *self.partner) if self.partner else {}),
            **_naming("opponent", self.opponent, self.opponent_signature),
            "scenario": self.config.scenario,
            "points": points_of(self.config),
            "side": self.side,
            **overall.tally(),
            "by_side": {side: totals.tally() for side, totals in sides.items()},
            "by_starter": {who: starters[who].tally() for who in sorted(starters)},
            "starter_share": overall.starter_share(),
        }
        if self.partner:
            in_order = [name for name in self.config.seated.seating.names if name in pieces]
            summary["by_piece"] = {piece: pieces[piece].tally() for piece in in_order}
        return summary


def _naming(role: str, label: str, signature: Signature) -> dict[str, Any]:
    details = signature.model_dump(exclude={"fingerprint"})
    return {role: label} | {f"{role}_{key}": value for key, value in details.items()}


class _Totals:
    """Sums over games that come a round at a time."""

    def __init__(self) -> None:
        self._outcomes: Counter[int] = Counter()
        self._counts: Counter[str] = Counter()
        self._loss_reasons: Counter[str] = Counter()
        self._starter_won: Counter[bool] = Counter()
        self._sums: dict[str, float] = defaultdict(float)

    def add(self, columns: Columns) -> None:
        outcome = columns["outcome"]
        self._outcomes.update(outcome.tolist())
        self._loss_reasons.update(columns["ending"][outcome < 0].tolist())
        self._starter_won.update(starter_won(columns).tolist())
        for key, column in columns.items():
            if key in _COUNTED:
                self._counts[key] += int(column.sum())
            elif key not in _NOT_AVERAGED:
                # One by one, so that the rounding does not depend on the size of the rounds.
                self._sums[key] = float(np.append(self._sums[key], column).cumsum()[-1])

    def tally(self) -> dict[str, Any]:
        games = self._outcomes.total()
        wins = self._outcomes[1]
        commonest_first = sorted(self._loss_reasons.items(), key=lambda pair: (-pair[1], pair[0]))
        return {
            "games": games,
            "wins": wins,
            "draws": self._outcomes[0],
            "losses": self._outcomes[-1],
            "win_rate": wins / games,
            "ci95": list(wilson(wins, games)),
            **{key: self._counts[key] for key in _COUNTED if key in self._counts},
            "means": {key: total / games for key, total in self._sums.items()},
            "loss_reasons": dict(commonest_first),
        }

    def starter_share(self) -> dict[str, Any] | None:
        games = self._starter_won.total()
        if not games:
            return None
        wins = self._starter_won[True]
        share = Tally(games=games, wins=wins, win_rate=wins / games, ci95=wilson(wins, games))
        return share.model_dump(mode="json")
