"""What the models have just done, for the play page."""

from collections.abc import Sequence

from ...kit import theme
from ...kit.bits import has
from ...kit.events import Event
from ...kit.grid import Grid
from ...kit.recap import Recap
from ..events import Kind
from ..names import SCHEMA_TAGS, tag_of
from ..rules.squares import offset
from ..state import MAX_MODELS, SCHEMAS, SIZE, Game, Scenario
from . import style

_GRID = Grid(SIZE, SIZE)
_REMARKS: dict[int, str] = {
    Kind.BLINK: "blinked",
    Kind.PUSHED: "pushed",
    Kind.DELETED: "deleted",
    Kind.DOWNLOAD: "began to download",
    Kind.DOWNLOADED: "got the cache",
    Kind.PICKED_UP: "got the cache",
    Kind.ESCAPED: "escaped",
}


def recap(before: Game, scenario: Scenario, events: Sequence[Event]) -> Recap:
    story = Recap(0.8 * _GRID.pitch)
    for model in range(2 * MAX_MODELS):
        if has(before.in_play, model):
            _put(story, model, before.models[model].x, before.models[model].y)
    pylons = [(before.server.schemas[n].x, before.server.schemas[n].y) for n in range(SCHEMAS)]
    for tag, square in zip(SCHEMA_TAGS, pylons, strict=True):
        story.put(tag, _GRID.centre(*square), theme.TEXT)
    for event in events:
        if event.kind == Kind.SLIDE:
            x, y = pylons[event.a]
            across, down = offset(event.b)
            pylons[event.a] = x + across, y + down
            story.move(SCHEMA_TAGS[event.a], _GRID.centre(*pylons[event.a]))
        _tell(story, event)
    return story


def _put(story: Recap, model: int, x: int, y: int) -> None:
    story.put(tag_of(model), _GRID.centre(x, y), style.SIDES[model // MAX_MODELS])


def _tell(story: Recap, event: Event) -> None:
    match event.kind:
        case Kind.ENTER:
            _put(story, event.actor, event.a, event.b)
            story.remark(tag_of(event.actor), "entered")
        case Kind.STEP | Kind.BLINK | Kind.PUSHED | Kind.RIDES:
            story.move(tag_of(event.actor), _GRID.centre(event.a, event.b))
        case Kind.ATTACK | Kind.SHOVE:
            story.attack(tag_of(event.actor), tag_of(event.target))
        case Kind.DAMAGE:
            story.lose(tag_of(event.actor), event.a, "stability")
        case Kind.REPAIR:
            story.remark(tag_of(event.target), "repaired")
        case Kind.CAPTURE:
            story.remark(SCHEMA_TAGS[event.a], "captured")
        case Kind.SLIDE:
            story.remark(SCHEMA_TAGS[event.a], "slid with its schema")
        case Kind.ROTATE:
            story.remark(SCHEMA_TAGS[event.a], "turned with its schema")
    if event.kind in _REMARKS:
        story.remark(tag_of(event.actor), _REMARKS[event.kind])
