"""The peers that run on PettingZoo."""

from timing import answer, one_game, rate


def connect_four() -> float:
    from pettingzoo.classic import connect_four_v3

    return rate(one_game(connect_four_v3.env()))


def simple_spread(copies: int, settings: dict[str, int]) -> float:
    """Samples a second of PPO through SuperSuit. A sample is one agent's step."""
    import supersuit
    import torch
    from mpe2 import simple_spread_v4
    from stable_baselines3 import PPO

    torch.set_num_threads(1)
    env = supersuit.pettingzoo_env_to_vec_env_v1(simple_spread_v4.parallel_env())
    env = supersuit.concat_vec_envs_v1(env, copies, base_class="stable_baselines3")
    model = PPO("MlpPolicy", env, device="cpu", **settings)

    def work() -> int:
        before = model.num_timesteps
        model.learn(1, reset_num_timesteps=False)  # one rollout and its update
        return model.num_timesteps - before

    return rate(work)


if __name__ == "__main__":
    answer(connect_four, simple_spread)
