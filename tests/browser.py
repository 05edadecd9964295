"""Chromium and Firefox, driven through Playwright."""

import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
LAPTOP = {"width": 1366, "height": 680}


@contextmanager
def chromium():
    path = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    assert path, "the page tests need Chromium on PATH. On Debian: sudo apt-get install chromium"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


@contextmanager
def firefox():
    """An ordinary Firefox, which the channel drives by WebDriver BiDi, and not Playwright's own."""
    path = next(filter(None, map(shutil.which, ("firefox", "firefox-esr"))), None)
    assert path, "these tests need Firefox on PATH. On Debian: sudo apt-get install firefox-esr"
    with sync_playwright() as playwright:
        browser = playwright.firefox.launch(
            channel="moz-firefox",
            executable_path=path,
            firefox_user_prefs={"ui.prefersReducedMotion": 1},  # BiDi cannot set it for one page
        )
        yield browser
        browser.close()


@contextmanager
def watched_page(browser, motion="reduce"):
    """It must log no error, and ask for nothing from elsewhere."""
    page, faults = browser.new_page(viewport=LAPTOP, reduced_motion=motion), []
    local = ("http://127.0.0.1:", "file:", "data:")
    page.on("console", lambda note: note.type in ("error", "warning") and faults.append(note.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda asked: asked.url.startswith(local) or faults.append(asked.url))
    yield page
    page.close()
    assert faults == [], faults


@contextmanager
def served(*arguments):
    """The address of `hullbreach play`."""
    command = [sys.executable, "-m", "hullbreach.cli", "play", *arguments, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[2]
        finally:
            server.terminate()


def settle(page):
    page.wait_for_selector("body[aria-busy=false] #sides li")


def click(page, selector):
    page.locator(selector).first.click()
    settle(page)


def download(page, selector, to):
    """Firefox saves under the suggested name, and may report it while the file is still empty."""
    with page.expect_download() as saving:
        page.click(selector)
    reported = saving.value.path()
    for _ in range(300):
        for file in (reported, reported.with_name(saving.value.suggested_filename)):
            if file.exists() and file.stat().st_size:
                return shutil.move(file, to)
        time.sleep(0.1)
    raise AssertionError(f"nothing was saved in {reported.parent}")
