"""Did the model extend the rule to what was withheld from its training?"""

from collections.abc import Iterator
from math import isnan

from g2p.analysis.measures.withheld import Environment, Withheld
from g2p.analysis.results import RunResults
from g2p.report import wording
from g2p.report.numbers import percent, point_interval
from g2p.report.section import Block, Section

_LEADS = {
    "generalised": "Yes",
    "in part": "Only in part",
    "not generalised": "No",
    "inconclusive": "Unclear",
}


def _answer(row: Environment) -> str:
    if row.verdict is None:
        return "Not tested: no nonce word has it at a site of this rule."
    floor = f"{percent(row.control_rate)} of their controls"
    if row.floor == "nontargets":
        floor = f"{percent(row.nontarget_rate)} of words with a non-target"
    others = f"{percent(row.trigger_rate_elsewhere)} of the other words with the trigger and "
    return (
        f"{_LEADS[row.verdict]}. The model applies the rule in {percent(row.trigger_rate)} of the "
        f"{wording.counted(row.frames, 'nonce word')} with it, against "
        f"{others * (not isnan(row.trigger_rate_elsewhere))}{floor}."
    )


def tell(run: RunResults) -> Iterator[Section]:
    least = run.settings.min_rate
    for row in run[Withheld].withheld:
        shown: list[Block] = []
        if row.real_sites:
            shown.append(
                f"In the real words that were withheld, the model applies it at "
                f"{percent(row.real_model_rate)} of {wording.counted(row.real_sites, 'site')}, and "
                f"the dictionary at {percent(row.real_dictionary_rate)}."
            )
        if row.verdict:
            floor = "the non-targets'" if row.floor == "nontargets" else "the controls'"
            ceiling = (
                "the dictionary's" if isnan(row.trigger_rate_elsewhere) else "the other words'"
            )
            shown.append(
                f"In points, the nonce words' rate less {floor} is "
                f"{point_interval(row.over_floor, least)}, and {ceiling} rate less theirs is "
                f"{point_interval(row.shortfall, least)}."
            )
        environment = wording.phonemes(run, row.environment.split())
        yield Section(
            f"Did it generalise to {environment}, which was withheld?", [_answer(row)], shown
        )
