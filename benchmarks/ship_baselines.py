"""Make a finished sweep the baselines of the protocol that it follows. Its weights are left out."""

import argparse
import sys
from pathlib import Path

from hullbreach.envs.registry import find_mission
from hullbreach.evaluation.reports.protocols import studies_of_protocols
from hullbreach.storage.headings import read_stored
from hullbreach.storage.protocols import (
    BASELINES,
    Baseline,
    StoredBaselines,
    StoredTrial,
    open_protocol,
)
from hullbreach.storage.sweeps import SWEEP_INDEX, SweepIndex

CRITICS = {"shared": "own critic", "separate": "separate critic", "state": "central critic"}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("sweep", type=Path)
folder = parser.parse_args().sweep

index = read_stored(folder / SWEEP_INDEX, SweepIndex)
(study,) = studies_of_protocols({folder: index})
if study.notes:
    sys.exit("\n".join(study.notes))
file = open_protocol(find_mission(study.mission), study.protocol).folder / BASELINES
if file.exists():
    sys.exit(f"{file} exists, and a protocol's baselines never change")

baselines = []
for group in study.groups:
    trials = [StoredTrial(run=trial.manifest, tests=trial.tests) for trial in group.trials]
    run = trials[0].run
    label = f"PPO, {run.observation}, {CRITICS[run.network.critic]}"
    baselines.append(Baseline(label=label, trials=trials))
file.write_text(StoredBaselines(source=index.source, baselines=baselines).model_dump_json() + "\n")
