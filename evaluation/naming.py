"""The words that say what a result is of: the agents, their versions, and how they played."""

from pathlib import Path
from typing import NamedTuple

from ..agents.names import is_self, parse_agent
from ..storage.evaluations import Summary
from ..storage.replays import ReplayFile
from ..storage.runs import HASHED, Manifest, Player, weights_file, weights_version


class Named(NamedTuple):
    """An agent as results name it."""

    label: str
    version: str | None
    play: str | None  # "greedy" or "sampled"

    def __str__(self) -> str:
        version = self.version
        if version and version[0].isdigit():
            version = f"version {version}"
        details = ", ".join(filter(None, (version, self.play)))
        return f"{self.label} ({details})" if details else self.label


def agent_of(result: Summary) -> Named:
    return Named(result.agent, result.version, result.play)


def opponent_of(result: Summary) -> Named:
    if is_self(result.opponent):
        return Named("self", None, None)
    return Named(result.opponent, result.opponent_version, result.opponent_play)


def partner_of(result: Summary) -> Named | None:
    if result.partner is None:
        return None
    if is_self(result.partner_given):
        return Named(result.partner, None, None)
    return Named(result.partner, result.partner_version, result.partner_play)


def player_of(replay: ReplayFile, side: str) -> str:
    player = replay.players[side]
    named = Named(player.agent, player.version, player.play)
    if (partner := player.partner) is None:
        return str(named)
    return f"{named} as {player.piece}, with {Named(partner.agent, partner.version, partner.play)}"


def same_opposition(first: Summary, second: Summary) -> bool:
    """Only then does the difference of two win rates say something about the agents or games."""
    meets_itself = is_self(first.opponent) or is_self(first.partner_given)
    if meets_itself and agent_of(first) != agent_of(second):
        return False
    if partner_of(first) != partner_of(second):
        return False
    return (first.side, opponent_of(first)) == (second.side, opponent_of(second))


def policy_of(folder: Path, manifest: Manifest, steps: int) -> Named:
    """A run's checkpoint as it played in validation."""
    if manifest.network is None:
        return Named("trained", None, None)
    file = weights_file(folder, steps)
    return Named("trained", weights_version(file) if file.is_file() else None, "greedy")


def met_in_training(player: Player) -> Named:
    _, options, label = parse_agent(player.name)
    play = None
    if (player.version or "").startswith(HASHED):
        play = "greedy" if options.get("greedy", True) else "sampled"
    return Named(label, player.version, play)


def validation_opponent_of(manifest: Manifest) -> Named:
    rival = Player(name=manifest.validation_opponent, version=manifest.opponent_version)
    return met_in_training(rival)


def validation_partner_of(manifest: Manifest) -> Named | None:
    return met_in_training(manifest.partners[0]) if manifest.partners else None


def describe_validation(manifest: Manifest) -> str:
    """The side, the opponent and any partner."""
    words = describe_opposition(manifest.side, validation_opponent_of(manifest))
    partner = validation_partner_of(manifest)
    return f"{words}, beside {partner}" if partner else words


def describe_opposition(side: str, opponent: Named) -> str:
    role = "on both sides" if side == "both" else f"as {side}"
    return f"{role} against {opponent}"
