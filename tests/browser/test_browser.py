"""Every lesson in real Jupyter and Chromium, in a window 1,280 pixels wide."""

import os

import nbformat
import pytest
from playwright.sync_api import expect

from scripts import browser

pytestmark = pytest.mark.skipif(
    not browser.CHROMIUM and not os.environ.get("CI"), reason="no chromium on PATH"
)
expect.set_options(timeout=30_000)

CLIPPED = """() => [...document.querySelectorAll(
    '.jp-OutputArea-output, .jp-MarkdownOutput, .widget-label, .jp-CodeCell .cm-scroller, mjx-container'
)].filter(e => {
    if (!e.matches('.widget-label')) return e.clientWidth && e.scrollWidth > e.clientWidth + 1;
    const text = new Range();  // a fraction of a pixel over costs a label its last letters
    text.selectNodeContents(e);
    return text.getBoundingClientRect().width > e.getBoundingClientRect().width + 0.01;
}).map(e => e.textContent.slice(0, 80))"""
PAINTED = """async image => {
    await image.decode();
    const canvas = new OffscreenCanvas(800, 330).getContext('2d');
    canvas.drawImage(image, 0, 0);
    return canvas.getImageData(0, 0, 800, 330).data.reduce((sum, v) => (sum * 31 + v) | 0, 0);
}"""


def use_lesson(jupyter, notebook, holding=""):
    cells = nbformat.read(notebook, as_version=4).cells
    pictures = [
        output.data
        for cell in cells
        for output in cell.get("outputs", [])
        if "image/png" in output.get("data", {})
    ]
    prose = "".join(cell.source for cell in cells if cell.cell_type == "markdown")
    with jupyter.open(notebook.name) as page:
        expect(page.locator(".jp-RenderedImage img")).to_have_count(len(pictures))
        browser.run_all(page)
        expect(page.locator(".widget-image")).to_have_count(
            sum("Explorer:" in data["text/plain"] for data in pictures)
        )
        expect(
            page.locator('[data-mime-type$="stderr"], [data-mime-type$="error"], mjx-merror')
        ).to_have_count(0)

        text = page.locator(".jp-MarkdownOutput")
        expect(text.filter(has_text="$")).to_have_count(0)  # all maths has been typeset
        expect(text.locator("table")).to_have_count(prose.count("\n|:--"))
        expect(text.locator("details")).to_have_count(prose.count("<details"))
        for fold in text.locator("details").all():
            fold.locator("summary").click()
            expect(fold.locator("li").first).to_be_visible()
        assert page.evaluate(CLIPPED) == []

        for explorer in browser.explorers_on(page):
            image = explorer.locator(".widget-image")
            for handle in explorer.locator(".noUi-handle").all():
                at_top = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax")
                source, before = image.get_attribute("src"), image.evaluate(PAINTED)
                handle.press(holding + ("ArrowLeft" if at_top else "ArrowRight"))
                expect(image).not_to_have_attribute("src", source)
                assert image.evaluate(PAINTED) != before
            expect(explorer).not_to_contain_text("Error")


@pytest.fixture(scope="class")
def lab():
    with browser.jupyter() as jupyter:
        yield jupyter


@pytest.fixture(scope="class")
def classic():
    with browser.jupyter("notebook", theme="Dark") as jupyter:
        yield jupyter


class TestLab:
    def test_lesson(self, lab, notebook):
        use_lesson(lab, notebook)

    def test_links_open_the_next_lesson(self, lab):
        with lab.open("00_start_here.ipynb") as page:
            page.get_by_role("link", name="01 · Derivatives").last.click()
            expect(page.get_by_role("heading", name="01 · Derivatives")).to_be_visible()

    def test_a_fast_drag_and_playback_end_on_the_right_frame(self, lab):
        with lab.open("02_descent_in_one_dimension.ipynb") as page:
            browser.run_all(page)
            explorer = browser.explorers_on(page)[0]
            explorer.locator(".noUi-handle").first.hover()
            track = explorer.locator(".noUi-base").first.bounding_box()
            page.mouse.down()
            for share in (1, 0, 0.8, 0.1, 1.1):
                page.mouse.move(track["x"] + share * track["width"], track["y"], steps=15)
            page.mouse.up()
            expect(explorer).to_contain_text("by -1.40")
            explorer.locator(".widget-play button").first.click()
            expect(explorer).to_contain_text("After step 26:")

    def test_slider_callbacks_run_on_the_main_thread(self, lab):
        source = """
import threading
from gdhelpers import live
frame = lambda n: f"{n} on {threading.current_thread().name}"
live.Explorer(lambda figure: frame, "", n=live.slider("n", 0, 5, 0))"""
        with lab.open_scratch("thread", source) as page:
            browser.run_all(page)
            page.locator(".noUi-handle").press("ArrowRight")
            expect(page.locator(".widget-html")).to_have_text("1 on MainThread")


class TestNotebook7InTheDarkTheme:
    def test_lesson(self, classic, notebook):
        use_lesson(classic, notebook, holding="Shift+")  # it keeps the plain arrows for moving between cells
