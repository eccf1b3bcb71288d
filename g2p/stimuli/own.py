"""A researcher's own stimuli, read from a table."""

import logging
import re
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from g2p.errors import NunchiError
from g2p.io.tables import MISSING, WORD, Table, describe_problems, read_table
from g2p.phonology.korean import notations
from g2p.phonology.rules import Site
from g2p.phonology.segments import flatten
from g2p.stimuli.controls import make_controls
from g2p.stimuli.frames import Frames
from g2p.stimuli.stimulus import Contrast, Stimulus, Syllables

log = logging.getLogger(__name__)
COLUMNS = {
    "word": WORD,
    "condition": ("condition", "cond", "grid", "조건"),
    "site": ("site",),
    "pair": ("pair", "pair_id"),
    "human": (
        "human",
        "human_rate",
        "human_response_rate",
        "human_response",
        "response_rate",
        "rate",
        "human_percent",
    ),
}
_TRIGGER = ("trigger", "test", "target", "experimental", "critical", "grid1", "1")
_CONTROL = ("control", "filler", "baseline", "grid2", "2", "0")
MAX_WORDS = 40_000


class _Item(NamedTuple):
    word: str
    syllables: Syllables
    site: Site | None
    is_trigger: bool
    pair: str
    human: float | None


def _rate(cell: str, in_percent: bool) -> float | None:
    if cell.casefold() in ("", "na", "nan"):
        return None
    found = re.fullmatch(r"(\d*[.,]?\d+(?:[eE]-?\d+)?)\s*(%?)", cell)
    rate = (
        float(found[1].replace(",", ".")) / (100 if found[2] or in_percent else 1) if found else -1
    )
    if not 0 <= rate <= 1:
        raise NunchiError(
            f"the human rate '{cell}' is neither from 0 to 1 nor a percentage such as 45%"
        )
    return rate


def _site_in(frames: Frames, syllables: Syllables, number: int) -> Site:
    """The slots that a target and its trigger would have in this syllable."""
    rule, length = frames.rule, len(flatten(syllables))
    syllable = syllables[number]
    target = len(flatten(syllables[:number])) + sum(map(len, syllable[: frames.part]))
    if frames.part == 2:
        target += len(syllable[2]) - 1
    return Site(min(max(target + rule.step, -1), length), target, number)


def _item(frames: Frames, cells: dict[str, str], in_percent: bool) -> _Item:
    cells = {
        name: "" if cell in MISSING and name != "word" else cell for name, cell in cells.items()
    }
    word = notations.read(cells["word"], frames.settings.input_notation)
    frames.check(word)
    syllables = tuple(frames.language.syllables(word))
    sites = frames.rule.sites(syllables)
    site = sites[0] if len(sites) == 1 else None
    if named := cells.get("site", ""):
        number = (
            int(named.partition(".")[0]) - 1 if re.fullmatch(r"[0-9]{1,4}(\.0*)?", named) else -1
        )
        if not 0 <= number < len(syllables):
            raise NunchiError(
                f"the site '{named}' is not a syllable of {word}, from 1 to {len(syllables)}"
            )
        sites = [site for site in sites if site.syllable == number]
        site = sites[0] if sites else _site_in(frames, syllables, number)
    elif len(sites) > 1:
        raise NunchiError(
            f"{word} has {len(sites)} sites; give the target's syllable in a 'site' column"
        )
    condition = re.sub(r"[\s_-]", "", cells.get("condition", "").casefold())
    if condition and condition not in _TRIGGER + _CONTROL:
        raise NunchiError(
            f"the condition '{cells['condition']}' is neither 'trigger' nor 'control'"
        )
    is_trigger = condition in _TRIGGER if condition else bool(sites)
    if is_trigger and not sites:
        raise NunchiError(
            f"{word} is in the trigger condition, but has no site of {frames.rule.name} there"
        )
    return _Item(
        word,
        syllables,
        site,
        is_trigger,
        cells.get("pair", ""),
        _rate(cells.get("human", ""), in_percent),
    )


