"""Real Jupyter and Chromium, in a window of 1,280 × 800."""

import os

import pytest
from playwright.sync_api import expect

from scripts import browser

expect.set_options(timeout=30_000)


@pytest.fixture(scope="class")
def jupyter(request):
    if not browser.CHROMIUM and not os.environ.get("CI"):
        pytest.skip("no chromium on PATH")
    with browser.jupyter(**request.cls.server) as server:
        yield server
