"""A chart as inline SVG. Its text stays text, so the browser sets it and a reader can search it."""

import io
import re
import warnings
from typing import Any

import matplotlib
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from reports.page.charts import GREY, INK
from reports.page.parts import TEXT_SIZE, Chart

LEAST_SCALE = 11.01 / TEXT_SIZE  # No chart is shown so small that its text is under 11 pixels.
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "balance",
    "text.parse_math": False,
    "text.color": INK,
    "font.size": TEXT_SIZE,
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titley": 1.0,  # saves measuring every label
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "grid.color": "#e4e7eb",
    "lines.linewidth": 1.8,
    "xtick.labelcolor": "#4d555e",
    "ytick.labelcolor": "#4d555e",
    "xtick.bottom": False,
    "ytick.left": False,
}
_TAG = re.compile(r"<[^>]+>")
_NEEDLESS = re.compile(r' id="[a-z0-9.]+_\d+"|font-family: [^;"]+;? ?', re.IGNORECASE)
_REFERENCE = re.compile(r'( id="|href="#|url\(#)')
_LONG_DECIMAL = re.compile(r"(\d\.\d\d)\d+")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")


def svg_of(chart: Chart, name: str) -> str:
    """What goes inside the `svg` element. Its ids start with `name`, as a page has many charts."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        figure = Figure((chart.width / 72, chart.height / 72), dpi=72, frameon=False)
        top, bottom = 1 - 10 / chart.height, 46 / chart.height
        figure.subplots_adjust(chart.left / chart.width, bottom, 1 - 16 / chart.width, top)
        chart.draw(figure.add_subplot())
        text = io.StringIO()
        FigureCanvasSVG(figure).print_svg(text)  # type: ignore[no-untyped-call]
    drawing = text.getvalue().partition("</defs>")[2].rpartition("</svg>")[0]
    return _CONTROL.sub(
        "", _TAG.sub(lambda tag: _tidied(tag[0], name), re.sub(r">\s+<", "><", drawing))
    )


def _tidied(tag: str, name: str) -> str:
    tag = _REFERENCE.sub(rf"\g<1>{name}-", _NEEDLESS.sub("", tag))
    return " ".join(_LONG_DECIMAL.sub(r"\1", tag).split())
