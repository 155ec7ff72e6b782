"""Whether long use makes memory grow, in the kernel or in the browser."""

import random
import time

import psutil
from playwright.sync_api import expect

from scripts import browser

RACE = "import os\nfrom gdhelpers import explorers\nprint(os.getpid())\nexplorers.race()"


def main() -> None:
    with browser.jupyter() as jupyter, jupyter.open_scratch("race", RACE) as page:
        browser.run_all(page)
        kernel = psutil.Process(int(page.locator(".jp-OutputArea-output pre").inner_text()))
        (explorer,) = browser.explorers_on(page)

        tools = page.context.new_cdp_session(page)

        def megabytes() -> str:
            tools.send("HeapProfiler.collectGarbage")
            heap = tools.send("Runtime.getHeapUsage")
            in_browser = heap["usedSize"] + heap["embedderHeapUsedSize"] + heap["backingStorageSize"]
            return f"{kernel.memory_info().rss / 1e6:.0f} / {in_browser / 1e6:.0f}"

        marks, handles = [megabytes()], explorer.locator(".noUi-handle").all()
        for move in range(1, 2001):
            if move % 20 == 1:  # another slider each time, so that nearly every frame is new
                random.choice(handles).focus()
                key = random.choice(["ArrowRight", "ArrowLeft"])
            page.keyboard.press(key)
            time.sleep(0.03)  # long enough for each move to be drawn
            if move % 500 == 0:
                marks.append(megabytes())
        print(f"kernel / browser MB after 0, 500, … 2,000 slider moves: {', '.join(marks)}")

        marks = [megabytes()]
        for rerun in range(1, 51):
            page.locator(".jp-InputPrompt").first.click()
            page.keyboard.press("Control+Enter")
            expect(page.locator(".jp-InputPrompt").first).to_have_text(f"[{rerun + 1}]:")
            page.locator(".gd-sheet").wait_for()
            if rerun % 10 == 0:
                marks.append(megabytes())
        print(f"kernel / browser MB after 0, 10, … 50 reruns of the cell: {', '.join(marks)}")
