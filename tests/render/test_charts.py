"""The progress of an optimization, read back from its picture."""

import pytest
from csplab._render.canvas import pdf, svg
from csplab._render.pictures import charts
from support.drawings import drawing, middle, texts


def test_progress_shows_the_value_closing_on_the_bound():
    root = drawing(charts.progress([(0.1, 30), (0.5, 20), (1, 10)], [(0, float("-inf")), (2, 10)]))
    values = [middle(dot) for dot in root.findall(f"{{*}}circle[@fill='{svg.BLUE}']")]
    (bound,) = map(middle, root.findall(f"{{*}}circle[@fill='{svg.ORANGE}']"))
    assert values[0].imag < values[1].imag < values[2].imag == bound.imag
    assert values[1].imag == pytest.approx((values[0].imag + values[2].imag) / 2, abs=0.1)
    assert {"best value: 10", "bound: 10", "seconds"} <= set(texts(root))


def test_empty_flat_and_huge_data():
    for picture in [
        charts.progress([], []),
        charts.progress([(0, 10**18)], [(1e-7, 10**18 - 3)]),
        charts.progress([(0.5, 1e-30), (0.6, 3e-30)], []),
        charts.progress([(0.5, 1e18)], []),
        charts.progress([(n / 99, -n) for n in range(50_000)], []),
    ]:
        assert len(picture.svg()) < 800_000
        assert picture.width < 900
        assert pdf.encoded(picture.svg())
