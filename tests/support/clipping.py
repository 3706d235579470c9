"""Measures what a reader cannot see of a page's widget."""

_MEASURE = """wanted => {
    const widget = document.querySelector(".csplab-widget");
    // What is left of the screen's width inside the ancestors that cut their content off.
    function view(element) {
        const right = document.documentElement.clientWidth;
        const seen = { left: 0, right, top: -Infinity, bottom: Infinity };
        for (let up = element.parentElement; up !== document.body; up = up.parentElement) {
            if (up instanceof SVGElement || getComputedStyle(up).overflowX === "visible") continue;
            const box = up.getBoundingClientRect();
            const [left, top] = [box.left + up.clientLeft, box.top + up.clientTop];
            seen.left = Math.max(seen.left, left);
            seen.right = Math.min(seen.right, left + up.clientWidth);
            if (widget.contains(up)) Object.assign(seen, { top, bottom: top + up.clientHeight });
        }
        return seen;
    }
    const faults = [];
    for (const selector of wanted) {
        const found = widget.querySelectorAll(selector);
        if (!found.length) faults.push(`${selector} is missing`);
        for (const element of found) {
            const [box, seen] = [element.getBoundingClientRect(), view(element)];
            const cut = Math.max(
                seen.left - box.left, box.right - seen.right,
                seen.top - box.top, box.bottom - seen.bottom,
                element.matches("p") ? element.scrollHeight - element.clientHeight : 0,
            );
            if (box.width && cut > 1) faults.push(`${selector} loses ${Math.round(cut)} px`);
        }
    }
    const flat = widget.querySelectorAll(".csplab-panes > :not(.csplab-chart), p");
    for (const element of [document.documentElement, widget, ...flat]) {
        if (element.scrollWidth > element.clientWidth) {
            faults.push(`${element.className || "the page"} scrolls sideways`);
        }
    }
    return faults;
}"""


def clipped(page, *parts):
    """What is cut off the controls, the sentence, and the `parts` or else the picture."""
    always = [".csplab-controls > *", ".csplab-sentence", ".csplab-panes > *"]
    return page.evaluate(_MEASURE, [*always, *(parts or [".csplab-picture > svg"])])


def reach(widget, first, last):
    """The height from the top of one part to the bottom of another."""
    a, b = (widget.locator(part).first.bounding_box() for part in (first, last))
    return b["y"] + b["height"] - a["y"]
