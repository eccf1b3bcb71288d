"""Is the model only repeating its corpus?"""

from collections.abc import Iterator, Sequence
from math import isnan

from matplotlib.figure import Figure

from g2p.analysis.measures.corpus import Corpus, Fit
from g2p.analysis.measures.factors import Effect, Factors
from g2p.analysis.measures.materials import Materials
from g2p.analysis.results import RunResults
from g2p.analysis.verdicts import is_reliable
from g2p.figures.style import new_figure
from g2p.report import plots, wording
from g2p.report.numbers import limit, number, p_value, percent, point_interval, points
from g2p.report.section import Block, Picture, Section, Table
from g2p.report.sections.factors import row_names, titles


def _accuracy(fit: Fit) -> str:
    return (
        f"At the {wording.counted(fit.held_out_sites, 'site')} of the dev and test words, the "
        f"grammar is right in {percent(fit.accuracy)}, and the model in "
        f"{percent(fit.model_accuracy)}. Always giving the commoner answer is right in "
        f"{percent(fit.majority_accuracy)}."
    )


def _on_frames(fit: Fit) -> str:
    text = (
        f"In the {fit.frames:,} nonce words with the trigger, the grammar applies the rule in "
        f"{percent(fit.rate)}, and the model's forced choice in {percent(fit.model_rate)}."
    )
    if not isnan(fit.correlation):
        text += f" The grammar's log-odds correlate with a seed's at r = {number(fit.correlation)}"
        between = f", and one seed's with another's at r = {number(fit.seed_correlation)}"
        text += between * (not isnan(fit.seed_correlation)) + "."
    return text


def _is_alike(row: Effect) -> bool:
    """Both effects are reliable, and go the same way."""
    both = is_reliable(row.verdict) and is_reliable(row.corpus_effect_verdict)
    return both and row.rate_effect.value * row.corpus_effect.value > 0


def _answer(run: RunResults, rows: Sequence[Effect]) -> list[str]:
    grammar = "a simple grammar of the training words"
    repeats = [row for row in rows if row.corpus_verdict == "repeats"]
    neither = [row for row in repeats if row.verdict == row.corpus_effect_verdict == "negligible"]
    if neither == rows:
        return [f"No factor tested matters, in the model or in {grammar}."]
    alike = [row for row in rows if row.corpus_verdict == "inconclusive" and _is_alike(row)]
    lines: list[str] = []
    for verb, found in (
        ("repeats", [row for row in repeats if row not in neither]),
        ("goes the same way as", alike),
        ("departs from", [row for row in rows if row.corpus_verdict == "departs"]),
    ):
        if found:
            lines.append(
                f"On {titles(run, found)}, it {verb} {'that grammar' if lines else grammar}."
            )
    return lines or [f"Unclear: no effect shows whether it repeats {grammar} or departs from it."]


def _comparisons(run: RunResults, rows: Sequence[Effect]) -> Iterator[str]:
    """A sentence for each factor that matters in the model or in the grammar."""
    endings = {
        "repeats": f"The two are within {limit(run.settings.min_rate)} of each other.",
        "departs": "The difference is reliable.",
        "inconclusive": "Whether the two differ is inconclusive.",
    }
    for row in rows:
        matters = is_reliable(row.verdict) or is_reliable(row.corpus_effect_verdict)
        if row.corpus_verdict and (matters or row.corpus_verdict == "departs"):
            yield (
                f"In points, the effect of {titles(run, [row])} is "
                f"{points(row.rate_effect.value)} in the model and "
                f"{points(row.corpus_effect.value)} in the grammar. {endings[row.corpus_verdict]}"
            )


def _draw(run: RunResults, rows: Sequence[Effect]) -> Figure:
    figure = new_figure(1.1 + 0.36 * len(rows))
    effects, gaps = figure.subplots(1, 2, sharey=True)
    plots.dots(effects, [row.rate_effect for row in rows], -0.12, label="the model")
    plots.dots(effects, [row.corpus_effect for row in rows], 0.12, 2, label="the corpus's grammar")
    plots.dots(gaps, [row.model_minus_corpus for row in rows], color="black", marker="D")
    for axes, xlabel in (
        (effects, "Effect on the rate (points)"),
        (gaps, "Model minus grammar (points)"),
    ):
        plots.name_rows(axes, row_names(run, rows), xlabel)
        plots.as_points(axes, run.settings.min_rate)
    plots.legend(figure, effects)
    return figure


def _table(run: RunResults, rows: Sequence[Effect]) -> Table:
    return Table(
        "Each factor's effect on the rate, in points. The model repeats the grammar if the whole "
        f"interval of their difference lies within {limit(run.settings.min_rate)}. Otherwise it "
        "departs from it if that difference survives Holm's correction over the factors.",
        ["factor", "model", "grammar", "model minus grammar", "verdict", "corrected p"],
        [
            [
                wording.capital(titles(run, [row])),
                *(
                    point_interval(effect, run.settings.min_rate)
                    for effect in (row.rate_effect, row.corpus_effect, row.model_minus_corpus)
                ),
                wording.verdict(row.corpus_verdict),
                p_value(row.corpus_p_adjusted),
            ]
            for row in rows
        ],
    )


def tell(run: RunResults) -> Iterator[Section]:
    if not run.studied:
        return
    question = "Is the model only repeating its corpus?"
    if not (fit := run[Corpus].grammar):
        yield Section(
            question,
            [f"Too few to say: the training words have under {run.settings.min_sites} sites."],
        )
        return
    rows = [row for row in run[Factors].factors if row.corpus_verdict]
    about = (
        f"The grammar is a logistic (MaxEnt) regression on the {fit.training_sites:,} sites of the "
        f"training words, at {percent(fit.training_rate)} of which the rule applies. It weighs the "
        "syllables and segments around a site, the site's place and the word's length."
    )
    shown: list[Block] = [
        " ".join([about, *[_accuracy(fit)] * bool(fit.held_out_sites), _on_frames(fit)])
    ]
    if derived := run[Materials].about.derived_pairs:
        shown.append(
            f"The model also learned from {derived:,} words that were pronounced by rule, "
            "and the grammar did not."
        )
    if not rows:
        answer = (
            "In a forced choice, a simple grammar of the training words applies the rule in "
            f"{percent(fit.rate)} of the nonce words with the trigger, and the model in "
            f"{percent(fit.model_rate)}."
        )
        yield Section(question, [answer], shown)
        return
    shown += _comparisons(run, rows)
    caption = (
        "The model and the grammar make forced choices in the very same frames. Lines are 95% "
        "intervals. A difference within the shaded band means that the model repeats the grammar."
    )
    shown.append(Picture("corpus", caption, lambda: _draw(run, rows)))
    yield Section(question, _answer(run, rows), shown, [_table(run, rows)])
