"""Rewrites the weights of Digital Download's shaping. It takes about two minutes.

Scripts play with a few random actions, and least squares fits the terms to TD(lambda) returns of
the final lead.
"""

from functools import cache
from pathlib import Path

import numpy as np

from hullbreach.agents import make_agent
from hullbreach.envs.digital_download import MISSION
from hullbreach.envs.digital_download.rewards import weights
from hullbreach.envs.digital_download.rewards.prospects import TERMS, Term, decks_left, fill_terms
from hullbreach.envs.digital_download.rules.ending import lead_of
from hullbreach.envs.engine.compiling import compile_kernel, type_of
from hullbreach.envs.engine.opponents import build_batch
from hullbreach.envs.engine.options import BatchOptions
from hullbreach.envs.scenarios.files import load_config

GAMES = {"default": 10_000, "asymmetric": 2500, "duel": 2500}
RANDOM_SHARE = 0.02
LAMBDA = 0.97
RIDGE = 300.0
KNOTS = len(weights.DECKS_LEFT)


def fill_measures(games, scenario, terms, decks, leads):
    for row in range(len(games)):
        for side in range(2):
            fill_terms(games[row], scenario[0], side, terms[side, row])
        decks[row] = decks_left(games[row], scenario[0])
        leads[row] = lead_of(games[row], scenario[0], 0)


@cache
def kernel_for(signature):
    return compile_kernel(fill_measures, signature, "the terms")


def measure(games, scenario):
    """Red's terms less blue's, the decks left, and red's lead."""
    terms = np.zeros((2, len(games), TERMS))
    decks = np.zeros(len(games))
    leads = np.zeros(len(games))
    arguments = games, scenario, terms, decks, leads
    kernel_for(tuple(map(type_of, arguments)))(*arguments)
    return (terms[0] - terms[1]).astype(np.float32), decks, leads


def play(scenario, games):
    """For each step: what `measure` gives, and which games go on."""
    config = load_config(MISSION, scenario, {})
    batch = build_batch(config, games, 7, BatchOptions(restart=False, copy=False))
    agents = [make_agent(name, batch.spec) for name in ("scripted", "random")]
    view = batch.reset()
    live = np.ones(games, bool)
    rng = np.random.default_rng(0)
    history = []
    while True:
        history.append((*measure(batch.games.records, batch.spec.config.record), live.copy()))
        if not live.any():
            return history
        usual, wild = (agent.act(view) for agent in agents)
        view = batch.step(np.where(rng.random(usual.shape) < RANDOM_SHARE, wild, usual))
        live &= ~view.terminated


def basis(terms, decks):
    shares = [np.interp(decks, weights.DECKS_LEFT, row) for row in np.eye(KNOTS)]
    return (terms[:, :, None] * np.float32(shares).T[:, None]).reshape(len(terms), TERMS * KNOTS)


def refit(histories, fitted, keep):
    """One step of ridge regression toward the returns, of which each step keeps a share."""
    gram = RIDGE * np.eye(len(fitted))
    moment = np.zeros(len(fitted))
    for history in histories:
        _, _, final_leads, _ = history[-1]
        target = final_leads.copy()
        for terms, decks, _, live in reversed(history):
            rows = basis(terms[live], decks[live])
            gram += rows.T @ rows
            moment += rows.T @ np.float32(target[live])
            target[live] += (1 - keep) * (rows @ fitted - target[live])
    return np.float32(np.linalg.solve(gram, moment))


def source(fitted):
    rows = "".join(
        f"        [{', '.join(f'{w:.3f}' for w in row)}],  # {term.name.lower()}\n"
        for term, row in zip(Term, fitted.reshape(TERMS, KNOTS), strict=True)
    )
    return (
        '"""Written by `benchmarks/fit_prospects.py`: each term\'s weight by the decks left."""\n\n'
        f"import numpy as np\n\nDECKS_LEFT = {weights.DECKS_LEFT}\n"
        f"WEIGHTS = np.array(\n    [\n{rows}    ]\n)\n"
    )


if __name__ == "__main__":
    histories = [play(*pair) for pair in GAMES.items()]
    fitted = np.zeros(TERMS * KNOTS, np.float32)
    for keep in (1.0, LAMBDA, LAMBDA):
        fitted = refit(histories, fitted, keep)
    Path(weights.__file__).write_text(source(fitted), "utf-8")
