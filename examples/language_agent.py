"""An agent for any `prompt -> answer` function, such as a call to a language model."""

import re

import numpy as np

from hullbreach.agents import make_agent
from hullbreach.evaluation import evaluate

ASK = "Think if you like, and end your answer with the name of one legal action."
AGAIN = "That named no legal action. Answer with one of these names: "


class LanguageAgent:
    """It asks once more if an answer names no legal action, and then plays at random."""

    reads_features = False

    def __init__(self, spec, ask):
        self.spec = spec
        self.ask = ask
        self.fallback = make_agent("random", spec)
        self.failures = 0

    def act(self, view):
        actions = self.fallback.act(view)
        for row, seat in np.argwhere(view.active):
            legal = [self.spec.action_names[a] for a in np.flatnonzero(view.action_mask[row, seat])]
            name = self.choose(f"{self.spec.rules_text}\n\n{view.text(row, seat)}\n\n{ASK}", legal)
            if name is None:
                self.failures += 1
            else:
                actions[row, seat] = self.spec.action_names.index(name)
        return actions

    def choose(self, prompt, legal):
        answer = self.ask(prompt)
        if name := last_named(answer, legal):
            return name
        return last_named(self.ask(f"{prompt}\n\n{answer}\n\n{AGAIN}{', '.join(legal)}"), legal)


def last_named(answer, legal):
    words = re.findall(r"\w+", str(answer).lower())
    return next((word for word in reversed(words) if word in legal), None)


def stand_in(prompt):
    """Put your model here. This one scans when it can, and else rambles until it is pressed."""
    if AGAIN in prompt:
        return prompt.rpartition(AGAIN)[2].split(", ")[0]
    return "I will scan." if "\n- scan:" in prompt else "Hmm, let me think."


if __name__ == "__main__":
    agents = {"random": "random", "words": lambda spec: LanguageAgent(spec, stand_in)}
    print(evaluate("ghost_in_the_machine", agents, games=5))
