"""The play and replay pages, in a real browser."""

import json
import random

import pytest
from playwright.sync_api import expect

from hullbreach.evaluation import evaluate, load_replay
from tests.browser import chromium, click, download, firefox, served, settle, watched_page
from tests.support import BOARDING, DOWNLOAD, GHOST

MARKUP = "</script><img src=x id=injected>"


@pytest.fixture(scope="module", params=[chromium, pytest.param(firefox, marks=pytest.mark.firefox)])
def browser(request):
    with request.param() as browser:
        yield browser


def fits(page):
    return page.evaluate(
        """() => [document.documentElement, document.querySelector("aside")].every(
            (e) => e.scrollHeight <= e.clientHeight + 1 && e.scrollWidth <= e.clientWidth + 1)"""
    )


def sit_down(page, address):
    page.goto(address)
    settle(page)
    expect(page.locator("#reminder")).to_contain_text("Goal")
    click(page, "#close-rules")


def faulty_labels(page):
    """Those that a click would miss, or whose text, in the browser's own font, spills over."""
    return page.evaluate(
        """() => [...document.querySelectorAll("#labels > g")].filter((node) => {
            const box = node.firstElementChild.getBoundingClientRect();
            const hit = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
            const spills = node.lastElementChild.getComputedTextLength()
                > node.firstElementChild.getBBox().width;
            return spills || !node.contains(hit);
        }).map((node) => node.textContent)"""
    )


def choose(page, luck):
    """A real click: on a label or a mark where there is one, or else on a button."""
    spots = page.evaluate(
        """() => [...document.querySelectorAll("[data-action]")].map((node) => {
            const box = (node.firstElementChild ?? node).getBoundingClientRect();
            const x = box.x + box.width / 2, y = box.y + box.height / 2;
            return node.contains(document.elementFromPoint(x, y)) && [x, y, node.tagName];
        }).filter(Boolean)"""
    )
    marks = [spot for spot in spots if spot[2] == "g"]
    page.mouse.click(*luck.choice(marks if marks and luck.random() < 0.7 else spots)[:2])
    settle(page)


@pytest.mark.parametrize(
    "arguments",
    [
        (GHOST, "--side", "players"),
        (GHOST, "--side", "hijackers", "--set", "rounds=3"),
        (BOARDING, "--side", "attacker", "--scenario", "skirmish"),
        (DOWNLOAD, "--side", "blue", "--scenario", "duel"),
    ],
    ids=lambda arguments: arguments[2],
)
def test_a_whole_game_by_clicks(browser, arguments, tmp_path):
    luck, label = random.Random(0), ("--opponent", f"scripted,label={MARKUP}")
    with served(*arguments, *label, "--seed", "1") as address, watched_page(browser) as page:
        sit_down(page, address)
        for _ in range(500):
            if page.locator("#save").is_visible():
                break
            assert faulty_labels(page) == []
            choose(page, luck)
            assert fits(page)
            assert page.locator("#problem").is_hidden()
        saved = download(page, "#save", tmp_path / "game.json")
        story = str(load_replay(saved)).splitlines()[3:]
        assert page.locator("#log li").all_text_contents() == [line.strip() for line in story]
        expect(page.locator("#sides")).to_contain_text(MARKUP)
        assert not page.locator("#injected").count()


def test_hint_undo_reload_and_new_game(browser):
    with served(DOWNLOAD, "--seed", "1") as address, watched_page(browser, "no-preference") as page:
        sit_down(page, address)
        for _ in range(4):
            before = page.inner_html("#scene")
            click(page, "#hint")
            expect(page.locator("#detail")).to_contain_text("scripted would play")
            click(page, "button.hinted")
        after = page.inner_html("#scene")
        page.reload()
        settle(page)
        assert page.inner_html("#scene") == after != before
        page.keyboard.press("u")
        settle(page)
        assert page.inner_html("#scene") == before
        page.locator("[data-action]").last.hover()
        expect(page.locator("#detail b")).to_be_visible()
        click(page, "#show-new")
        click(page, "text=Play as blue")
        expect(page.locator("#sides li").last).to_have_text("blue you")
        expect(page.locator("#undo")).to_be_disabled()


def status_on_clicking(page, selector):
    """Read before the server's answer can be handled, however quick it is."""
    status = page.locator(selector).first.evaluate(
        """(node) => {
            node.click();
            const status = document.getElementById("status");
            return status.checkVisibility() && status.textContent;
        }"""
    )
    settle(page)
    return status


def test_it_says_who_is_thinking_and_keeps_the_focus_and_the_adviser(browser):
    arguments = GHOST, "--seed", "1", "--hint", "random", "--hint", "scripted,label=helper"
    with served(*arguments) as address, watched_page(browser) as page:
        sit_down(page, address)
        adviser = page.locator("#adviser")
        adviser.select_option("scripted")
        adviser.press("h")  # a hint, and not the adviser that starts with this letter
        expect(page.locator("#detail")).to_contain_text("scripted would play")
        assert status_on_clicking(page, "#hint") == "scripted is thinking"
        assert status_on_clicking(page, "button.hinted") == "The other side is thinking"
        expect(page.locator("#status")).to_be_hidden()
        page.locator("#buttons button").first.focus()
        page.keyboard.press("Tab")
        for _ in range(4):
            before = page.inner_html("#board")
            page.keyboard.press("Enter")
            settle(page)
            expect(page.locator("#buttons button:focus")).to_have_count(1)
            assert page.inner_html("#board") != before
        assert page.locator("#recap polyline").count()
        click(page, "#buttons button")
        expect(page.locator("#prompt")).to_be_focused()
        page.reload()
        settle(page)
        expect(adviser).to_have_value("scripted")


