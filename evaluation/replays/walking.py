"""Playing a stored game through, and checking that it is the same game."""

from collections.abc import Iterator

from ...envs.engine.config import Config
from ...envs.kit.errors import UsageError
from ...storage.replays import ReplayFile, ending_of
from .playback import Playback


def walk(stored: ReplayFile, config: Config) -> Iterator[tuple[Playback, list[int]]]:
    """The game before each step, with that step's actions, and then at its end with none."""
    playback = Playback(config, stored.seed, stored.stream, stored.game_id)
    for number, actions in enumerate(stored.actions):
        yield playback, actions
        try:
            playback.step(actions)
        except UsageError as error:
            raise UsageError(f"it does not replay: at step {number}, {error}") from None
    if not playback.over or ending_of(config, playback.games.records) != stored.ending:
        raise UsageError("it does not replay: its actions lead to another ending than it holds")
    yield playback, []
