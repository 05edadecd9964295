"""Checks of a mission's optional parts, and other libraries' own tests of it."""

import contextlib
import io
import warnings
from collections.abc import Mapping
from functools import partial

import numpy as np
from gymnasium.utils.env_checker import check_env

from ...agents.loading import make_agent
from ...envs.adapters.aec import MissionAECEnv
from ...envs.adapters.parallel import MissionParallelEnv
from ...envs.adapters.single import MissionEnv
from ...envs.drawing.svg import markup
from ...envs.engine.config import Config
from ...envs.kit.game import ANY_SIDE
from ...envs.kit.guide import Choice, Measure, Offer
from ...envs.kit.observers import NO_FEATURES
from ...envs.kit.snapshots import snapshot
from ..replays.offering import decision_of
from ..replays.playback import Playback
from .playing import MOST_STEPS, SEED, make, random_actions, require


def check_script(config: Config, steps: int = 100, games: int = 16) -> None:
    """It plays only legal actions, on each side, in the positions that random play gives it."""
    config = config.seated
    for side in config.mission.sides if config.mission.baselines.script else ():
        batch = make(config, games, side=side, opponent="random", illegal="raise")
        script = make_agent("scripted", batch.spec)
        batch.observe_for(script)
        view = batch.reset()
        for _ in range(steps):
            view = batch.step(script.act(view))


def check_words_and_pictures(config: Config, show_every: int = 50) -> None:
    """Of a whole game."""
    mission = config.mission
    scenario = snapshot(config.record)
    batch = make(config, 1, observation=NO_FEATURES, restart=False, recording=True)
    require(batch.spec.rules_text, "the rules in short must not be empty")
    view = batch.reset()
    for step in range(MOST_STEPS):
        for event in batch.games.events if mission.narrate else ():
            told = mission.require("narrate")(scenario, event)
            require(isinstance(told, str), f"`narrate` must give words for {event}")
        if step % show_every < 2 or view.terminated[0]:
            view.text(0, int(view.active[0].argmax()))
            for side in (0, 1, ANY_SIDE) if mission.draw else ():
                scene = mission.require("draw")(snapshot(batch.games.records), scenario, side)
                markup(scene.shapes)
        if view.terminated[0]:
            return
        view = batch.step(random_actions(view))


def check_guide(config: Config, steps: int = 4) -> None:
    """What the play page would show of the first decisions."""
    guide = config.mission.guide_or_plain
    playback = Playback(config, SEED, "training", 0)
    for _ in range(steps):
        standing = guide.standing(playback.game, playback.scenario)
        require([isinstance(m, Measure) for m in standing], "`standing` must give `Measure`s")
        if playback.over:
            return
        legal = {agent: np.flatnonzero(mask).tolist() for agent, mask in playback.masks().items()}
        agent = next(iter(legal))
        decision = decision_of(playback, agent, legal[agent], {})
        offer = guide.offer(decision)
        require(isinstance(offer, Offer), "the guide's `offer` must give an `Offer`")
        choices = offer.choices if isinstance(offer.choices, Mapping) else {}
        require(
            set(choices) == set(legal[agent])
            and all(isinstance(c, Choice) for c in choices.values()),
            "an offer's `choices` must be a dict from each legal action to a `Choice`",
        )
        for action, choice in choices.items():
            markup([*choice.mark, *choice.preview])
            name = guide.name_action(decision.game, decision.scenario, agent, action)
            require(isinstance(name, str), "the guide's `name_action` must give words")
        playback.step([actions[-1] for actions in legal.values()])


def check_official_tests(config: Config) -> None:
    """PettingZoo's and Gymnasium's. They print and warn about matters of taste."""
    with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")
        _run_pettingzoo_tests(config)
        for side in config.mission.sides:
            check_env(MissionEnv(config, side=side), skip_render_check=True)


def _run_pettingzoo_tests(config: Config) -> None:
    from pettingzoo import test as official

    aec = partial(MissionAECEnv, config)
    parallel = partial(MissionParallelEnv, config)
    official.api_test(aec())
    official.parallel_api_test(parallel())
    official.seed_test(aec)
    official.parallel_seed_test(parallel)
    if config.mission.state_features:
        official.state_test(aec(), parallel())
