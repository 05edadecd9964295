"""Keeping the finished games of an evaluation or a tournament, so that it can be resumed."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, Generic, NamedTuple, TypeVar

from ..envs.kit.errors import UsageError
from ..storage.files import check_empty, claim_once
from ..storage.journals import Journal, JournalHeading, Signature, claim_journal
from .columns import Columns
from .gamelog import GameLog
from .outputs import Outputs
from .provenance import Result
from .signatures import check_same_agent, check_same_request, signature_change
from .stopping import stopped

R = TypeVar("R", bound=Result)

# Saving the results so far may take this long in all, and then this share of the time.
_SAVING_SECONDS = 3.0
_SAVING_SHARE = 0.05


class Fixture(NamedTuple):
    """A match, as the keeper sees it."""

    players: Mapping[str, Signature]  # by what errors call them
    games: GameLog


class Keeper(Generic[R]):
    """Saves each round as it is finished. With no file to write, it keeps them in memory alone.

    `request` is all but the players that decides the games, and `result` gives the result so far.
    """

    def __init__(
        self,
        outputs: Outputs,
        request: Mapping[str, Any],
        fixtures: Sequence[Fixture],
        result: Callable[[], R],
        out_is_whole: bool,
    ) -> None:
        self.recorder = outputs.recorder
        self._outputs = outputs
        self._fixtures = fixtures
        self._numbers = {fixture.games: number for number, fixture in enumerate(fixtures)}
        self._result = result
        self._journal: Journal | None = None
        self._heading = JournalHeading(
            request={**request, **outputs.recording_request()},
            matches=[dict(fixture.players) for fixture in fixtures],
        )
        # An earlier result that is whole gives way only to another.
        self._interim_file = None if out_is_whole else outputs.out
        self._started = time.monotonic()
        self._seconds_saving = 0.0

    def carry_out(self, play: Callable[[], None], write: Callable[[R], None]) -> R:
        """`play` adds the missing rounds. If it stops, the error says what is kept."""
        with self._opened():
            try:
                play()
                result = self._result()
                write(result)
            except (UsageError, KeyboardInterrupt) as cause:
                if not any(fixture.games.done for fixture in self._fixtures):
                    raise
                raise self._stop(cause) from cause.__cause__
            if self._journal:
                self._journal.clear()
        return result

    def add(self, games: GameLog, columns: Columns) -> None:
        first_game = games.done
        content = games.add(columns)
        if self._journal:
            self._journal.write_round(self._numbers[games], first_game, content)
            if first_game == 0 or not games.missing:
                self._save_interim()

    def note_failure(self, who: str) -> None:
        """That player may be mended before the work is resumed."""
        if self._journal and who not in self._heading.failed:
            self._heading.failed.append(who)
            self._journal.write_heading(self._heading)

    @contextmanager
    def _opened(self) -> Iterator[None]:
        folder = self._outputs.journal_folder
        with ExitStack() as held:
            if self.recorder:
                if not self._outputs.has_journal:
                    check_empty(self.recorder.folder, "--record")
                held.enter_context(claim_once(self.recorder.folder))
            if folder:
                self._journal = held.enter_context(claim_journal(folder))
                self._take_up(self._journal)
                held.callback(self._drop_if_unused, self._journal)
            yield

    def _take_up(self, journal: Journal) -> None:
        if journal.heading and self._outputs.resume:
            self._restore(journal, journal.heading)
        elif journal.heading and self._holds_work(journal):
            raise UsageError(
                f"{journal.folder} holds the games of a run that stopped. "
                "Add --resume to go on, or delete that folder to start again"
            )
        journal.write_heading(self._heading)

    def _restore(self, journal: Journal, before: JournalHeading) -> None:
        """If a player that failed has been changed, all its games are played again."""
        check_same_request(journal.folder, before.request, self._heading.request)
        mended: set[str] = set()
        outdated: set[int] = set()
        for number, (old, new) in enumerate(
            zip(before.matches, self._heading.matches, strict=False)
        ):
            for who in old.keys() & new.keys():
                if who in before.failed and signature_change(old[who], new[who]):
                    mended.add(who)
                    outdated.add(number)
                elif journal.has_games(number):
                    check_same_agent(journal.folder, who, old[who], new[who])
        for number in outdated:
            journal.forget(number)
        self._heading.failed = [who for who in before.failed if who not in mended]
        for number, fixture in enumerate(self._fixtures):
            fixture.games.restore(journal, number)

    def _holds_work(self, journal: Journal) -> bool:
        return journal.has_games() or bool(self.recorder and self.recorder.has_replays())

    def _drop_if_unused(self, journal: Journal) -> None:
        if not self._holds_work(journal):
            with suppress(UsageError):
                journal.clear()

    def _save_interim(self) -> None:
        """So that a kill, too, leaves a file that says what is finished."""
        start = time.monotonic()
        allowed = _SAVING_SECONDS + _SAVING_SHARE * (start - self._started)
        unfinished = any(fixture.games.missing for fixture in self._fixtures)
        if self._interim_file and unfinished and self._seconds_saving < allowed:
            working = time.thread_time()
            self._result().write_json(self._interim_file)
            self._seconds_saving += time.thread_time() - working

    def _stop(self, cause: BaseException) -> BaseException:
        result = self._result()
        advice = "With --out FILE, finished games are kept for --resume."
        if self._journal:
            advice = f"Add --resume to go on from the games in {self._journal.folder}."
        if self._interim_file:
            with suppress(UsageError):  # the disk may be what failed
                result.write_json(self._interim_file)
        return stopped(cause, result, result.unfinished_note, advice)
