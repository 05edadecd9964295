"""Games as arrays."""

import json
import tracemalloc

import numpy as np
import pytest

from hullbreach.envs import UsageError, make_batch
from hullbreach.evaluation import load_dataset, match, write_dataset
from hullbreach.evaluation.datasets import reading
from tests.support import BOARDING, DOWNLOAD, GHOST


@pytest.mark.parametrize("mission", [GHOST, BOARDING, DOWNLOAD])
def test_the_arrays_replay_their_games(mission, tmp_path):
    write_dataset(mission, "scripted", tmp_path, games=5, shard_games=2, seed=3, reward="shaped")
    data = load_dataset(tmp_path)
    arrays = data.arrays()
    assert len(arrays["action"]) == len(data)
    assert set(arrays["game_id"]) == set(range(5))
    game = {key: array[arrays["game_id"] == 4] for key, array in arrays.items()}
    batch = make_batch(mission, 1, 3, side=data.index["sides"][game["side"][0]], reward="shaped")
    view, rewards = batch.reset(first_game=4), np.zeros(len(game["action"]))
    queues = [list(np.flatnonzero(game["seat"] == seat)) for seat in range(batch.num_seats)]
    latest = {}
    while not view.terminated[0]:
        actions, agents = np.zeros_like(view.agent), view.agent[0]
        for seat in np.flatnonzero(view.active[0]):
            latest[seat] = row = queues[seat].pop(0)
            np.testing.assert_array_equal(game["observation"][row], view.observation[0, seat])
            np.testing.assert_array_equal(game["action_mask"][row], view.action_mask[0, seat])
            actions[0, seat] = game["action"][row]
        view = batch.step(actions)
        for seat, row in latest.items():
            rewards[row] += view.reward[0, agents[seat]]
    assert not any(queues)
    assert sorted(latest.values()) == list(np.flatnonzero(game["last"]))
    assert set(game["outcome"]) == {view.outcome[0, game["side"][0]]}
    np.testing.assert_allclose(game["reward"], rewards, atol=1e-5)


def test_the_size_of_the_shards_changes_nothing(tmp_path):
    small, large = (
        write_dataset(BOARDING, "random", tmp_path / str(n), games=7, shard_games=n)
        for n in (3, 50)
    )
    assert [shard["games"] for shard in small.index["shards"]] == [3, 1, 3]
    np.testing.assert_equal(small.arrays(), large.arrays())


def test_a_masked_action_is_stored_as_it_was_played(tmp_path):
    class Stubborn:
        def act(self, view):
            return np.full(view.active.shape, 60)

    data = write_dataset(GHOST, Stubborn(), tmp_path, games=3, shard_games=2, opponent=Stubborn())
    arrays = data.arrays()
    np.testing.assert_array_equal(arrays["illegal"], ~arrays["action_mask"][:, 60])
    assert data.index["illegal_actions"] == arrays["illegal"].sum() > 0
    assert data.index["opponent_illegal_actions"] > 0
    assert f"{data.index['opponent_illegal_actions']} by the opponent" in str(data)
    assert arrays["action_mask"][np.arange(len(arrays["action"])), arrays["action"]].all()


def test_damage_is_named(tmp_path):
    data = write_dataset(GHOST, "random", tmp_path, games=4)
    with pytest.raises(UsageError, match="holds other files"):
        write_dataset(GHOST, "random", tmp_path, games=4)
    shard, index = tmp_path / "shard_00000.npz", tmp_path / "dataset.json"
    shard.write_bytes(shard.read_bytes()[:-100])
    with pytest.raises(UsageError, match=r"cannot read .*shard_00000"):
        data.arrays()
    np.savez(shard, action=np.array([print]))
    with pytest.raises(UsageError, match="cannot read"):
        data.arrays()
    index.write_text(json.dumps(json.loads(index.read_text()) | {"format": 2}))
    with pytest.raises(UsageError, match="format 2, and this release reads 1"):
        load_dataset(tmp_path)


def test_a_shard_is_written_and_read_without_being_held(tmp_path, monkeypatch):
    small = write_dataset(DOWNLOAD, "scripted", tmp_path / "small", games=3, side="red").arrays()
    monkeypatch.setattr(match, "_GAMES_AT_ONCE", 7)
    monkeypatch.setattr(reading, "_PART_BYTES", 2**20)
    tracemalloc.start()
    data = write_dataset(DOWNLOAD, "scripted", tmp_path / "large", games=30, side="red")
    parts = [set(part["game_id"].tolist()) for part in data.shards()]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    with np.load(tmp_path / "large/shard_00000.npz") as shard:
        arrays = dict(shard)
    assert peak < arrays["observation"].nbytes / 2
    assert len(parts) > 1
    assert [game for part in parts for game in sorted(part)] == list(range(30))
    np.testing.assert_equal(data.arrays(), arrays)
    np.testing.assert_equal({key: a[arrays["game_id"] < 3] for key, a in arrays.items()}, small)
