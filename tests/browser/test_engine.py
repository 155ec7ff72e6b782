"""The explorer engine: over a slow network, by touch, and when the kernel has gone."""

import pytest
from playwright.sync_api import expect

from scripts import browser

# Its sentence repeats the values that Python was given, so a test can compare them with the controls.
ECHO = """
import threading
from gdhelpers import live, plots

def scene(figure, colour):
    ax = plots.axes(figure)
    plots.label(ax, colour, xlim=(0, 100), ylim=(0, 100))
    live.grab(ax, "x", "y")

    def frame(x, y, step):
        plots.dot(ax, x, y, colour)
        return f"{colour} {x} {y} {step} {threading.current_thread().name}"

    return frame

explorer = live.Explorer(
    scene, 'A "<b>dot</b>"', play="step", colour=live.menu("colour", ["red", "blue"]),
    x=live.slider("x", 0, 100, 50), y=live.slider("y", 0, 100, 50), step=live.slider("step", 0, 160, 0),
)
explorer"""
LOG = """words => {
    window.seen = [];
    new MutationObserver(changes => changes.forEach(c => seen.push(c.addedNodes[0].data)))
        .observe(words, {childList: true});
}"""


def ends_on_the_controls(page):
    values = [
        page.locator(".gd-controls select").input_value(),
        *page.locator(".widget-readout").all_inner_texts(),
    ]
    expect(page.locator(".gd-words")).to_have_text(" ".join([*values, "MainThread"]))
    page.wait_for_timeout(500)  # whatever was still on its way has now come
    assert page.locator(".gd-words").inner_text().split()[:4] == values
    return values


def place(page, x, y):
    box = page.locator(".gd-panel").bounding_box()
    return box["x"] + box["width"] * x / 100, box["y"] + box["height"] * (1 - y / 100)


def run_cell(page, number):
    page.locator(".jp-InputPrompt").nth(number).click()
    page.keyboard.press("Control+Enter")


class TestLab:
    server = {"app": "lab", "whole_page": False}

    @pytest.fixture
    def page(self, jupyter):
        cells = ECHO, "print('Python has', explorer.sentence)"
        with jupyter.far_away() as far, far.open_scratch("echo", *cells, has_touch=True) as page:
            browser.run_all(page)
            page.locator(".gd-explorer").scroll_into_view_if_needed()
            yield page

    def test_the_picture_ends_on_the_true_values(self, page):
        x, y, _ = page.locator(".noUi-handle").all()
        x.hover()
        track = page.locator(".noUi-base").first.bounding_box()
        page.mouse.down()
        for share in (1, 0, 0.8, 0.1, 1.1):
            page.mouse.move(track["x"] + share * track["width"], track["y"], steps=15)
        page.mouse.up()
        assert ends_on_the_controls(page) == ["red", "100", "50", "0"]

        for _ in range(6):
            x.press("ArrowLeft")
            y.press("ArrowRight")
        assert ends_on_the_controls(page) == ["red", "94", "56", "0"]

        for colour in ("blue", "red", "blue"):
            x.press("ArrowLeft")
            page.locator(".gd-controls select").select_option(colour)
        assert ends_on_the_controls(page) == ["blue", "91", "56", "0"]

        page.mouse.move(*place(page, 10, 10))
        page.mouse.down()
        for spot in [(90, 20), (5, 95), (91, 56), (30, 70)]:
            page.mouse.move(*place(page, *spot), steps=10)
        assert browser.centre(page.locator(".gd-handle")) == pytest.approx(place(page, 30, 70), abs=1.5)
        page.mouse.up()
        assert ends_on_the_controls(page) == ["blue", "30", "70", "0"]
        run_cell(page, 1)
        expect(page.get_by_text("Python has blue 30 70 0")).to_be_visible()

    def test_a_finger_drags_the_handle(self, page):
        touch = page.context.new_cdp_session(page)
        for kind, spots in [("Start", [(20, 20)]), ("Move", [(40, 50)]), ("Move", [(60, 80)]), ("End", [])]:
            points = [dict(zip("xy", place(page, *spot), strict=True)) for spot in spots]
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        expect(page.locator(".gd-words")).to_contain_text("red 60 80")

    def test_play_skips_no_frame_and_stops_when_the_cell_is_rerun(self, page):
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        page.locator(".gd-words").evaluate(LOG)
        page.get_by_role("button", name="▶ Play").click()
        page.wait_for_function("seen.length >= 40")
        assert [int(words.split()[3]) for words in page.evaluate("seen")[:40]] == list(range(1, 41))
        run_cell(page, 0)
        expect(page.locator(".gd-words")).to_contain_text("red 50 50 0")
        count = page.evaluate("seen.length")
        page.wait_for_timeout(500)
        assert page.evaluate("seen.length") == count and not errors

    def test_labels_and_a_number_that_cannot_be_typed_over(self, page):
        expect(page.get_by_role("img", name='A "<b>dot</b>"')).to_have_count(1)
        expect(page.get_by_role("slider", name="step")).to_have_count(1)
        page.locator(".widget-readout").first.click()
        page.keyboard.type("7")
        assert ends_on_the_controls(page)[1] == "50"

    def test_a_saved_notebook_reopens_with_its_picture(self, jupyter):
        with jupyter.open_scratch("tomorrow", ECHO) as page:
            browser.run_all(page)
            with page.expect_response(
                lambda reply: reply.request.method == "PUT" and "contents" in reply.url
            ):
                page.keyboard.press("Control+s")
        with jupyter.open("tomorrow.ipynb") as page:  # leaving the page has ended its kernel
            expect(page.locator(".gd-still img")).to_be_visible()
            expect(
                page.get_by_text("Error displaying widget").or_(page.get_by_text("Loading widget"))
            ).to_be_hidden()
            expect(page.locator(".gd-still")).to_contain_text("Run All Cells")
            browser.run_all(page)
            expect(page.locator(".gd-sheet")).to_be_visible()
            expect(page.locator(".gd-still")).to_be_hidden()

    def test_it_says_what_to_do_when_the_kernel_has_gone(self, jupyter):
        with jupyter.open_scratch("culled", ECHO) as page:
            browser.run_all(page)
            kernels, token = f"{jupyter.address}api/kernels", {"Authorization": f"token {jupyter.token}"}
            for kernel in page.request.get(kernels, headers=token).json():
                page.request.delete(f"{kernels}/{kernel['id']}", headers=token)
            page.locator(".noUi-handle").first.press("ArrowRight")
            expect(page.get_by_text("Python is not answering")).to_be_visible()

    def test_shift_enter_leaves_the_explorer_in_view(self, jupyter):
        with jupyter.open("00_start_here.ipynb") as page:
            page.locator(".jp-CodeCell .jp-InputPrompt").first.click()
            page.keyboard.press("Shift+Enter")
            expect(page.locator(".gd-sheet")).to_be_attached()
            page.wait_for_timeout(1500)
            expect(page.locator(".gd-explorer")).to_be_in_viewport(ratio=0.99)


class TestNotebook7(TestLab):
    server = {"app": "notebook", "whole_page": False}
