"""The process that trains and evaluates one cell. Its working folder is the cell's.

It does only what is missing there, so it is safe to repeat.
"""

import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...agents.loading import import_named, make_agent, run_of
from ...agents.names import imports_of, names_code
from ...envs.engine.config import Config
from ...envs.engine.spec import Spec
from ...envs.engine.view import AgentChoice
from ...envs.kit.errors import UsageError
from ...envs.kit.mission import Mission
from ...envs.registry import find_mission
from ...envs.scenarios.files import restore_config
from ...evaluation import evaluate
from ...evaluation.lineup import labelled, unused_label
from ...storage.files import claim, write_atomically, write_json
from ...storage.headings import read_stored
from ...storage.runs import MANIFEST, NETWORKS, read_manifest
from ...storage.sweeps import CellFolder, Trained
from ..writer import check_observer
from .cell import Cell, Job, Test, Training
from .local import INTERRUPTED
from .user_code import note_code


def work(cell: Cell, folder: CellFolder, device: str) -> None:
    if cell.mission_module:
        import_named("mission's module", cell.mission_module)
    agents: dict[str, AgentChoice]
    if cell.training is None:
        agents = labelled(cell.agent)
    else:
        trained = _remembered(folder) or _train(cell, cell.training, folder, device)
        baselines = cell.tests[0].baselines
        agents = labelled(baselines) if baselines else {}
        if network := _own_network(cell.training):
            trained = f"{trained},network={network}"
        agents[unused_label("trained", agents)] = trained
    for test in cell.tests:
        if not folder.result(test).exists():
            names = [cell.agent, test.opponent, *test.baselines]
            with _noting_code(folder.evaluation_code, cell, names):
                results = _evaluate(cell, test, agents, device)
            write_json(folder.result(test), results)


def _own_network(training: Training) -> str | None:
    """The sweep file names it, since the cell's run may not."""
    network = training.hp["network"] if training.trainer is None else None
    return None if network in NETWORKS else network


@contextmanager
def _noting_code(record: Path, cell: Cell, names: Sequence[str | None]) -> Iterator[None]:
    """Before the work, in case it is stopped, and after it, for what it imported later."""
    code = [path for name in names if name for path in imports_of(name)]
    for name in code:
        import_named("code", name)
    modules = [name.partition(":")[0] for name in code]
    modules += [cell.mission_module] if cell.mission_module else []
    note_code(record, modules)
    yield
    note_code(record, modules)


def _remembered(folder: CellFolder) -> str | None:
    if not folder.trained.exists():
        return None
    agent = read_stored(folder.trained, Trained).agent
    if names_code(agent):
        raise UsageError(f"{folder.trained} names code to import, which a stored file may not")
    return agent


def _train(cell: Cell, training: Training, folder: CellFolder, device: str) -> AgentChoice:
    resume = training.trainer is None and (folder.run / MANIFEST).exists()
    if not resume:
        folder.set_aside_training()
    keywords: dict[str, Any] = {
        "scenario": restore_config(find_mission(cell.mission), cell.scenario, cell.settings),
        "side": cell.side,
        "seed": cell.seed,
        "device": device,
        **training.model_dump(include={"opponent", "steps", "minutes", "hp"}),
    }
    if training.observation:
        keywords["observation"] = training.observation
    agent: AgentChoice = folder.run
    names = [training.trainer, training.opponent, _own_network(training)]
    with _noting_code(folder.training_code, cell, names):
        if training.trainer is None:
            _train_ppo(cell, training, folder.run, resume, keywords)
        else:
            folder.run.mkdir(exist_ok=True)
            trainer = import_named("trainer", training.trainer)
            returned = trainer(cell.mission, folder.run, **keywords)
            agent = _checked(returned, cell, keywords["scenario"], folder.run)
    if isinstance(agent, str | os.PathLike) and not names_code(os.fspath(agent)):
        write_json(folder.trained, Trained(agent=os.fspath(agent)))
    return agent


def _with_its_network(agent: AgentChoice, mission: Mission, out: Path) -> AgentChoice:
    """A run of a user's module needs that named again.

    Only the run that the trainer has just made is trusted, since no stored file may name code.
    """
    if not isinstance(agent, str | os.PathLike) or names_code(os.fspath(agent)):
        return agent
    run = run_of(agent, mission)
    if run and run.folder.resolve() == out.resolve() and run.network.is_own:
        return f"{os.fspath(agent)},network={run.network.name}"
    return agent


def _checked(returned: AgentChoice | None, cell: Cell, config: Config, out: Path) -> AgentChoice:
    """The agent to evaluate, from what a user's trainer has returned."""
    if returned is None and not ((out / MANIFEST).exists() and read_manifest(out).network):
        raise UsageError("the trainer returned None. It must return the agent to evaluate")
    agent = _with_its_network(out if returned is None else returned, config.mission, out)
    if cell.training and cell.training.observation:
        side = next(iter(config.mission.games_by_side(cell.side, 2)))
        built = make_agent(agent, Spec(config.seated, side))
        check_observer(built, config.mission, cell.training.observation)
    return agent


def _train_ppo(
    cell: Cell, training: Training, out: Path, resume: bool, keywords: dict[str, Any]
) -> None:
    from ..launching import train  # torch is slow to import, and other cells may not need it

    if resume:  # the run knows the rest
        keywords = {key: keywords[key] for key in ("opponent", "device")}
        keywords["network"] = _own_network(training)
    else:
        keywords = keywords | {"preset": training.preset, "settings": cell.overrides}
    train(cell.mission, out, resume=resume, progress=True, threads=1, **keywords)


def _evaluate(
    cell: Cell, test: Test, agents: dict[str, AgentChoice], device: str
) -> dict[str, Any]:
    result = evaluate(
        cell.mission,
        agents,
        games=test.games,
        seed=test.seed,
        side=cell.side,
        opponent=test.opponent,
        scenario=restore_config(find_mission(cell.mission), test.scenario, test.settings),
        threads=1,
        device=device,
    )
    outcomes = result.entries[-1].columns["outcome"].tolist()
    return result.to_dict() | {"won": "".join("1" if outcome > 0 else "0" for outcome in outcomes)}


def _end_with_the_sweep() -> None:
    """The sweep holds the other end of standard input, which closes however the sweep ends."""

    def watch(pipe: int) -> None:
        os.read(pipe, 1)
        os._exit(1)

    # Off standard input: on Windows, a read that waits there blocks the loading of libraries.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=watch, args=[pipe], daemon=True).start()


def _treat_sigterm_as_ctrl_c() -> None:
    """Only the first: a second Ctrl-C would stop the training before it has saved."""

    def interrupt(number: int, frame: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        signal.raise_signal(signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    signal.signal(signal.SIGTERM, interrupt)


def main() -> None:
    job = Job.model_validate_json(sys.stdin.readline())
    sys.argv = job.argv
    folder = CellFolder(Path())
    _end_with_the_sweep()
    try:
        _treat_sigterm_as_ctrl_c()
        with claim(folder.path):
            work(job.cell, folder, job.device)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception as error:
        cause = error if isinstance(error, UsageError) else f"{type(error).__name__}: {error}"
        write_atomically(folder.error, str(cause).encode(errors="backslashreplace"))
        traceback.print_exc()
        sys.exit(1)


if __name__ == "__main__":
    main()
