"""Does hiding the trigger weaken the rule?"""

from collections.abc import Iterator

from g2p.analysis.measures.knockouts import Knockouts
from g2p.analysis.results import RunResults
from g2p.figures.style import KIND_NAMES
from g2p.report import wording
from g2p.report.numbers import interval, percent, point_interval, signed
from g2p.report.section import Section, Table


def tell(run: RunResults) -> Iterator[Section]:
    rows = run[Knockouts].knockouts
    if not rows:
        return
    # The last row of each half hides its segment from every kind of attention that the model has.
    trigger, other = ([r for r in rows if r.hidden == name][-1] for name in ("trigger", "other"))
    lead = wording.lead(trigger.verdict, trigger.rate_difference.value > 0, "No, it strengthens it")
    fed = ", though the decoder still sees what it has just written" * run[Knockouts].is_fed_trigger
    answer = (
        f"{lead}. Hiding it from every head takes the rate from {percent(trigger.intact_rate)} to "
        f"{percent(trigger.rate)}{fed}."
    )
    words = wording.counted(trigger.frames, "nonce word" if run.studied else "word")
    table = Table(
        f"Forced choices in the {words} with the trigger.",
        ["hidden from", "segment", "rate", "change (points)", "verdict", "change in log-odds"],
        [
            [
                KIND_NAMES.get(row.kind, "All attention"),
                "the trigger" if row.hidden == "trigger" else "another",
                percent(row.rate),
                point_interval(row.rate_difference, run.settings.min_rate),
                wording.verdict(row.verdict),
                interval(row.log_odds_difference, signed),
            ]
            for row in rows
        ],
    )
    yield Section(
        "Does hiding the trigger weaken the rule?",
        [answer],
        [f"Hiding another segment gives {percent(other.rate)}.", table],
    )
