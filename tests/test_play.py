"""The play server, through its routes."""

import asyncio
import json
import random
import re
import signal
import socket
import threading
from contextlib import closing
from dataclasses import replace
from urllib.request import ProxyHandler, build_opener
from xml.etree import ElementTree

import numpy as np
import pytest
from starlette.testclient import TestClient

from hullbreach.cli.play.server import listen, make_app, serve
from hullbreach.cli.play.session import Session
from hullbreach.envs.boarding_action.actions import carry_out
from hullbreach.envs.ghost_in_the_machine.rules.ending import judge_cards
from hullbreach.envs.kit.errors import UsageError
from hullbreach.envs.kit.events import Log
from hullbreach.envs.kit.records import new_records, record_at
from hullbreach.envs.registry import MISSIONS, find_mission
from hullbreach.envs.scenarios.files import load_config
from hullbreach.evaluation import evaluate, load_replay
from tests.support import BOARDING, DOWNLOAD, GHOST

SHORT = {
    GHOST: {"rounds": 5},
    BOARDING: {"random_game_length": {"enabled": False, "turns": 2}},
    DOWNLOAD: {"recalibrations": 2},
}


class Table:
    def __init__(self, mission, side=None, opponent=None, seed=0, **settings):
        self.settings = SHORT.get(find_mission(mission).name, {}) | settings
        config = load_config(find_mission(mission), "default", self.settings)
        self.session = Session(config, side, opponent, seed=seed)
        self.client = TestClient(make_app(self.session), base_url="http://127.0.0.1:8642")
        self.game = self.look()

    def look(self):
        return self.client.get("/api/game").json()

    def send(self, route, choice=0, **options):
        order = {"revision": self.game["revision"], "choice": choice}
        response = self.client.post(f"/api/{route}", json=order, **options)
        if response.status_code == 200 and route != "hint":
            self.game = response.json()
        return response

    def hint(self, adviser="scripted"):
        return self.send("hint", self.game["advisers"].index(adviser)).json()["action"]

    @property
    def choices(self):
        return {choice["action"]: choice for choice in self.game["offer"]["choices"]}

    @property
    def games(self):
        return self.session.game.playback.games


@pytest.mark.parametrize(("mission", "side"), [(m.id, s) for m in MISSIONS for s in m.sides])
def test_following_the_hints_plays_the_scripts_own_game(mission, side, tmp_path):
    table = Table(mission, side)
    assert table.client.get("/api/replay").status_code == 409
    while table.game["offer"]:
        legal = next(iter(table.session.game.waiting().values()))
        assert sorted(table.choices) == legal
        assert len({choice["name"] for choice in table.choices.values()}) == len(legal)
        for choice in table.choices.values():
            assert choice["button"]
            parts = ("mark", "leader", "label", "preview", "notes")
            ElementTree.fromstring(f"<g>{''.join(choice[part] for part in parts)}</g>")
        assert table.send("move", table.hint()).status_code == 200
    assert table.send("move").json() == {"error": "The game is over."}
    (tmp_path / "mine.json").write_bytes(table.client.get("/api/replay").content)
    evaluate(mission, "scripted", side=side, games=1, record=tmp_path / "its", **table.settings)
    mine, its = load_replay(tmp_path / "mine.json"), load_replay(next((tmp_path / "its").iterdir()))
    assert (mine.actions, mine.players[side]) == (its.actions, "person")
    assert str(mine).splitlines()[3:] == table.game["log"]
    assert table.game["result"] == {side: "You win", None: "A draw"}.get(its.winner, "You lose")


@pytest.mark.parametrize(
    ("mission", "side"), [(GHOST, "hijackers"), (BOARDING, "attacker"), (DOWNLOAD, "blue")]
)
def test_no_response_depends_on_a_secret_or_on_the_dice_to_come(mission, side):
    table, luck, secrets = Table(mission, side, seed=987654321), random.Random(0), 0
    games, own = table.games, np.array([find_mission(mission).sides.index(side)])
    for step in range(14):
        real, seen = games.records.copy(), (table.look(), table.hint())
        assert "987654321" not in json.dumps(seen)
        games.resample(games.records, own, np.array([step]))
        games.records["agent_key"] = real["agent_key"]
        assert (table.look(), table.hint()) == seen
        games.records["dice"], games.records["setup"] = real["dice"], real["setup"]
        secrets += (games.records != real).sum()
        games.records[:] = real
        if not table.send("move", luck.choice(list(table.choices))).json()["offer"]:
            break
    assert secrets


def test_the_frames_of_the_opponents_turn_hide_its_deck():
    table, frames = Table(DOWNLOAD, "red"), []
    while len(frames) < 30:
        frames += table.send("move", table.hint()).json()["frames"]
    for frame in frames:
        _, blue = re.split(r">Blue \d+<", frame["board"])
        assert not re.search(">(next|2nd|3rd|4th)<", blue)
    assert any(">next<" in frame["board"] for frame in frames)


