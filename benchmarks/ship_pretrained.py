"""Makes a run's last checkpoint the `pretrained` agent of its mission and side."""

import shutil
import sys
from pathlib import Path

from hullbreach.envs.registry import find_mission
from hullbreach.storage.runs import open_run, read_manifest
from hullbreach.training.folder import copy_policy

for source in map(Path, sys.argv[1:]):
    mission = find_mission(read_manifest(source).mission_id)
    run = open_run(source, mission)
    target = mission.baselines.pretrained / run.manifest.side
    shutil.rmtree(target, ignore_errors=True)
    copy_policy(run, target)
    print(target)
