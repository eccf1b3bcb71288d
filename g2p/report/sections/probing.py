"""Are the most attended segments enough?"""

from collections.abc import Iterator

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from g2p.analysis.measures.attention import Attention
from g2p.analysis.measures.probing import KS, MIN_LOSS, Probing
from g2p.analysis.results import RunResults
from g2p.analysis.verdicts import is_reliable
from g2p.figures.style import GREY, new_figure
from g2p.report import plots, wording
from g2p.report.numbers import percent, point_interval
from g2p.report.section import Picture, Section

_POOLINGS = {"mean": "Mean-pooled", "max": "Max-pooled", "rnn": "Read by a small RNN"}
_CURVES = {
    ("attended", "trained"): "most attended",
    ("random", "trained"): "random",
    ("attended", "untrained"): "most attended, untrained",
}


def _draw(found: Probing) -> Figure:
    figure = new_figure(3.0)
    panels = figure.subplots(1, len(_POOLINGS), sharey=True)
    for axes, (pooling, title) in zip(panels, _POOLINGS.items(), strict=True):
        for series, (which, label) in enumerate(_CURVES.items()):
            values = [row.accuracy for row in found.find(*which, pooling)]
            plots.curve(axes, [k + 0.08 * (series - 1) for k in KS], values, series, label)
        (whole,) = found.find("all", "trained", pooling)
        axes.axhline(whole.accuracy.value, color="black", linewidth=0.8, label="all segments")
        for name, dashes in (("n-grams", "--"), ("majority", ":")):
            (row,) = found.find(name)
            axes.axhline(
                row.accuracy.value, color=GREY, linestyle=dashes, linewidth=0.9, label=name
            )
        axes.set(title=title, xlabel="Segments (k)", xticks=KS)
    panels[0].set_ylabel("Accuracy on held-out words")
    panels[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    plots.legend(figure, panels[0])
    return figure


def tell(run: RunResults) -> Iterator[Section]:
    found, question = run[Probing], "Are the most attended segments enough?"
    if not found.probing:
        if run.settings.probe:
            cause = f"the dev and test words have under {run.settings.min_sites} sites"
            if not (run.studied and run[Attention].top_segments):
                cause = "this learner has no attention" if run.studied else "that needs a rule"
            yield Section(question, [f"Not tested, for {cause}."])
        return
    k = min(run.settings.top_k, max(KS))
    attended, random, blank = (found.find(*which, "rnn")[KS.index(k)] for which in _CURVES)
    (whole,), (grams,), (majority,) = (
        found.find("all", "trained", "rnn"),
        found.find("n-grams"),
        found.find("majority"),
    )
    lead = "Unclear" if attended.verdict == "inconclusive" else "Yes"
    if is_reliable(attended.verdict) and attended.against_all.value < 0:
        lead = "No" if attended.verdict == "decides" else "Nearly"
    answer = (
        f"{lead}. From the {wording.counted(k, 'most attended segment')}, a classifier tells "
        f"whether the dictionary applies the rule at {percent(attended.accuracy.value)} of "
        f"{attended.sites:,} held-out sites. All segments give {percent(whole.accuracy.value)}, "
        f"and an untrained network's most attended {percent(blank.accuracy.value)}."
    )
    caption = (
        "A classifier reads the encoder states of k segments, the target left out. Half of the "
        "sites follow a control. An encoder with self-attention or recurrence mixes each segment "
        "with its neighbours; cross-only does not."
    )
    detail = (
        "The answer is the small RNN's. Against all segments, it differs by "
        f"{point_interval(attended.against_all, MIN_LOSS)} points. As many random segments give "
        f"{percent(random.accuracy.value)}, segment n-grams {percent(grams.accuracy.value)}, and "
        f"the commoner answer {percent(majority.accuracy.value)}."
    )
    yield Section(question, [answer], [Picture("probing", caption, lambda: _draw(found))], [detail])