def page_of(tmp_path, mission, agent, **options):
    evaluate(mission, {MARKUP: agent}, games=1, record=tmp_path / "games", **options)
    game = load_replay(next((tmp_path / "games").iterdir()))
    return game, game.write(tmp_path / "a page, café.html").as_uri()


def test_a_replay_from_disk_plays_scrubs_and_shows_a_networks_mind(browser, tiny_run, tmp_path):
    game, address = page_of(tmp_path, GHOST, tiny_run, setup="random")
    last = len(game.actions)
    with watched_page(browser) as page:
        page.goto(address)
        place = page.locator("#place")
        expect(page.locator("#sides")).to_contain_text(MARKUP)
        expect(page.locator("#decisions")).to_contain_text("value")
        assert page.locator(".chance").count() == 8
        assert fits(page)
        page.set_viewport_size({"width": 1280, "height": 800})
        assert fits(page)
        assert page.locator("#upcoming").evaluate("e => e.scrollHeight <= e.clientHeight")
        first = page.inner_html("#board")
        for key, step in (("ArrowRight", 1), ("End", last), ("ArrowLeft", last - 1), ("Home", 0)):
            page.keyboard.press(key)
            expect(place).to_have_text(f"{step} / {last}")
            assert (page.inner_html("#board") == first) == (step == 0)
        page.locator("#scrub").fill(str(last - 1))
        page.keyboard.press("Space")
        expect(place).to_have_text(f"{last} / {last}")
        expect(page.locator("#log .now").last).to_have_text(str(game).splitlines()[-1])
        page.click("#play")
        page.click("text=Pause")
        expect(page.locator("#play")).to_have_text("Play")
        page.locator("#log li").first.click()
        expect(place).to_have_text(f"0 / {last}")


def test_a_replay_shows_each_side_only_what_it_knew(browser, tmp_path):
    _, address = page_of(tmp_path, DOWNLOAD, "scripted", recalibrations=1)
    with watched_page(browser) as page:
        page.goto(address)
        assert not page.locator("#injected").count()
        for _ in range(8):  # both decks are in order by then
            page.click("#next")
        hidden = {}
        for view in ("red", "blue", "spectator"):
            page.click(f"#views >> text={view}")
            marks = page.locator("#board text").all_text_contents().count("?")
            hidden[view] = marks > 0, "The other side" in page.text_content("#decisions")
        assert hidden.pop("spectator") == (False, False)
        assert sorted(hidden.values()) == [(True, False), (True, True)]


SCREEN = (
    "() => document.querySelector('main').outerHTML + document.querySelector('aside').outerHTML"
)


def screens(browser, file, side, change=lambda game: None):
    """All that a side's view holds at each of its first steps, once the frames are changed."""
    start, rest = file.read_text("utf-8").split('id="game">')
    data, end = rest.split("</script>", 1)
    game = json.loads(data)
    change(game)
    data = json.dumps(game).replace("<", r"\u003c")
    other = file.with_name("changed.html")
    other.write_text(f'{start}id="game">{data}</script>{end}', "utf-8")
    with watched_page(browser) as page:
        page.goto(other.as_uri())
        page.click(f"#views >> text={side}")
        seen = []
        for _ in range(8):
            seen.append(page.evaluate(SCREEN).replace(' class=""', ""))
            page.keyboard.press("ArrowRight")
        return seen


def test_a_sides_view_depends_on_nothing_to_come_and_on_no_hidden_choice(browser, tmp_path):
    page_of(tmp_path, DOWNLOAD, "scripted", recalibrations=1)
    file = next(tmp_path.glob("*.html"))

    def change_the_future(game):
        del game["frames"][-5:]
        game["frames"][-1] |= {"news": ["A surprise"], "score": [99.0] * len(game["measures"])}
        game["winner"] = "somebody else"

    def change_blues_mind(game):
        frames = game["frames"]
        for frame in frames:
            if frame["mover"] == 1:
                frame["decisions"] = [{"played": "a secret", "choices": 2, "value": 9.0}]
        first = next(n for n, frame in enumerate(frames) if frame["mover"] == 1)
        frames.insert(
            first + 1, frames[first] | {"news": []}
        )  # one more choice that red cannot see

    as_red = screens(browser, file, "red")
    assert len(set(as_red)) == len(as_red)
    assert "of seed" not in as_red[0]
    as_spectator = screens(browser, file, "spectator")
    for change in (change_the_future, change_blues_mind):
        assert screens(browser, file, "red", change) == as_red
        assert screens(browser, file, "spectator", change) != as_spectator
