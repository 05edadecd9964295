"""Chromium, driven through Playwright."""

import shutil
import subprocess
import sys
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
def watched_page(browser, motion="reduce"):
    """It must log no error, and ask for nothing from elsewhere."""
    page, faults = browser.new_page(viewport=LAPTOP, reduced_motion=motion), []
    local = ("http://127.0.0.1:", "file:", "data:")
    page.on("console", lambda note: note.type in ("error", "warning") and faults.append(note.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda asked: asked.url.startswith(local) or faults.append(asked.url))
    yield page
    page.close()
    assert faults == []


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
