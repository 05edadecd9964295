"""A game as one self-contained page."""

from base64 import b64encode
from collections import defaultdict
from pathlib import Path
from typing import Any

import jinja2

from ...envs.drawing.svg import css, element
from ...envs.engine.config import Config
from ...envs.kit.game import ANY_SIDE
from ...envs.kit.guide import Guide
from ...envs.kit.scene import Scene
from ...storage.replays import ReplayFile, Thought
from .playback import Playback
from .walking import walk

PAGES = Path(__file__).with_name("pages")
PAGE_START = "<!doctype html><!-- hullbreach replay -->"


class _Album:
    """Frames share most of their shapes, so each is stored once, and a scene lists runs of them."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.scenes: dict[tuple[int, ...], int] = {}

    def add(self, scene: Scene) -> int:
        edges: list[int] = []  # the start and the stop of each run
        for shape in scene.shapes:
            number = self.numbers.setdefault(element(shape), len(self.numbers))
            if edges and edges[-1] == number:
                edges[-1] += 1
            else:
                edges += [number, number + 1]
        return self.scenes.setdefault(tuple(edges), len(self.scenes))


def _decisions(playback: Playback, actions: list[int], thoughts: dict[int, Thought]) -> list[Any]:
    decisions = []

    def name(agent: int, action: int) -> str:
        guide: Guide = playback.config.mission.require("guide")
        return guide.name_action(playback.game, playback.scenario, agent, action)

    for (agent, mask), action in zip(playback.masks().items(), actions, strict=True):
        decision: dict[str, Any] = {"played": name(agent, action), "choices": int(mask.sum())}
        if thought := thoughts.get(agent):
            likeliest = [pair for pair in thought.likeliest if pair[0] in mask.nonzero()[0]]
            decision["likeliest"] = [(name(agent, a), chance) for a, chance in likeliest]
            decision["value"] = thought.value
        decisions.append(decision)
    return decisions


def as_page(stored: ReplayFile, config: Config, side: int) -> str:
    mission, album, frames = config.mission, _Album(), []
    thoughts = defaultdict[int, dict[int, Thought]](dict)
    for thought in stored.thoughts:
        thoughts[thought.step][thought.agent] = thought
    for step, (playback, actions) in enumerate(walk(stored, config)):
        scenes = [
            mission.require("draw")(playback.game, playback.scenario, s) for s in (0, 1, ANY_SIDE)
        ]
        standing = mission.require("guide").standing(playback.game, playback.scenario)
        frames.append(
            {
                "scenes": [album.add(scene) for scene in scenes],
                "news": playback.news(),
                "score": [float(measure.value) for measure in standing],
                "mover": playback.mover,
                "decisions": _decisions(playback, actions, thoughts[step]),
            }
        )
    game = {
        "sides": [
            {"name": name, "agent": stored.players[name].agent, "colour": css(colour)}
            for name, colour in zip(mission.sides, mission.require("guide").colours, strict=True)
        ],
        "viewpoint": side % 3,  # the spectator is the third
        "measures": [{"name": m.name, "colour": css(m.colour)} for m in standing],
        "shapes": list(album.numbers),
        "scenes": list(album.scenes),
        "frames": frames,
    }
    pages = jinja2.Environment(loader=jinja2.FileSystemLoader(PAGES), autoescape=True)
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    shared = b64encode((PAGES / "shared.js").read_bytes()).decode()
    return PAGE_START + pages.get_template("replay.html").render(
        title=mission.title, stored=stored, game=game, shared=shared, scene=scenes[0]
    )
