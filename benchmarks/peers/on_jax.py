"""The JAX peers. Each is one jitted loop, which carries the observations so that they are built."""

from typing import Any

import jax
import jax.numpy as jnp
from timing import answer, rate

STEPS = 64  # in one call


def _pick(key: Any, mask: Any) -> Any:
    return jax.random.categorical(key, jnp.where(mask, 0.0, -jnp.inf))


def _loop(reset: Any, step: Any, games: int) -> float:
    def advance(state: Any, key: Any) -> tuple[Any, None]:
        return jax.vmap(step)(jax.random.split(key, games), state), None

    @jax.jit
    def run(key: Any, state: Any) -> tuple[Any, Any]:
        key, own = jax.random.split(key)
        return key, jax.lax.scan(advance, state, jax.random.split(own, STEPS))[0]

    key = jax.random.PRNGKey(0)
    carried = key, jax.jit(jax.vmap(reset))(jax.random.split(key, games))

    def work() -> int:
        nonlocal carried
        carried = jax.block_until_ready(run(*carried))
        return games * STEPS

    work()  # the first result may have other types than the reset's, and so compile again
    return rate(work)


def smax(games: int) -> float:
    from jaxmarl import make
    from jaxmarl.environments.smax import map_name_to_scenario

    env = make("HeuristicEnemySMAX", scenario=map_name_to_scenario("3m"))

    def step(key: Any, carried: Any) -> Any:
        key, *keys = jax.random.split(key, 1 + len(env.agents))
        masks = env.get_avail_actions(carried[1])
        actions = {agent: _pick(k, masks[agent]) for agent, k in zip(env.agents, keys, strict=True)}
        return env.step(key, carried[1], actions)[:2]

    return _loop(env.reset, step, games)


def backgammon(games: int) -> float:
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make("backgammon")
    play = auto_reset(env.step, env.init)

    def step(key: Any, state: Any) -> Any:
        key, own = jax.random.split(key)
        return play(state, _pick(own, state.legal_action_mask), key)

    return _loop(env.init, step, games)


if __name__ == "__main__":
    answer(smax, backgammon)
