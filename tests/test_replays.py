"""Recording games, and reading them back."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from hullbreach.agents import make_agent
from hullbreach.cli import main
from hullbreach.envs import make_batch
from hullbreach.envs.drawing.svg import element
from hullbreach.envs.kit.errors import UsageError
from hullbreach.envs.kit.scene import Label
from hullbreach.envs.kit.theme import TEXT
from hullbreach.evaluation import evaluate, load_replay, tournament
from hullbreach.storage.replays import ReplayFile, read_replay
from tests.support import BOARDING, DOWNLOAD, GHOST, GHOST_V0


def outcomes_in(folder, columns):
    replays = map(load_replay, sorted(folder.iterdir()))
    return [
        0 if replay.winner is None else 1 if replay.winner == side else -1
        for replay, side in zip(replays, columns["side"], strict=True)
    ]


@pytest.mark.parametrize(
    ("mission", "scenario", "games"),
    [(GHOST, "squadron", 1000), (BOARDING, "default", 400), (DOWNLOAD, "default", 100)],
)
def test_games_replay_to_the_outcomes_of_an_unrecorded_match(mission, scenario, games, tmp_path):
    match = {"scenario": scenario, "games": games, "seed": 3}
    evaluate(mission, "scripted", record=tmp_path, **match)
    columns = evaluate(mission, "scripted", **match).entries[0].columns
    assert outcomes_in(tmp_path, columns) == columns["outcome"].tolist()
    assert 0.2 < (columns["outcome"] > 0).mean() < 0.8
    assert max(file.stat().st_size for file in tmp_path.iterdir()) < 10_000


class Stubborn:
    def __init__(self, spec):
        self.last = len(spec.action_names) - 1

    def act(self, view):
        return np.full(view.active.shape, self.last)


@pytest.mark.parametrize("side", ["players", "hijackers"])
def test_illegal_actions_are_recorded_as_they_were_played(side, tmp_path):
    result = evaluate(GHOST, Stubborn, side=side, opponent="random", games=8, record=tmp_path)
    assert result.results[0]["illegal_actions"]
    columns = result.entries[0].columns
    assert outcomes_in(tmp_path, columns) == columns["outcome"].tolist()


def test_only_losses_or_the_first_few(tmp_path):
    def ids(name, **options):
        result = evaluate(BOARDING, "scripted", games=20, record=tmp_path / name, **options)
        lost = np.flatnonzero(result.entries[0].columns["outcome"] < 0).tolist()
        return [load_replay(file).game_id for file in sorted((tmp_path / name).iterdir())], lost

    kept, lost = ids("losses", record_losses=True)
    assert kept == lost
    assert min(lost) < 10 <= max(lost)
    assert ids("first", record_first=3)[0] == [0, 1, 10]
    as_attacker = [game for game in lost if game < 10][:2]
    as_defender = [game for game in lost if game >= 10]
    assert ids("both", record_first=3, record_losses=True)[0] == (as_attacker + as_defender)[:3]


def test_a_tournament_keeps_each_pair_or_the_first_agents_losses(tmp_path):
    agents = {"../a": "random", "..\\A": "scripted", "c": "scripted,entry=breach"}
    tournament(BOARDING, agents, games=4, scenario="skirmish", record=tmp_path / "all")
    games = [load_replay(file) for file in (tmp_path / "all").iterdir()]
    assert len({(*game.players.values(), game.game_id) for game in games}) == len(games) == 12

    def lost(game):
        return (
            game.winner and "../a" in game.players.values() and game.players[game.winner] != "../a"
        )

    tournament(
        BOARDING, agents, games=4, scenario="skirmish", record=tmp_path / "lost", record_losses=True
    )
    kept = [load_replay(file) for file in (tmp_path / "lost").iterdir()]
    assert sorted(map(str, kept)) == sorted(str(game) for game in games if lost(game)) != []


def test_recording_needs_a_new_folder(tmp_path):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(UsageError, match="Give --record a new or empty folder"):
        evaluate(GHOST, "random", games=1, record=tmp_path)
    with pytest.raises(UsageError, match="need --record"):
        evaluate(GHOST, "random", games=1, record_losses=True)


@pytest.fixture
def file(tmp_path):
    evaluate(GHOST_V0, {"\x1b[2J": "scripted"}, games=1, record=tmp_path / "games")
    return next((tmp_path / "games").iterdir())


def test_the_story_has_the_dice(file, capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["replay", str(file)])
    story = capsys.readouterr().out
    assert "S0 dialled" in story
    assert "the helm die shows" in story
    assert story.endswith("The players succeed\n")
    assert "\x1b" not in story


def test_a_file_that_an_editor_saved_again_is_the_same_game(file):
    story = str(load_replay(file))
    text = json.dumps(json.loads(file.read_text()), indent=4, sort_keys=True)
    file.write_text(text.replace("\n", "\r\n"), "utf-8-sig")
    assert str(load_replay(file)) == story


def resealed(**changes):
    return lambda text: ReplayFile.model_validate(json.loads(text) | changes).to_bytes().decode()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:500], "cut off, or not JSON"),
        (lambda text: "", "cut off, or not JSON"),
        (lambda text: "[]", "cannot read"),
        (lambda text: text + " " * 2**23, "larger than the limit of 8 MiB"),
        (
            lambda text: text.replace('"format":1', '"format":3'),
            "format 3, and this release reads 2",
        ),
        (lambda text: text.replace('"seed":0', '"seed":1'), "edited or damaged"),
        (lambda text: text.replace('"rounds":10', '"rounds":9'), "edited or damaged"),
        (lambda text: text.replace('"actions":[[', '"actions":[[1,'), "edited or damaged"),
        (
            lambda text: text.replace('"players","steps"', '"hijackers","steps"'),
            "edited or damaged",
        ),
        (resealed(rules_version=7), "no rules version 7"),
        (resealed(seed=1), "does not replay"),
        (resealed(actions=[]), "another ending"),
        (resealed(actions=[[1]]), "at step 0, 2 agents must decide, not 1"),
        (resealed(actions=[[1, 10**30]]), "is not legal"),
        (resealed(players={}), "must name the players"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(file, change, message):
    file.write_text(change(file.read_text()))
    with pytest.raises(UsageError, match=message) as refusal:
        load_replay(file)
    assert str(file) in str(refusal.value)


def test_a_neural_agents_thoughts_are_those_of_its_network(tiny_run, tmp_path):
    evaluate(GHOST, tiny_run, games=1, record=tmp_path, setup="random")
    stored = read_replay(next(tmp_path.iterdir()))
    assert [t.likeliest[0][0] for t in stored.thoughts] == [a for s in stored.actions for a in s]
    game = {"scenario": "seasoned", "rounds": 8, "setup": "random"}
    batch = make_batch(GHOST, 1, side="players", stream="evaluation", **game)
    chances, values = make_agent(tiny_run, batch.spec).policy_and_value(batch.reset(seed=0))
    assert stored.thoughts[1].value == pytest.approx(values[1], abs=1e-3)
    assert stored.thoughts[1].likeliest[0][1] == pytest.approx(chances[1].max(), abs=1e-3)


def test_the_words_and_the_page_name_the_settings_and_the_agents(tiny_run, tmp_path):
    result = evaluate(GHOST, f"{tiny_run},greedy=false,label=mine", games=1, record=tmp_path)
    game = load_replay(next(tmp_path.iterdir()))
    for text in (str(game), game.write(tmp_path / "a.html").read_text("utf-8")):
        assert "scenario seasoned with rounds=8" in text
        assert f"mine ({result.results[0]['version']}, sampled)" in text


def without(game, *parts):
    """The same replay, of a mission that lacks these parts."""
    mission = replace(game._config.mission, **dict.fromkeys(parts))
    game._config = replace(game._config, mission=mission)
    return game


def test_a_mission_needs_only_a_picture_to_be_drawn_and_what_it_lacks_is_named(file, tmp_path):
    game = without(load_replay(file), "narrate", "guide")
    assert "has no narration" in game.write(tmp_path / "a.html").read_text("utf-8")
    with Image.open(game.write(tmp_path / "a.gif", width=300)) as gif:
        assert gif.n_frames > len(game.actions) // 2
    assert "has no narration" in str(game)
    with pytest.raises(UsageError, match=r"has no narration.*--out draws the game"):
        game.story()
    with pytest.raises(UsageError, match="has no picture"):
        without(game, "draw").write(tmp_path / "b.html")


def test_a_label_stays_text_in_svg():
    label = Label((0, 0), "</text><script>&", TEXT, 10)
    assert ElementTree.fromstring(element(label)).text == label.text


def test_a_gif_moves_and_replaces_only_our_own(file, tmp_path):
    game, out = load_replay(file), tmp_path / "x.GIF"
    with Image.open(game.write(out, "players", 300)) as gif:
        assert gif.width == 300
        assert len(game.actions) // 2 < gif.n_frames <= len(game.actions) + 1
    game.write(out, width=300)
    Image.new("P", (8, 8)).save(out)
    with pytest.raises(UsageError, match="left alone"):
        game.write(out, width=300)
    for name, message in (("x.html", "left alone"), ("x.gif", "left alone"), ("x.mp4", ".gif")):
        (tmp_path / name).write_text("my thesis")
        with pytest.raises(UsageError, match=message):
            game.write(tmp_path / name)
        assert (tmp_path / name).read_text() == "my thesis"
