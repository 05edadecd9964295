"""The scripted player."""

import pytest

from hullbreach.envs.digital_download.actions import NAMES
from hullbreach.envs.digital_download.script import pick
from hullbreach.envs.digital_download.script.style import STYLES
from hullbreach.envs.digital_download.state import Cache
from hullbreach.evaluation import evaluate
from tests.digital_download.board import (
    AVATAR,
    BLUE_AVATAR,
    BLUE_RUNNER,
    BLUE_WARDEN,
    NORTH,
    RED,
    RUNNER,
    WEST_1,
    Fight,
)
from tests.support import DOWNLOAD


def choice(board):
    return NAMES[board.call(pick, board.game.acting, STYLES["balanced"])]


def acts(board, model):
    """Up to the end of its activation, or to its first roll."""
    names = []
    while board.is_active(model):
        names.append(choice(board))
        if names[-1].startswith(("attack", "shove")):
            break
        board.play(names[-1])
    return names


def test_it_downloads_when_it_is_safe():
    assert acts(Fight().put(AVATAR, 7, 7).activate(AVATAR), AVATAR) == ["download"]


def test_a_carrier_runs_to_a_friendly_pylon_and_escapes():
    board = Fight().put(RUNNER, 9, 8).put(2, 0, 0).hold(RED, WEST_1).carry(RUNNER).activate(RUNNER)
    acts(board, RUNNER)
    assert board.game.cache == Cache.ESCAPED


def test_it_fetches_a_dropped_cache():
    assert "pick_up" in acts(Fight().put(RUNNER, 6, 6).drop(10, 10).activate(RUNNER), RUNNER)


def test_it_goes_for_the_enemys_carrier():
    board = Fight().put(AVATAR, 6, 10).put(BLUE_WARDEN, 6, 9).put(BLUE_RUNNER, 10, 6, NORTH)
    assert acts(board.carry(BLUE_RUNNER).activate(AVATAR), AVATAR)[-1] == "attack_enemy_1"


def test_it_interrupts():
    board = Fight().put(BLUE_AVATAR, 7, 8).put(AVATAR, 7, 10).activate(BLUE_AVATAR).play("download")
    assert choice(board) == "interrupt_with_0"


@pytest.fixture(scope="module")
def results():
    agents = [f"scripted,style={style}" for style in STYLES]
    return dict(
        zip(STYLES, evaluate(DOWNLOAD, agents, opponent="self", games=100).results, strict=True)
    )


def test_it_uses_the_whole_game_and_only_legal_actions(results):
    assert not any(result["illegal_actions"] for result in results.values())
    for measure in ("cache_escaped", "any_interrupt", "any_drop", "any_schema_move"):
        assert results["balanced"]["means"][measure] > 0


def test_the_styles_race_and_fight(results):
    racing, fighting = results["racing"]["means"], results["fighting"]["means"]
    assert racing["cache_escaped"] > fighting["cache_escaped"] + 0.3
    assert racing["red_models_deleted"] < fighting["red_models_deleted"] - 0.3


def test_results_are_split_by_who_started():
    (result,) = evaluate(DOWNLOAD, "scripted", games=60, scenario="duel").results
    first, second = result["by_starter"]["agent"], result["by_starter"]["opponent"]
    assert first["games"] + second["games"] == 60
    assert result["starter_share"]["wins"] == first["wins"] + second["losses"]
    assert result["starter_share"]["games"] == 60 - result["draws"]
    fixed = evaluate(DOWNLOAD, "scripted", games=10, scenario="duel", side="blue", starter="red")
    assert list(fixed.results[0]["by_starter"]) == ["opponent"]
    assert "when the opponent starts" in str(fixed)
