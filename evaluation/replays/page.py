"""A game as one self-contained page."""

from base64 import b64encode
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from ...envs.drawing.svg import css, element
from ...envs.engine.config import Config
from ...envs.kit.game import ANY_SIDE
from ...envs.kit.scene import Scene, Shape
from ...envs.kit.snapshots import snapshot
from ...storage.replays import ReplayFile, Thought
from ..naming import player_of
from .playback import Playback
from .walking import walk

PAGES = Path(__file__).with_name("pages")
PAGE_START = "<!doctype html><!-- hullbreach replay -->"
_VIEWERS = (0, 1, ANY_SIDE)


class _SceneTable:
    """Frames share most of their shapes, so each is stored once, and a scene lists runs of them."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.scenes: dict[tuple[int, ...], int] = {}
        self._by_identity: dict[int, int] = {}
        self._by_value: dict[tuple[Any, ...], int] = {}
        self._kept: list[Shape] = []  # so that no other shape takes the identity of one

    def _number(self, shape: Shape) -> int:
        """Looking a shape up is many times faster than writing it."""
        first, *others = shape
        value = type(shape), tuple(first), *others
        if value not in self._by_value:
            self._by_value[value] = self.numbers.setdefault(element(shape), len(self.numbers))
        self._kept.append(shape)
        self._by_identity[id(shape)] = self._by_value[value]
        return self._by_value[value]

    def add(self, scene: Scene) -> int:
        edges: list[int] = []  # the start and the stop of each run
        for shape in scene.shapes:
            number = self._by_identity.get(id(shape))
            if number is None:
                number = self._number(shape)
            if edges and edges[-1] == number:
                edges[-1] += 1
            else:
                edges += [number, number + 1]
        return self.scenes.setdefault(tuple(edges), len(self.scenes))


def _decisions(playback: Playback, actions: list[int], thoughts: dict[int, Thought]) -> list[Any]:
    """They are named from what the side that decides knows."""
    if not actions:
        return []
    mission = playback.config.mission
    known = snapshot(playback.games.as_known(playback.mover, playback.games.rows))

    def name(agent: int, action: int) -> str:
        return mission.guide_or_plain.name_action(known, playback.scenario, agent, action)

    decisions = []
    for (agent, mask), action in zip(playback.masks().items(), actions, strict=True):
        decision: dict[str, Any] = {"played": name(agent, action), "choices": int(mask.sum())}
        if thought := thoughts.get(agent):
            likeliest = [pair for pair in thought.likeliest if pair[0] in mask.nonzero()[0]]
            decision["likeliest"] = [(name(agent, a), chance) for a, chance in likeliest]
            decision["value"] = thought.value
        decisions.append(decision)
    return decisions


@cache
def _template() -> jinja2.Template:
    pages = jinja2.Environment(loader=jinja2.FileSystemLoader(PAGES), autoescape=True)
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return pages.get_template("replay.html")


def as_page(stored: ReplayFile, config: Config, side: int) -> str:
    mission = config.mission
    draw = mission.require("draw")
    guide = mission.guide_or_plain
    thoughts = defaultdict[int, dict[int, Thought]](dict)
    for thought in stored.thoughts:
        thoughts[thought.step][thought.agent] = thought
    table = _SceneTable()
    frames = []
    for step, (playback, actions) in enumerate(walk(stored, config)):
        position = playback.game
        scenes = [draw(position, playback.scenario, viewer) for viewer in _VIEWERS]
        standing = guide.standing(position, playback.scenario)
        frames.append(
            {
                "scenes": [table.add(scene) for scene in scenes],
                "news": playback.news(),
                "score": [float(measure.value) for measure in standing],
                "mover": playback.mover,
                "decisions": _decisions(playback, actions, thoughts[step]),
            }
        )
    game = {
        "sides": [
            {"name": name, "agent": player_of(stored, name), "colour": css(colour)}
            for name, colour in zip(mission.sides, guide.colours, strict=True)
        ],
        "viewpoint": _VIEWERS.index(side),
        "winner": stored.ending.winner,
        "measures": [{"name": m.name, "colour": css(m.colour)} for m in standing],
        "shapes": list(table.numbers),
        "scenes": list(table.scenes),
        "frames": frames,
    }
    return PAGE_START + _template().render(
        mission=mission,
        stored=stored,
        game=game,
        shared=b64encode((PAGES / "shared.js").read_bytes()).decode(),
        scene=scenes[0],
        background=css(scenes[0].background),
    )
