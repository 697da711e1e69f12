"""Each report's words by origin."""

from matplotlib.patches import Patch

from atwork.report.figures.canvas import MUTED, WIDTH, Canvas, house_style, shorten
from atwork.report.results import Row
from atwork.report.wording import ORIGINS, percent


@house_style()
def origin_plot(reports: list[Row], is_synthetic: bool) -> str:
    pitch, left, top = 12, 80, 36
    span, bottom = WIDTH - left - 44, top + len(reports) * pitch
    canvas = Canvas(WIDTH, bottom + 20, is_synthetic)
    canvas.legend(
        left, 2, (Patch(color=colour, label=name) for name, colour in ORIGINS.values()), 3
    )
    canvas.text(WIDTH - 1, top - 8, "AI share", ha="right", color=MUTED)
    bars: dict[str, list[tuple[float, ...]]] = {origin: [] for origin in ORIGINS}
    for line, report in enumerate(reports):
        x, y = left, top + (line + 0.5) * pitch
        canvas.text(left - 6, y, shorten(report["participant_id"], left - 8), ha="right")
        canvas.text(WIDTH - 1, y, percent(report["ai_share"]), ha="right")
        for origin in ORIGINS:
            bars[origin].append((x, y, x := x + span * report[f"{origin}_share"], y))
    for origin, (_, colour) in ORIGINS.items():
        canvas.lines(bars[origin], color=colour, linewidth=pitch - 2.5)
    for tick in range(0, 101, 25):
        canvas.text(left + span * tick / 100, bottom + 9, f"{tick}%", ha="center", color=MUTED)
    return canvas.svg()
