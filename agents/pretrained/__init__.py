"""The policies that ship with the package: a run in `MISSION-vN/SIDE`, where SIDE may be `both`."""

from pathlib import Path

from ...envs.kit.errors import UsageError
from ...envs.kit.mission import BOTH, Mission
from ...storage.runs import Run, open_run


def folder_for(mission: Mission) -> Path:
    return Path(__file__).parent / mission.id


def is_shipped(mission: Mission) -> bool:
    return folder_for(mission).is_dir()


def pretrained_run(mission: Mission, side: str | None) -> Run:
    """Without a side, it is the one for the side that a match gives an agent by default."""
    for name in (mission.pick_side(side), BOTH):
        if (folder_for(mission) / name).is_dir():
            return open_run(folder_for(mission) / name, mission)
    raise UsageError(f"{mission.id} has no pretrained policy for the {side or 'two sides'}")
