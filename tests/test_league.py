"""Self-play with a rival that learns a best response."""

import numpy as np
import pytest
import torch

from hullbreach.agents import make_agent
from hullbreach.agents.neural import read_tensors
from hullbreach.agents.teams import with_team_spirit
from hullbreach.envs import UsageError, make_batch
from hullbreach.envs.engine.spec import Spec
from hullbreach.evaluation import evaluate
from hullbreach.storage.runs import read_manifest, weights_file
from hullbreach.training import learner, train
from hullbreach.training.hyperparameters import Hyperparameters
from hullbreach.training.selfplay import AUTOMATON, SCRIPTED, Pool
from tests.support import BOARDING, GHOST, TINY, first_legal


def weights_of(run):
    return [
        read_tensors(weights_file(run, point.steps)) for point in read_manifest(run).checkpoints
    ]


@pytest.fixture
def pools(monkeypatch):
    """The members of the policy's first pool, at each of its updates."""
    update = learner.Learner.update
    seen = []

    def watched(self, spent):
        if self.pools:
            seen.append(dict(next(iter(self.pools.values())).members))
        return update(self, spent)

    monkeypatch.setattr(learner.Learner, "update", watched)
    return seen


def past_weights(members):
    return [dict(members[key].agent.network.state_dict()) for key in sorted(members) if key >= 0]


def test_captains_and_hijackers_train_against_each_other_and_resume(tmp_path, pools):
    run = train(GHOST, tmp_path, steps=1300, hp=TINY, side="players", opponent="self")
    rival = run / "rival"
    own, theirs = read_manifest(run), read_manifest(rival)
    assert (own.side, own.format, theirs.side) == ("players", 2, "hijackers")
    assert theirs.checkpoints[-1].steps >= own.checkpoints[-1].steps
    assert {SCRIPTED, AUTOMATON} < pools[-1].keys()
    saved = weights_of(rival)
    assert (saved[0]["query.weight"] != saved[-1]["query.weight"]).any()
    torch.testing.assert_close(past_weights(pools[-1]), saved[:-1])
    assert evaluate(GHOST, run, opponent=rival, games=4).results[0]["opponent_illegal_actions"] == 0

    pools.clear()
    train(GHOST, run, steps=2000, resume=True)
    torch.testing.assert_close(past_weights(pools[0]), saved)
    assert len(weights_of(rival)) > len(saved)
    with pytest.raises(UsageError, match="the policy of its league"):
        train(GHOST, rival, steps=9000, resume=True)

    again = train(
        GHOST, tmp_path / "b", steps=1, init=run, side="players", opponent="self", hp=TINY
    )
    torch.testing.assert_close(weights_of(again / "rival")[0], weights_of(rival)[-1])


def test_on_both_sides_the_pool_has_past_versions_and_best_responses(tmp_path, pools):
    hp = TINY | {"rival_share": 0.25}
    run = train(BOARDING, tmp_path, steps=1300, hp=hp, opponent="self", scenario="skirmish")
    members = past_weights(pools[-1])
    torch.testing.assert_close(members[::2], weights_of(run)[:-1])
    torch.testing.assert_close(members[1:4:2], weights_of(run / "rival")[:2])
    own, theirs = (read_manifest(f).checkpoints[-1].steps for f in (run, run / "rival"))
    assert own / 3 <= theirs < own / 3 + 16 * 16


class Asked:
    """The same pool, which a batch must ask at each step."""

    stateless = True
    reads_features = False

    def __init__(self, pool):
        self.act = pool.act


def test_a_pool_plays_each_game_with_its_own_member_in_the_compiled_loop():
    spec = Spec(make_batch(GHOST).spec.config.seated, "hijackers")
    pool = Pool(spec, 64, Hyperparameters(), np.random.default_rng(0))
    pool.add(0, make_agent("pretrained", spec))
    pool.draw()
    assert pool.can_play_on()
    ends = []
    for opponent in (pool, Asked(pool)):
        batch = make_batch(GHOST, 64, seed=1, side="players", opponent=opponent)
        view = batch.reset()
        for _ in range(6):
            view = batch.step(first_legal(view))
        ends.append(view.observation[view.game_id < 64])
    assert {SCRIPTED, AUTOMATON, 0} <= set(pool._playing.tolist())
    np.testing.assert_array_equal(*ends)


def test_team_spirit_shares_a_reward_within_its_side():
    view = make_batch(GHOST, 1, side="players", opponent="scripted").reset()
    rewards = np.full_like(view.reward, -9.0)
    rewards[0, :2] = 4.0, 0.0
    for spirit, expected in ((0.0, [4, 0]), (0.5, [3, 1]), (1.0, [2, 2])):
        assert with_team_spirit(rewards, view, spirit).tolist() == [expected]