def test_undo_goes_back_one_choice_at_a_time():
    table, before = Table(GHOST), []
    for _ in range(5):
        before.append(table.look())
        table.send("move", table.hint())
    after = table.look()
    for earlier in reversed(before):
        table.send("undo")
        assert table.look() == earlier | {"revision": table.game["revision"]}
    assert table.send("undo").json() == {"error": "There is nothing to undo."}
    for _ in range(5):
        table.send("move", table.hint())
    assert table.look() == after | {"revision": 15}


def test_a_refused_request_changes_nothing():
    table = Table(GHOST)
    move = {"revision": 0, "choice": table.hint()}
    assert table.client.post("/api/move", json=move).status_code == 200
    table.game, post = table.look(), table.client.post
    legal = {"revision": 1, "choice": table.hint()}
    refusals = [
        (post("/api/move", json=move), 409, "has moved on"),
        (table.send("move", 0), 409, "not legal"),
        (table.send("move", 10**40), 409, "not legal"),
        (table.send("move", "1"), 400, "whole numbers"),
        (table.send("move", True), 400, "whole numbers"),
        (table.send("hint", "os:abort"), 400, "whole numbers"),
        (table.send("hint", -1), 409, "no such adviser"),
        (table.send("new", 2), 409, "no such side"),
        (post("/api/new", json=legal | {"scenario": "x.toml"}), 400, "whole numbers"),
        (post("/api/move", content=b"\xff{"), 400, "whole numbers"),
        (post("/api/move", content=json.dumps(legal) + " " * 2000), 413, "Too Large"),
        (
            post("/api/move", content=iter([json.dumps(legal).encode(), b" " * 2000])),
            413,
            "Too Large",
        ),
        (post("/api/move", json=legal, headers={"Origin": "http://other.test"}), 403, "own page"),
        (post("/api/move", json=legal, headers={"Origin": "http://127.0.0.1:1"}), 403, "own page"),
        (post("/api/move", json=legal, headers={"Origin": "null"}), 403, "own page"),
        (post("/api/move", json=legal, headers={"Host": "other.test"}), 400, "Invalid host"),
        (table.client.get("/api/game", headers={"Host": "other.test"}), 400, "Invalid host"),
        (table.client.get("/api/move"), 405, "Not Allowed"),
        (table.client.get("/..%2fserver.py"), 404, "Not Found"),
    ]
    for response, status, words in refusals:
        assert (response.status_code, words in response.text) == (status, True), response.text
    assert table.look() == table.game
    assert post("/api/move", json=legal, headers={"Origin": "http://127.0.0.1:8642"}).is_success


class Crashes:
    def __init__(self, spec):
        pass

    def act(self, view):
        raise RuntimeError("my secret")


def test_an_opponent_that_crashes_leaves_the_game_as_it_was(capsys):
    table = Table(GHOST, "players", Crashes, setup="random")
    table.send("move", table.hint())
    before, response = table.look(), table.send("move", table.hint())
    assert (response.status_code, table.look()) == (500, before)
    assert "my secret" not in response.text
    assert "my secret" in capsys.readouterr().err


def test_a_run_is_met_on_the_side_that_it_trained_for(tiny_run):
    game = Table(GHOST, opponent=tiny_run).game
    assert game["playable"] == ["hijackers"]
    assert game["advisers"] == ["scripted", "search", "expert"]
    assert str(tiny_run) not in Table(GHOST).game["advisers"]


def test_the_expert_advises_and_opposes():
    table = Table(GHOST, "players", "expert", setup="random")
    for _ in range(2):
        assert table.send("move", table.hint("expert")).status_code == 200
    assert any(line.startswith("  H0 flies") for line in table.game["log"])


def test_a_new_game_may_change_sides():
    table = Table(BOARDING)
    first = table.game["board"]
    assert [side["agent"] for side in table.send("new", 1).json()["sides"]] == ["scripted", "you"]
    assert table.send("new", 0).json()["board"] != first


def test_an_infected_ship_is_shown_every_end_that_the_die_allows():
    table = Table(GHOST, setup="random")
    previews = {choice["name"]: choice["notes"] for choice in table.choices.values()}
    assert re.findall(r">(\d+)%<", previews["S0: Straight 2"]) == ["17"] * 6
    assert re.findall(r">(\d+)%<", previews["S0: Turn left 2"]) == ["17", "17", "67"]
    healthy = Table(GHOST, setup="random", helm_not_responding={"enabled": False})
    assert not any("%" in choice["notes"] for choice in healthy.choices.values())


