"""The manual's pictures of the games and the pages. `make generated` draws them."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from hullbreach.envs.kit.snapshots import snapshot
from hullbreach.evaluation import evaluate, load_replay
from hullbreach.evaluation.replays.walking import walk
from tests.browser import chromium, click, served, settle, watched_page
from tests.generated import ROOT, start
from tests.labelled_pictures import labelled_picture
from tests.support import BOARDING, DOWNLOAD, GHOST

IMAGES = ROOT / "docs/images"
# The mission, scenario, changes, agent and seed, and the steps to play. The notes on
# each picture need the things that they name to be in that position.
PICTURES = [
    ((GHOST, "default", {}, "scripted", 8), 6),
    ((BOARDING, "default", {}, "scripted", 1), 24),
    ((DOWNLOAD, "default", {}, "scripted", 3), 100),
]
# The mission, changes and seed, and the steps to show.
ANIMATIONS = [
    (GHOST, {"players": 3}, 41, range(3, 100)),
    (BOARDING, {}, 1, range(8, 100)),
    (DOWNLOAD, {}, 9, range(112, 174)),
]


def draw_picture(game, steps):
    batch, view, agent = start(*game)
    for _ in range(steps):
        view = batch.step(agent.act(view))
    games = batch.games
    picture = labelled_picture(game[0], snapshot(games.records), snapshot(games.config.record))
    picture.save(IMAGES / f"{game[0]}.png", optimize=True)


def animate(file, mission, shown):
    def steps(*game):
        for number, (playback, actions) in enumerate(walk(*game)):
            if number in shown:
                yield playback, actions
            playback.news()

    with patch("hullbreach.evaluation.replays.animation.walk", steps):
        drawn = load_replay(file).write(file.with_suffix(".gif"), width=600)
    shutil.move(drawn, IMAGES / f"{mission}.gif")


def photograph(replay_page):
    with chromium() as browser, watched_page(browser) as page, served(GHOST, "--seed", "2") as url:
        page.goto(url)
        settle(page)
        click(page, "#close-rules")
        for _ in range(2):  # both ships deploy
            click(page, "#hint")
            click(page, ".hinted")
        page.get_by_label("S0: Bank left 2").last.hover()
        page.screenshot(path=IMAGES / "play.png")
        page.goto(replay_page.as_uri())
        page.locator("#scrub").evaluate("e => { e.value = 148; e.oninput({ target: e }); }")
        page.screenshot(path=IMAGES / "replay.png")


if __name__ == "__main__":
    for game, steps in PICTURES:
        draw_picture(game, steps)
    with TemporaryDirectory() as scratch:
        for mission, changes, seed, shown in ANIMATIONS:
            folder = Path(scratch, mission)
            evaluate(mission, "scripted", games=1, seed=seed, record=folder, **changes)
            file = next(folder.iterdir())
            animate(file, mission, shown)
        photograph(load_replay(file).write(Path(scratch, "replay.html")))
