"""A mission's pretrained policies: its folder has a run for each side, or one for `both`."""

from pathlib import Path

from ..envs.kit.errors import UsageError
from ..envs.kit.mission import BOTH, Mission
from ..storage.runs import Run, open_run


def pretrained_run(mission: Mission, side: str | None) -> Run:
    folder = mission.baselines.pretrained
    if folder is None:
        raise UsageError(f"{mission.id} has no pretrained policy")
    return run_for_side(folder, mission, side)


def run_for_side(folder: Path, mission: Mission, side: str | None) -> Run:
    """Without a side, it is the one for the side that a match gives an agent by default."""
    for name in (mission.pick_side(side), BOTH):
        if (folder / name).is_dir():
            return open_run(folder / name, mission)
    raise UsageError(f"{mission.id} has no pretrained policy for the {side or 'two sides'}")
