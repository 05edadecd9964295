"""Where the user wants the results of an evaluation or a tournament."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from ..envs.kit.errors import UsageError, as_path
from ..storage.evaluations import StoredEvaluation
from ..storage.headings import OfGames, read_stored
from ..storage.journals import SUFFIX, read_heading
from ..storage.tournaments import Standings
from .replays.recording import Recorder
from .signatures import MISSION, versioned

PathLike = str | os.PathLike[str]
S = TypeVar("S", StoredEvaluation, Standings)


@dataclass(frozen=True)
class Outputs:
    out: Path | None
    csv: Path | None
    recorder: Recorder | None
    resume: bool

    @classmethod
    def of(
        cls, out: PathLike | None, csv: PathLike | None, recorder: Recorder | None, resume: bool
    ) -> "Outputs":
        outputs = cls(
            out=None if out is None else as_path("out", out),
            csv=None if csv is None else as_path("csv", csv),
            recorder=recorder,
            resume=resume,
        )
        targets = [outputs.out, outputs.csv, recorder.folder if recorder else None]
        named = [os.path.realpath(target) for target in targets if target]
        if len(set(named)) < len(named):
            raise UsageError("--out, --csv and --record each need a name of their own")
        if resume and not named:
            raise UsageError("--resume needs the --out FILE of the run that stopped")
        return outputs

    @property
    def journal_folder(self) -> Path | None:
        if file := self.out or self.csv:
            return file.with_name(file.name + SUFFIX)
        return self.recorder.folder / f"games{SUFFIX}" if self.recorder else None

    @property
    def has_journal(self) -> bool:
        return bool(self.journal_folder and read_heading(self.journal_folder))

    def earlier_result(self, model: type[S]) -> S | None:
        """The whole result that `out` holds, if it holds one."""
        if self.out:
            with suppress(UsageError):
                stored = read_stored(self.out, model)
                return None if stored.missing else stored
        return None

    def mission_to_resume(self, name: str, earlier: OfGames | None) -> str:
        """A bare name means the version with which the work began."""
        if not (self.resume and self.journal_folder):
            return name
        if heading := read_heading(self.journal_folder):
            return versioned(name, str(heading.request.get(MISSION)))
        return versioned(name, earlier.mission_id) if earlier else name

    def recording_request(self) -> dict[str, Any]:
        if self.recorder is None:
            return {}
        place = os.path.abspath(self.recorder.folder)  # noqa: PTH100
        with suppress(ValueError):  # it is on another drive
            # Relative, so that the two can be moved together.
            place = os.path.relpath(place, self.journal_folder and self.journal_folder.parent)
        return {
            "--record": place,
            "--record-losses": self.recorder.losses,
            "--record-first": self.recorder.first,
        }
