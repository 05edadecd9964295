"""Texts that are made from the code. `make generated` rewrites them, and a test compares them."""

import re
import tomllib
from pathlib import Path

import numpy as np

from hullbreach.agents import make_agent
from hullbreach.cli.listing import mission_tables
from hullbreach.envs.adapters.rendering import Renderer
from hullbreach.envs.engine.opponents import build_batch
from hullbreach.envs.engine.options import BatchOptions
from hullbreach.envs.kit.records import record_at
from hullbreach.envs.registry import find_mission
from hullbreach.envs.scenarios.files import load_config
from hullbreach.evaluation.reports.protocols import baselines_of
from hullbreach.evaluation.reports.summaries import rows_of
from hullbreach.evaluation.tables import percent_range, text_table
from hullbreach.storage.ladders import open_ladder
from hullbreach.storage.protocols import open_protocol
from tests import interface
from tests.support import BOARDING, DOWNLOAD, GHOST, GHOST_V0

ROOT = Path(__file__).parents[1]
# The mission, scenario, changes, agent and seed of each.
PLAYTHROUGHS = {
    "ghost_cards": (GHOST, "escort", {}, "scripted", 1),
    "ghost_scripted": (GHOST_V0, "default", {}, "scripted", 1),
    "ghost_random_stock": (
        GHOST_V0,
        "stock",
        {"player_ships": ["explorer", "cruiser"]},
        "random",
        2,
    ),
    "ghost_hijacker_agents": (
        GHOST_V0,
        "default",
        {"hijackers": "agents", "rounds": 4},
        "scripted",
        3,
    ),
    "boarding_scripted": (f"{BOARDING}-v0", "skirmish", {}, "scripted", 1),
    "boarding_horde_by_breach": (
        f"{BOARDING}-v0",
        "horde",
        {"random_game_length": {"enabled": False, "turns": 3}},
        "scripted,entry=breach",
        2,
    ),
    "boarding_v1_scripted": (f"{BOARDING}-v1", "default", {}, "scripted", 25),
    "download_scripted": (DOWNLOAD, "default", {}, "scripted,style=racing", 1),
    "download_random": (DOWNLOAD, "asymmetric", {"recalibrations": 2}, "random", 2),
}
_TABLE = re.compile(r"(<!-- generated: ([\w-]+) (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def start(mission, scenario, changes, agent, seed):
    config = load_config(find_mission(mission), scenario, changes)
    batch = build_batch(config, 1, seed, BatchOptions(restart=False, recording=True))
    return batch, batch.reset(), make_agent(agent, batch.spec)


def playthrough(*game):
    batch, view, agent = start(*game)
    spec, config = batch.spec, batch.spec.config
    lines = ["{}, scenario {} {}, played by {}, seed {}".format(config.mission.name, *game[1:])]
    while True:
        lines += [config.mission.narrate(record_at(config.record), e) for e in batch.games.events]
        if view.terminated[0]:
            break
        actions = agent.act(view)
        for seat in np.flatnonzero(view.active[0]):
            name, action = (
                spec.agent_names[view.agent[0, seat]],
                spec.action_names[actions[0, seat]],
            )
            lines.append(f"> {name}: {action} (of {view.action_mask[0, seat].sum()})")
        view = batch.step(actions)
    batch.games.events = []
    lines += [
        f"Rewards: {view.reward[0].tolist()}",
        Renderer("ansi", config.mission).render(batch.games),
    ]
    return "\n".join(lines) + "\n"


def ladder_table(mission):
    ladder = open_ladder(mission)
    first, second = mission.sides
    rows = []
    for number, pair in enumerate(zip(*ladder.stored.rungs.values(), strict=True), start=1):
        cells = [text for rung in pair for text in (rung.describe(mission), f"{rung.elo:.0f}")]
        rows.append([str(number), *cells])
    heading = (
        f"**{mission.title}** (`{mission.id}`) has the ladder `{ladder.name}`. Each pair of rungs "
        f"played {ladder.stored.games:,} games. Playing as {first} is worth "
        f"{ladder.stored.offset_elo:+.0f} points."
    )
    header = ["Rung", f"As {first}", "Elo", f"As {second}", "Elo"]
    return f"{heading}\n\n{text_table(header, rows, left=len(header))}"


def protocol_table():
    sweeps = {}
    for mission in map(find_mission, (GHOST, BOARDING, DOWNLOAD)):
        sweeps[mission.title] = tomllib.loads(open_protocol(mission).sweep_file.read_text("utf-8"))

    def row(title, words):
        return [title, *map(words, sweeps.values())]

    def names(values):
        return ", ".join(f"`{value}`" for value in values)

    rows = [
        row("Mission", lambda sweep: names([sweep["mission"]])),
        row("Scenario to train on", lambda sweep: names([sweep["scenario"]])),
        row("Scenarios held out", lambda sweep: names(sweep["evaluate"]["scenarios"])),
        row("Side", lambda sweep: names([sweep["side"]])),
        row("Opponent", lambda sweep: names([sweep["opponent"]])),
        row("Observers", lambda sweep: names(sweep["observations"])),
        row("Steps", lambda sweep: f"{sweep['steps']:,}"),
        row("Training seeds", lambda sweep: f"{min(sweep['seeds'])} to {max(sweep['seeds'])}"),
        row("Test games", lambda sweep: "{games:,} of seed {seed}".format(**sweep["evaluate"])),
    ]
    return text_table(["", *sweeps], rows, left=4)


def baselines_table(mission):
    by_group = [rows_of(group) for group in baselines_of(mission, None)]
    header = [find_mission(mission).title, *(f"`{row.tests[0].scenario}`" for row in by_group[0])]
    lines = [["`scripted`", *(f"{row.baselines[0].win_rate:.1%}" for row in by_group[0])]]
    for rows in by_group:
        cells = [f"{row.mean:.1%} ({percent_range(row.over_seeds)})" for row in rows]
        lines.append([rows[0].group.label.removeprefix("baseline: "), *cells])
    return text_table(header, lines, left=len(header))


def table(subject, name):
    if name == "protocol":
        return protocol_table()
    if name == "baselines":
        return baselines_table(find_mission(subject).id)
    if name == "ladder":
        return ladder_table(find_mission(subject))
    return interface.TABLES[name]() if subject == "api" else mission_tables(subject)[name]


def texts():
    for name, game in PLAYTHROUGHS.items():
        yield ROOT / "tests/playthroughs" / f"{name}.txt", playthrough(*game)
    for page in sorted((ROOT / "docs").glob("*.md")):
        text = page.read_text("utf-8")
        if _TABLE.search(text):
            yield page, _TABLE.sub(lambda m: f"{m[1]}{table(m[2], m[3])}\n{m[4]}", text)


if __name__ == "__main__":
    for file, text in texts():
        file.write_text(text, "utf-8")
