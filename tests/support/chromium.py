"""A headless Chromium with the screen of a small projector, and real scrollbars."""

import os
import shutil
from contextlib import contextmanager

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PHONE, PROJECTOR, MONITOR = (
    {"width": width, "height": height} for width, height in [(390, 844), (1280, 720), (1920, 1080)]
)
_running = []


@contextmanager
def _playwright():
    """A thread can run only one. It is imported late: only the browser tests have it."""
    from playwright import sync_api

    if _running:
        yield _running[0]
        return
    sync_api.expect.set_options(timeout=30_000)
    with sync_api.sync_playwright() as playwright:
        _running.append(playwright)
        try:
            yield playwright
        finally:
            _running.clear()


@contextmanager
def chromium():
    """Gives a page."""
    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    options = {"executable_path": path, "args": FLAGS, "ignore_default_args": ["--hide-scrollbars"]}
    with _playwright() as playwright, playwright.chromium.launch(**options) as browser:
        yield browser.new_page(viewport=PROJECTOR)


def expect(locator):
    from playwright import sync_api

    return sync_api.expect(locator)


def is_within(inner, outer):
    a, b = inner.bounding_box(), outer.bounding_box()
    return all(
        b[start] - 1 <= a[start] and a[start] + a[size] <= b[start] + b[size] + 1
        for start, size in [("x", "width"), ("y", "height")]
    )
