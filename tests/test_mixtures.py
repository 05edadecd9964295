"""Training on several scenarios, varied settings, several opponents, and beside partners."""

from pathlib import Path

import numpy as np
import pytest

from hullbreach.agents import make_agent
from hullbreach.cli import main
from hullbreach.envs import UsageError
from hullbreach.evaluation import report
from hullbreach.storage.runs import read_manifest
from hullbreach.training import MissionPPO, make_vec_env, train
from tests.report_pages import Page
from tests.support import BOARDING, DOWNLOAD, GHOST, TINY, contents

SMALL = TINY | {"validation_games": 2, "num_games": 8, "n_steps": 8, "imitation": 0}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("short.toml").write_text("rounds = 6")


def spy(played, label="spy"):
    """A player that notes each kind of game in which it decides."""

    def build(spec):
        agent = make_agent("random", spec)

        def act(view):
            settings = spec.settings
            kind = label, settings["rounds"], settings["players"], settings["asteroids"]["count"]
            played.add(kind)
            return agent.act(view)

        return type("Spy", (), {"act": staticmethod(act)})()

    build.label = label
    return build


def test_every_combination_is_trained_validated_and_resumed():
    played = set()
    mixture = {"scenario": ["default", "short.toml"], "vary": {"players": range(2, 4)}}
    opponents = [spy(played, "a"), spy(played, "b")]
    changes = {"asteroids.count": 1}
    train(GHOST, "run", steps=1, hp=SMALL, opponent=opponents, settings=changes, **mixture)
    wanted = {(o, rounds, n, 1) for o in "ab" for rounds in (10, 6) for n in (2, 3)}
    assert played == wanted

    manifest = read_manifest(Path("run"))
    last = manifest.checkpoints[-1]
    assert len(last.parts) == len(manifest.scripted_parts) == 8
    assert last.parts["default with asteroids.count=1, against a"] == last.validation
    assert manifest.format == 2

    Path("short.toml").unlink()
    played.clear()
    with pytest.raises(UsageError, match="give that opponent again"):
        train(GHOST, "run", steps=2000, resume=True)
    train(GHOST, "run", steps=last.steps + 1, resume=True, opponent=opponents)
    assert played == wanted


def test_the_variants_of_a_scenario_train_on_games_of_their_own():
    layouts = []

    class Watched(MissionPPO):
        def train(self):
            layouts.extend(batch.key.value for batch in self.env.batches)

    train(GHOST, "run", steps=1, hp=SMALL, vary={"rounds": [8, 9, 10]}, algorithm=Watched)
    assert len(set(layouts)) == 3


def test_the_command_line_varies_lists_and_shows_each_part(capsys):
    words = [
        "train",
        GHOST,
        "--out=run",
        "--steps=1",
        "--hp=num_games=8",
        "--hp=validation_games=2",
    ]
    words += [
        "--scenario=default",
        "--scenario=short.toml",
        "--opponent=hijack",
        "--opponent=random",
    ]
    words += ['--vary=player_ships=[["cruiser"], ["explorer", "cruiser"]]']
    for more in ([], ["--resume"]):
        with pytest.raises(SystemExit, match="0"):
            main(words + more)
    shown = capsys.readouterr().err
    assert 'on default with player_ships=["explorer", "cruiser"], against random' in shown
    parts = Page(report("run")).tables["Each part of the mixtures"]
    assert len(parts) == 8
    assert all(row["Part"] in shown for row in parts)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"vary": {"players": 3}}, "takes a list of values"),
        ({"vary": {"players": [2, 2]}}, "one value twice"),
        ({"vary": {"players": [2, 9]}}, "vary in scenario default: players"),
        ({"vary": {"plyers": [2, 3]}}, "Did you mean 'players'"),
        ({"vary": {"players": [2, 3]}, "players": 4}, "both set and varied"),
        ({"vary": {"rounds": range(5, 40), "asteroids.count": range(9)}}, "315 .* limit is 256"),
        ({"scenario": ["fleet", "Fleet"]}, "given twice"),
        ({"scenario": []}, "empty list"),
        ({"opponent": ["random", "random"]}, "given twice"),
        ({"partner": "self"}, "leave out 'self'"),
    ],
)
def test_a_mistake_in_a_mixture_is_refused_before_anything_is_written(keywords, message):
    with pytest.raises(UsageError, match=message):
        train(GHOST, "run", steps=1, hp=SMALL, **keywords)
    assert not Path("run").exists()


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"scenario": "default"}, "number of scenarios = 2"),
        ({"vary": {"players": [2, 4]}}, "vary = "),
        ({"opponent": "random"}, "opponent = 'hijack'"),
        ({"partner": "random"}, "number of partners = 0"),
        ({"init": "pretrained"}, "init = None"),
    ],
)
def test_a_mixture_is_resumed_only_as_it_was(mixed_run, keywords, message):
    before = contents(mixed_run)
    with pytest.raises(UsageError, match=message):
        train(GHOST, mixed_run, steps=999, resume=True, **keywords)
    assert contents(mixed_run) == before


@pytest.fixture(scope="module")
def mixed_run(tmp_path_factory):
    mixture = {"scenario": ["default", "stock"], "vary": {"players": [2, 3]}}
    return train(GHOST, tmp_path_factory.mktemp("mixed"), steps=1, hp=SMALL, **mixture)


def test_self_play_may_be_one_of_several_opponents():
    train(BOARDING, "run", steps=1, hp=SMALL, opponent=["self", "scripted", "random"])
    parts = read_manifest(Path("run")).checkpoints[-1].parts
    assert list(parts) == ["default, against scripted", "default, against random"]


@pytest.mark.parametrize("mission", [GHOST, BOARDING, DOWNLOAD])
def test_beside_a_partner_the_learner_decides_for_one_piece_and_the_partner_for_the_rest(mission):
    theirs = set()

    class Partner:
        def __init__(self, spec):
            self.agent = make_agent("random", spec)

        def act(self, view):
            theirs.update(pieces_of(view))
            return self.agent.act(view)

    def pieces_of(view):
        return {
            (view.game_id[row], view.agent[row, seat]) for row, seat in np.argwhere(view.active)
        }

    side = make_vec_env(mission, 2).batches[0].spec.side
    env = make_vec_env(mission, 6, seed=0, side=side, partner=Partner)
    env.reset()
    ours = set()
    for _ in range(120):
        ours.update(pieces_of(env.views[0]))
        infos = env.step(env.action_masks().argmax(axis=1))[3]
        assert not any(info["illegal_actions"] for info in infos)
    assert len({game for game, _ in ours}) == len(ours) > len({piece for _, piece in ours}) > 1
    assert theirs
    assert not ours & theirs


def test_a_run_beside_partners_names_them_and_pools_only_with_its_like(tiny_run):
    for name, seed, partner in (("a", 0, "scripted"), ("b", 1, "scripted"), ("c", 2, "random")):
        train(GHOST, f"runs/{name}", steps=1, hp=SMALL, partner=partner, seed=seed)
    rows = Page(report("runs")).tables["Results"]
    assert [(row["Seeds"], "beside random" in row["Playing"]) for row in rows] == [
        ("2", False),
        ("1", True),
    ]
    train(GHOST, "two", steps=1, hp=SMALL, partner=["scripted", tiny_run])
    train(GHOST, "two", steps=300, resume=True)
    assert len(read_manifest(Path("two")).checkpoints[-1].parts) == 2
