"""The engine that ties controls to a picture.

A scene is a function that draws a fixed backdrop on a Figure and returns a `frame` function. The frame takes
the controls' values, draws what moves, and returns a sentence. `stage` turns both into SVG, `explorer`
answers the browser's requests for them, and `picture.js` shows them and reads the pointer.
"""

from gdhelpers.live.controls import log_slider, menu, notches, slider, switch
from gdhelpers.live.explorer import Explorer
from gdhelpers.live.handles import grab
from gdhelpers.live.stage import Frame, Report

__all__ = ["Explorer", "Frame", "Report", "grab", "log_slider", "menu", "notches", "slider", "switch"]
