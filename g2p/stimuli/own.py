"""A researcher's own stimuli, read from a table."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from g2p.errors import NunchiError
from g2p.io.tables import MISSING, describe_problems
from g2p.phonology.rules import Site
from g2p.phonology.segments import Form, flatten
from g2p.runs.trained import TrainedRun
from g2p.stimuli import sheet
from g2p.stimuli.controls import make_controls
from g2p.stimuli.decisions import target_of
from g2p.stimuli.frames import Frames
from g2p.stimuli.settings import Settings
from g2p.stimuli.sheet import Notes
from g2p.stimuli.slots import locate
from g2p.stimuli.stimulus import UNMARKED, Candidates, Contrast, Stimulus, Syllables

log = logging.getLogger(__name__)
MAX_WORDS = 40_000


class _Item(NamedTuple):
    """Rows that agree in all of this are one item, as are those of several participants."""

    word: str
    syllables: Syllables
    site: Site | None
    is_trigger: bool | None
    pair: str
    candidates: Candidates | None = None


def _site_in(frames: Frames, syllables: Syllables, number: int) -> Site:
    """The slots that a target and its trigger would have in this syllable."""
    sounds, syllable, part = flatten(syllables), syllables[number], frames.shaper.part
    target = len(flatten(syllables[:number])) + sum(map(len, syllable[:part]))
    if part == 2:
        target += len(syllable[2]) - 1
    target = min(target, len(sounds) - 1)
    trigger = frames.rule.trigger_place(sounds, target, frames.features)
    return Site(min(max(trigger, -1), len(sounds)), target, number)


def _by_rule(frames: Frames, item: _Item, named: str) -> _Item:
    """With the rule's site. `named` is the cell that gives the target's syllable."""
    word, syllables = item.word, item.syllables
    sites = frames.rule.sites(syllables, frames.features)
    site = sites[0] if len(sites) == 1 else None
    if named:
        mistake = f"the site '{named}' is not a syllable of {word}"
        number = sheet.read_place(named, len(syllables), mistake)
        sites = [site for site in sites if site.syllable == number]
        site = sites[0] if sites else _site_in(frames, syllables, number)
    elif len(sites) > 1:
        raise NunchiError(
            f"{word} has {len(sites)} sites; give the target's syllable in a 'site' column"
        )
    if item.is_trigger and not sites:
        raise NunchiError(
            f"{word} is in the trigger condition, but has no site of {frames.rule.name} there"
        )
    if not site and frames.is_reshaped:  # Then a control's target is not in its partner's slot.
        alike = frames.rule.sites(syllables, frames.features, control=True)
        site = alike[0] if len(alike) == 1 else None
    return item._replace(site=site, is_trigger=bool(sites) and item.is_trigger is not False)


@dataclass
class Reader:
    """`check` raises for a word or an SR that a model under study does not know."""

    model: TrainedRun
    settings: Settings
    check: Callable[..., None]
    frames: Frames | None  # None if there is no rule.

    def _with_candidates(self, item: _Item, cells: dict[str, str]) -> _Item:
        forms = []
        for name in Candidates._fields:
            if not cells[name]:
                raise NunchiError(f"{item.word} has no '{name}' form")
            forms.append(self.model.read_output(cells[name], self.settings.input_notation))
            self.check(item.word, forms[-1])
        if forms[0] == forms[1]:
            raise NunchiError(f"both candidates of {item.word} are [{' '.join(forms[0])}]")
        sounds, candidates, trigger = flatten(item.syllables), Candidates(*forms), UNMARKED
        target = target_of(sounds, candidates, self.model.corpus.language.features)
        if named := cells.get("trigger"):
            mistake = f"the trigger '{named}' is not a place in /{' '.join(sounds)}/"
            trigger = sheet.read_place(named, len(sounds), mistake)
        elif self.frames:
            sites = self.frames.rule.sites(item.syllables, self.frames.features)
            sites.sort(key=lambda site: abs(site.target - target))
            trigger = sites[0].trigger if sites else UNMARKED
            if item.is_trigger is None and "trigger" not in cells:
                item = item._replace(is_trigger=bool(sites))
        site = Site(trigger, target, locate(item.syllables, target)[0])
        return item._replace(site=site, candidates=candidates)

    def _item(self, cells: dict[str, str]) -> _Item:
        word = self.model.read_word(cells["word"], self.settings.input_notation)
        self.check(word)
        syllables = tuple(self.model.corpus.language.syllables(word))
        condition = sheet.read_condition(cells.get("condition", ""))
        item = _Item(word, syllables, None, condition, cells.get("pair", ""))
        if self.frames and "changed" not in cells:
            return _by_rule(self.frames, item, cells.get("site", ""))
        return self._with_candidates(item, cells)

    def _rate(self, cell: str, item: _Item, in_percent: bool) -> float | None:
        """A response may be a pronunciation. One that is neither candidate gives None."""
        if (rate := sheet.read_rate(cell, in_percent)) is not None:
            return rate
        if not item.candidates:
            raise NunchiError(
                f"the response '{cell[:40]}' is not a rate, 0 or 1, or yes or no. For "
                "pronunciations, the file needs the columns 'changed' and 'unchanged'"
            )
        said = self.model.read_output(cell, self.settings.input_notation)
        return float(said == item.candidates.changed) if said in item.candidates else None

    def _read(self, path: str | Path) -> tuple[dict[_Item, int], Notes]:
        """Each item with its first line."""
        table = sheet.open_sheet(path, self.model.word_headers, self.settings.columns)
        if not (self.frames or "changed" in table.where):
            raise NunchiError(
                f"With no --rule, {path} needs each word's two candidate pronunciations, under "
                "'changed' and 'unchanged'. For other headers, give --columns changed=NAME "
                "unchanged=NAME."
            )
        title = table.title(table.where["human"]).casefold() if "human" in table.where else ""
        in_percent, problems = "%" in title or "percent" in title, []
        items, known, lines, rates = dict[_Item, int](), dict[Form, _Item](), [], {}
        for line, given, _ in table:
            cells = {k: "" if c in MISSING and k != "word" else c for k, c in given.items()}
            key = tuple(
                cell for name, cell in cells.items() if name not in ("human", "participant")
            )
            try:
                item = known[key] = known.get(key) or self._item(cells)
                if (response := cells.get("human", "")).casefold() not in ("", "na", "nan"):
                    rates[line] = self._rate(response, item, in_percent)
                lines.append(items.setdefault(item, line))
            except NunchiError as error:
                problems.append((line, str(error)))
        if problems:
            mend = f"Mend these rows.\n{table.describe()}"
            raise NunchiError(describe_problems(path, problems, mend))
        if not 0 < len(items) <= MAX_WORDS:
            raise NunchiError(f"{path} has {len(items):,} words. Give from 1 to {MAX_WORDS:,}.")
        notes = sheet.gather_notes(table, lines, {n: r for n, r in rates.items() if r is not None})
        notes.third_forms = len(rates) - len(notes.responses)
        if notes.third_forms > len(notes.responses):
            raise NunchiError(f"{path}: most responses are neither of their word's candidates.")
        described = table.describe({"human": "in percent" * in_percent})
        log.info("%s", described.replace("  not used: column", "  carried along: column"))
        if len(items) < len(lines):
            log.info(
                "  %d rows are of %d words, each of which counts once.", len(lines), len(items)
            )
        return items, notes

    def read(self, path: str | Path) -> tuple[Contrast, Notes]:
        lines, notes = self._read(path)
        items = list(lines)
        if self.frames and not items[0].candidates:
            items = _placed(path, self.frames, items)
        else:
            items = _with_partners_marks(items)
        sides: dict[bool, list[Stimulus]] = defaultdict(list)
        for item, line in zip(items, lines.values(), strict=True):
            assert item.site
            stimulus = Stimulus(
                item.word, item.syllables, item.site, item.pair, item.candidates, line
            )
            sides[bool(item.is_trigger)].append(stimulus)
            if len(sides[True]) + len(sides[False]) <= 3:
                log.info("  %s", _described(stimulus, bool(item.is_trigger)))
        return _contrast(path, self.frames, sides[True], sides[False]), notes


def _described(stimulus: Stimulus, is_trigger: bool) -> str:
    parts = [" ".join(stimulus.sounds)]
    if stimulus.candidates:
        parts.append(" or ".join(f"[{' '.join(sr)}]" for sr in stimulus.candidates))
    if not is_trigger:
        parts.append("a control")
    elif 0 <= stimulus.site.trigger < len(stimulus.sounds):
        parts.append(f"with the trigger /{stimulus.sounds[stimulus.site.trigger]}/")
    return f"{stimulus.word}: {', '.join(parts)}"


def _with_partners_marks(items: list[_Item]) -> list[_Item]:
    """A word with no mark is its marked partner's control, and has the trigger's slot there."""
    marked = {
        item.pair: item.site
        for item in items
        if item.pair
        and item.is_trigger is not False
        and item.site
        and item.site.trigger != UNMARKED
    }
    found = []
    for item in items:
        if (
            item.site
            and item.site.trigger == UNMARKED
            and not item.is_trigger
            and item.pair in marked
        ):
            partner, length = marked[item.pair], len(flatten(item.syllables))
            place = min(max(item.site.target + partner.trigger - partner.target, -1), length)
            item = item._replace(site=item.site._replace(trigger=place), is_trigger=False)
        found.append(item._replace(is_trigger=item.is_trigger is not False))
    return found


def _place(frames: Frames, item: _Item, triggers: list[_Item]) -> Site:
    """A filler takes its partner's site, else the commonest among words of its length."""
    partners = [other for other in triggers if item.pair and other.pair == item.pair]
    alike = [other for other in triggers if len(other.syllables) == len(item.syllables)]
    numbers = Counter(other.site.syllable for other in partners or alike or triggers if other.site)
    number = min(numbers.most_common(1)[0][0], len(item.syllables) - 1)
    if frames.shaper.at_edge and frames.rule.step > 0 and partners and (site := partners[0].site):
        stem = flatten(partners[0].syllables)
        if flatten(item.syllables)[: len(stem)] == stem:  # "bade" begins as "bad" does.
            return site
    return _site_in(frames, item.syllables, number)


def _placed(path: str | Path, frames: Frames, items: list[_Item]) -> list[_Item]:
    if not (triggers := [item for item in items if item.is_trigger]):
        raise NunchiError(
            f"No word in {path} has a site of {frames.rule.name}. Check the rule and the file."
        )
    return [item._replace(site=item.site or _place(frames, item, triggers)) for item in items]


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


def _contrast(
    path: str | Path, frames: Frames | None, trigger: list[Stimulus], control: list[Stimulus]
) -> Contrast:
    if not trigger:
        cause = f"has a site of {frames.rule.name}, or " if frames else ""
        raise NunchiError(f"No word in {path} {cause}has the condition 'trigger'.")
    if not control and (not frames or trigger[0].candidates):
        labels = Counter(s.pair for s in trigger if s.pair)
        if set(labels.values()) == {2}:
            raise NunchiError(
                f"{path} has pairs, but does not say which word of each is the control. Add a "
                "column 'condition', with 'trigger' and 'control'."
            )
        return Contrast("own", trigger, [], paired=False)
    if frames and not control:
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
