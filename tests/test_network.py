from dataclasses import replace

import numpy as np
import pytest
import torch

from hullbreach.agents import make_agent
from hullbreach.agents.networks.building import build_network
from hullbreach.agents.neural import agent_of
from hullbreach.envs import make_batch
from hullbreach.envs.engine.view import narrowed
from hullbreach.envs.registry import MISSIONS, find_mission
from hullbreach.training.hyperparameters import Hyperparameters, load_hyperparameters

each_mission = pytest.mark.parametrize("mission", MISSIONS, ids=lambda mission: mission.id)


def spec_of(mission):
    return make_batch(mission.id).spec


def midgame(mission):
    batch = make_batch(mission.id, 24, seed=3)
    agent, view = make_agent("random", batch.spec), batch.reset()
    for _ in range(21):
        view = batch.step(agent.act(view))
    return view


def agent_with(mission, hp, observation=None):
    generator = torch.Generator().manual_seed(0)
    spec = spec_of(mission).with_observation(observation)
    network = build_network(spec, hp.architecture, generator=generator)
    torch.nn.init.normal_(network.query.weight, std=0.1, generator=generator)
    return agent_of(network)


@each_mission
def test_a_row_holds_the_features_that_are_named_after_its_action(mission):
    view, names = midgame(mission), list(mission.observer().features)
    inputs = agent_with(mission, Hyperparameters(ignore=["enemy_*"])).network.preprocessor.read(
        view
    )
    situation, actions, rows = [], [], []
    for seen, mask in zip(
        view.observation[view.active], view.action_mask[view.active], strict=True
    ):
        named = dict(zip(names, seen, strict=True))
        situation.append(
            [
                value
                for name, value in named.items()
                if name.partition(".")[0] not in mission.actions and not name.startswith("enemy_")
            ]
        )
        for action in np.flatnonzero(mask):
            actions.append(action)
            own = [
                v
                for name, v in named.items()
                if name.startswith(f"{mission.action_names[action]}.")
            ]
            rows.append(own + [0] * (inputs.rows.shape[1] - len(own)))
    assert np.any(rows)
    for got, wanted in zip(
        (inputs.situation, inputs.actions, inputs.rows), (situation, actions, rows), strict=True
    ):
        np.testing.assert_array_equal(got, wanted)


@each_mission
def test_features_of_one_name_share_their_weights(mission):
    names = list(mission.observer().features)
    tables = agent_with(mission, Hyperparameters()).network.preprocessor.tables
    kinds = list(
        dict.fromkeys(n.split(".")[1] for n in names if n.split(".")[0] in mission.actions)
    )
    for size, features, columns in zip(tables.sizes, tables.features, tables.columns, strict=True):
        assert [names[f].split(".")[1] for f in features[:size]] == [
            kinds[c] for c in columns[:size]
        ]


@each_mission
@pytest.mark.parametrize(
    ("network", "observation"),
    [("mlp", "forecast"), ("attention", "forecast"), ("attention", "entities")],
)
def test_a_policy_weighs_only_legal_actions_whatever_else_is_in_the_batch(
    mission, network, observation
):
    view = midgame(mission)
    agent = agent_with(mission, Hyperparameters(network=network), observation)
    chances, values = agent.policy_and_value(view)
    np.testing.assert_array_equal(chances > 0, view.action_mask[view.active])
    last = narrowed(view, np.arange(20, 24))
    own_chances, own_values = agent.policy_and_value(last)
    np.testing.assert_allclose(own_chances, chances[-last.active.sum() :], atol=1e-5)
    np.testing.assert_allclose(own_values, values[-last.active.sum() :], atol=1e-5)


@each_mission
@pytest.mark.parametrize("network", ["mlp", "attention"])
def test_the_blind_preset_reads_one_feature_and_the_mask(mission, network):
    view, hp = midgame(mission), load_hyperparameters(mission, "blind", {"network": network})
    agent, (clock,) = agent_with(mission, hp), hp.only
    noise = np.random.default_rng(0).random(view.observation.shape, np.float32)
    scrambled = np.where(
        np.array(list(mission.observer().features)) == clock, view.observation, noise
    )
    chances = agent.policy_and_value(view)[0]
    np.testing.assert_array_equal(
        agent.policy_and_value(replace(view, observation=scrambled))[0], chances
    )
    assert not np.array_equal(agent.policy_and_value(replace(view, observation=noise))[0], chances)


def test_attention_follows_a_piece_to_another_slot():
    mission = find_mission("digital_download")
    view = midgame(mission).with_observation("entities")
    agent = agent_with(mission, Hyperparameters(network="attention"), "entities")
    agent.network.word.data.zero_()  # so that only their pieces tell the attacks apart
    first, second = (mission.action_names.index(f"attack_enemy_{slot}") for slot in (0, 1))
    masks = np.zeros_like(view.action_mask)
    masks[..., [0, first, second]] = 1
    view = replace(view, action_mask=masks)
    swapped = view.observation.copy()
    enemies = view.spec.unpack(swapped)["enemy"]
    enemies[..., [0, 1], :] = enemies[..., [1, 0], :]

    chances, values = agent.policy_and_value(view)
    other_chances, other_values = agent.policy_and_value(replace(view, observation=swapped))
    assert np.abs(chances[:, first] - chances[:, second]).max() > 0.01
    np.testing.assert_allclose(other_chances[:, first], chances[:, second], atol=1e-5)
    np.testing.assert_allclose(other_values, values, atol=1e-5)


@pytest.mark.parametrize("score", [-1e9, -1e38, 1e38, -np.inf, np.inf, np.nan])
@pytest.mark.parametrize("greedy", [True, False])
def test_a_masked_action_is_never_chosen_whatever_the_scores(score, greedy):
    view, agent = midgame(MISSIONS[0]), agent_with(MISSIONS[0], Hyperparameters())
    agent.greedy = greedy
    torch.nn.init.constant_(agent.network.query.bias, score)
    chances = agent.policy_and_value(view)[0]
    np.testing.assert_allclose((chances * view.action_mask[view.active]).sum(axis=1), 1, rtol=1e-5)
    assert np.take_along_axis(view.action_mask, agent.act(view)[..., None], axis=-1).all()