@pytest.mark.parametrize(
    ("settings", "boarders", "ready", "fate"),
    [
        ({}, 1, 0, "fail the mission"),
        ({"retreat": "own"}, 0, 6, "escape"),
        ({"retreat": "fleet"}, 0, 6, "count as destroyed"),
        ({"retreat": "fleet"}, 0, 0, "escape"),
    ],
)
def test_a_move_off_the_board_says_what_follows(settings, boarders, ready, fate):
    table = Table(GHOST, setup="random", **settings)
    playback = table.session.game.playback
    game = record_at(playback.games.records)
    ship = game.ships[0]
    ship.y, ship.disabled, ship.boarders, game.ships[1].disabled = 880, 0, boarders, ready
    judge_cards(game, playback.scenario, record_at(new_records(Log, 1)))
    table.game = table.look()
    (choice,) = (c for c in table.choices.values() if c["name"] == "S0: Straight 4")
    assert f"{fate}: 100%" in choice["detail"]


def test_the_odds_of_fire_and_of_a_charge_are_those_of_the_dice():
    """Each is checked against the rule alone, with nothing played after it."""
    table, checked = Table(BOARDING, "attacker", seed=1, random_game_length={"turns": 4}), set()
    playback, log = table.session.game.playback, record_at(new_records(Log, 1))
    while table.game["offer"] and len(checked) < 2:
        for action, choice in table.choices.items():
            slays = re.search(r"It loses ([\d.]+)", choice["detail"])
            arrives = re.search(r"about (\d+)% to get there", choice["detail"])
            if (kind := "fire" if slays else "charge" if arrives else None) in (None, *checked):
                continue
            results = []
            for trial in range(60):
                game = record_at(playback.snapshot().records)
                game.action, game.dice.key = action, trial
                with np.errstate(over="ignore"):
                    carry_out(game, playback.scenario, log)
                before = playback.games.records["units"]["models_left"][0]
                lost = (before - game.units["models_left"])[3:].sum()
                results.append(lost if slays else 100 * game.units[game.acting].charged)
            error = 3 * np.std(results) / 60**0.5 + 0.05
            assert float((slays or arrives)[1]) == pytest.approx(np.mean(results), abs=error)
            checked.add(kind)
        table.send("move", table.hint())
    assert checked == {"fire", "charge"}


@pytest.mark.parametrize(
    ("mission", "settings", "words"),
    [
        (GHOST, {"retreat": "own"}, "every player on the board was clear"),
        (GHOST, {"repel_boarders": False}, "repels"),
        (BOARDING, {"setup": "random"}, "place the objectives"),
        (DOWNLOAD, {"data_cache": False}, "cache"),
        (DOWNLOAD, {"subroutines_inferior": False}, "Subroutine"),
        (DOWNLOAD, {"noise": {"damage": 0}}, "activation in the Noise"),
    ],
)
def test_the_reminder_leaves_out_a_rule_that_is_off(mission, settings, words):
    assert words in str(Table(mission).game["reminder"])
    assert words not in str(Table(mission, **settings).game["reminder"])


def test_it_listens_on_the_loopback_and_names_a_port_in_use():
    with listen(0) as listener:
        assert (listener.family, listener.getsockname()[0]) == (socket.AF_INET, "127.0.0.1")
        with pytest.raises(UsageError, match="cannot listen on port"):
            listen(listener.getsockname()[1])


def test_it_serves_where_an_event_loop_runs_already_and_stops_at_ctrl_c():
    session = Session(load_config(find_mission(GHOST), "default", {}))
    statuses = []

    def visit(port):
        try:
            opener = build_opener(ProxyHandler({}))
            with opener.open(f"http://127.0.0.1:{port}/play.css", timeout=60) as answer:
                statuses.append(answer.status)
        finally:
            signal.raise_signal(signal.SIGINT)

    async def notebook_cell():
        with listen(0) as listener, pytest.raises(KeyboardInterrupt):  # noqa: PT012
            threading.Thread(target=visit, args=[listener.getsockname()[1]]).start()
            serve(session, listener)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with closing(asyncio.new_event_loop()) as loop:
        loop.run_until_complete(notebook_cell())
    signal.signal(signal.SIGINT, before)
    assert statuses == [200]


def test_a_mission_that_cannot_be_played_says_what_it_lacks():
    mission = replace(find_mission(GHOST), draw=None)
    with pytest.raises(UsageError, match="no picture"):
        Session(load_config(mission, "default", {}))


def test_a_mission_without_a_guide_gets_a_button_for_each_legal_action():
    mission = replace(find_mission(GHOST), guide=None)
    game = Session(load_config(mission, "default", {}), seed=0).game
    legal = next(iter(game.waiting().values()))
    buttons = [choice["button"] for choice in game.describe()["offer"]["choices"]]
    assert buttons == [mission.action_names[action] for action in legal]