def _place(frames: Frames, item: _Item, triggers: list[_Item]) -> Site:
    """A filler takes its partner's site, else the commonest among words of its length."""
    partners = [other for other in triggers if item.pair and other.pair == item.pair]
    alike = [other for other in triggers if len(other.syllables) == len(item.syllables)]
    numbers = Counter(other.site.syllable for other in partners or alike or triggers if other.site)
    number = min(numbers.most_common(1)[0][0], len(item.syllables) - 1)
    if frames.at_edge and frames.rule.step > 0 and partners and (site := partners[0].site):
        stem = flatten(partners[0].syllables)
        if flatten(item.syllables)[: len(stem)] == stem:  # "bade" begins as "bad" does.
            return site
    return _site_in(frames, item.syllables, number)


def _guess(table: Table) -> dict[str, int]:
    first, *others = table.filled()
    if others:
        raise table.ambiguous("it has several columns and no header", ["word", "condition"])
    return {"word": first}


def _merged(items: list[_Item]) -> list[_Item]:
    """One for each item, though a file may have a row for each participant."""
    groups: dict[_Item, list[float | None]] = {}
    for item in items:
        groups.setdefault(item._replace(human=None), []).append(item.human)
    rated = {item: [rate for rate in rates if rate is not None] for item, rates in groups.items()}
    return [item._replace(human=fmean(rates) if rates else None) for item, rates in rated.items()]


def _read_items(path: str | Path, frames: Frames) -> list[_Item]:
    table = read_table(path, COLUMNS, 1, frames.settings.columns, _guess)
    title = table.title(table.where["human"]).casefold() if "human" in table.where else ""
    in_percent, rows, problems = "%" in title or "percent" in title, [], []
    for line, cells, _ in table:
        try:
            rows.append(_item(frames, cells, in_percent))
        except NunchiError as error:
            problems.append((line, str(error)))
    if problems:
        raise NunchiError(
            describe_problems(path, problems, f"Mend these rows.\n{table.describe()}")
        )
    if len(items := _merged(rows)) > MAX_WORDS:
        raise NunchiError(f"{path} has over {MAX_WORDS:,} words. Split it.")
    log.info("%s", table.describe({"human": "in percent" * in_percent}))
    if len(items) < len(rows):
        log.info("  %d rows are of %d words, each of which counts once.", len(rows), len(items))
    for item in items[:3]:
        condition = "with the trigger" if item.is_trigger else "a control"
        log.info("  %s: %s, %s", item.word, " ".join(flatten(item.syllables)), condition)
    return items


def _require_partners(path: str | Path, trigger: list[Stimulus], control: list[Stimulus]) -> None:
    """One missing label would turn every test into an unpaired one."""
    shared = {s.pair for s in trigger} & {s.pair for s in control}
    if alone := [s for s in trigger + control if s.pair and s.pair not in shared]:
        named = ", ".join(f"{s.word} (pair {s.pair})" for s in alone[:5])
        unlabelled = ", ".join(s.word for s in (trigger + control) if not s.pair)[:60]
        raise NunchiError(
            f"{path}: no partner in the other condition for {named}. "
            + f"There is no pair label for {unlabelled}. " * bool(unlabelled)
            + "Give each pair a word with the trigger and a control, or take the label off."
        )


def read_stimuli(path: str | Path, frames: Frames) -> Contrast:
    items = _read_items(path, frames)
    triggers = [item for item in items if item.is_trigger]
    if not triggers:
        raise NunchiError(
            f"No word in {path} has a site of {frames.rule.name}. Check the rule and the file."
        )
    sides: dict[bool, list[Stimulus]] = defaultdict(list)
    for item in items:
        site = item.site or _place(frames, item, triggers)
        sides[item.is_trigger].append(
            Stimulus(item.word, item.syllables, site, item.pair, item.human)
        )
    trigger, control = sides[True], sides[False]
    if not control:
        trigger = [replace(s, pair=str(number)) for number, s in enumerate(trigger, 1)]
        return Contrast(
            "own", trigger, make_controls(frames, trigger), paired=True, made_controls=True
        )
    _require_partners(path, trigger, control)
    partners = {s.pair: s for s in control if s.pair}
    paired = len(trigger) == len(control) == len(partners) and set(partners) == {
        s.pair for s in trigger
    }
    return Contrast(
        "own", trigger, [partners[s.pair] for s in trigger] if paired else control, paired
    )
