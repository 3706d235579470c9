"""A run as one web page, which plays with the Player's own script and needs nothing else."""

import base64
import json
import zlib
from collections import defaultdict
from itertools import count
from pathlib import Path

from csplab._base import limits
from csplab._render.canvas import svg
from csplab._render.frames.playback import Frame, Playback, stage_for

MAX_STEPS = 10_000
_WEB = Path(__file__).parents[2] / "widgets"


def source(*names: str) -> str:
    """Files as one text: a widget is sent as text, so it cannot import its helpers."""
    return "\n".join((_WEB / name).read_text("utf-8") for name in names)


def html(playback: Playback, title: str, scale: float) -> str:
    limits.check(playback.steps, MAX_STEPS, "steps for one page")
    playback.hover = False
    # Frames differ little. A piece of one is stored once, and a frame lists its pieces' numbers,
    # which compress to almost nothing.
    numbers: dict[str, str] = defaultdict(map(str, count()).__next__)
    stored = []

    def store(frame: Frame) -> Frame:
        chart = frame.chart.pieces(scale, svg.PAPER) if frame.chart else [""]
        picture, words = frame.picture.pieces(scale, svg.PAPER), [frame.sentence, frame.heading]
        lists = words, frame.lines or [""], picture, chart
        stored.append((frame.is_solved, *(",".join(map(numbers.__getitem__, it)) for it in lists)))
        return frame

    stage = stage_for(store(playback.frame(at)) for at in range(playback.steps + 1))
    stage["chart"] = round(playback.chart_width())
    shared = {"steps": playback.steps, "stage": stage, "scale": float(scale)}
    run = {"pieces": list(map(svg.encodable, numbers)), "frames": stored, "shared": shared}
    data = json.dumps(run | {"opening": playback.opening}, separators=(",", ":"))
    packed = base64.b64encode(zlib.compress(data.encode())).decode()
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{svg.safe(title)}</title>
<style>{source("widgets.css")}</style>
<main class="csplab-page" data-run="{packed}">
<noscript>This page needs JavaScript to play.</noscript>
</main>
<script type="module">{source("dom.js", "player.js", "page.js")}</script>
</html>
"""
