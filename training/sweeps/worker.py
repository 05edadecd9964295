"""The process that trains and evaluates one cell. Its working folder is the cell's.

It does only what is missing there, so it is safe to repeat.
"""

import json
import os
import shutil
import sys
import threading
import traceback
from pathlib import Path
from typing import Any

from ...agents.loading import import_named
from ...agents.names import names_code
from ...envs.engine.view import AgentChoice
from ...envs.kit.errors import UsageError
from ...envs.registry import find_mission
from ...envs.scenarios.files import restore_config
from ...evaluation import evaluate
from ...evaluation.lineup import labelled, unused_label
from ...storage.files import claim, write_atomically, write_json
from ...storage.headings import read_stored
from ...storage.runs import MANIFEST
from ...storage.sweeps import CellFolder, Trained
from .cell import Cell
from .local import INTERRUPTED


def _train(cell: Cell, folder: CellFolder, device: str) -> AgentChoice:
    if folder.trained.exists():
        remembered = read_stored(folder.trained, Trained).agent
        if names_code(remembered):
            raise UsageError(f"{folder.trained} names code to import, which a stored file may not")
        return remembered
    keywords: dict[str, Any] = {
        "scenario": restore_config(find_mission(cell.mission), cell.scenario, cell.settings),
        **cell.model_dump(include={"side", "opponent", "seed", "steps", "minutes", "hp"}),
        "device": device,
    }
    agent: AgentChoice | None = None
    if cell.trainer is None:
        from ..trainer import train

        resume = (folder.run / MANIFEST).exists()
        if not resume:
            shutil.rmtree(folder.run, ignore_errors=True)
        train(
            cell.mission, folder.run, preset=cell.preset, resume=resume, progress=True, **keywords
        )
    else:
        trainer = import_named("trainer", cell.trainer)
        for stale in (folder.run, folder.results):  # of another policy
            shutil.rmtree(stale, ignore_errors=True)
        folder.run.mkdir()
        agent = trainer(cell.mission, folder.run, **keywords)
    agent = folder.run if agent is None else agent
    if isinstance(agent, str | os.PathLike) and not names_code(os.fspath(agent)):
        write_json(folder.trained, Trained(agent=os.fspath(agent)))
    return agent


def work(cell: Cell, folder: CellFolder, device: str) -> None:
    agent, mission = _train(cell, folder, device), find_mission(cell.mission)
    for test in cell.tests:
        if folder.result(test).exists():
            continue
        agents = labelled(test.baselines) if test.baselines else {}
        result = evaluate(
            cell.mission,
            agents | {unused_label("trained", agents): agent},
            games=test.games,
            seed=test.seed,
            side=cell.side,
            opponent=test.opponent,
            scenario=restore_config(mission, test.scenario, test.settings),
            device=device,
        )
        won = "".join(
            "01"[outcome > 0] for outcome in result.entries[-1].columns["outcome"].tolist()
        )
        write_json(folder.result(test), result.to_dict() | {"won": won})


def _end_with_the_sweep(pipe: int) -> None:
    os.read(pipe, 1)  # the pipe closes when the sweep's process is gone
    os._exit(1)


def main() -> None:
    order = json.loads(sys.stdin.readline())
    # Off standard input: on Windows, a read that waits there blocks the loading of libraries.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_end_with_the_sweep, args=[pipe], daemon=True).start()
    sys.argv, folder = order["argv"], CellFolder(Path())
    try:
        with claim(folder.path):
            work(Cell.model_validate(order["cell"]), folder, order["device"])
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception as error:
        cause = error if isinstance(error, UsageError) else f"{type(error).__name__}: {error}"
        write_atomically(folder.error, str(cause).encode(errors="backslashreplace"))
        traceback.print_exc()
        sys.exit(1)


if __name__ == "__main__":
    main()
