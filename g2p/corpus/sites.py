"""A rule's sites among a corpus's words."""

from collections.abc import Iterator

from g2p.corpus.arrays import Pair, Pairs
from g2p.phonology.language import Language
from g2p.phonology.rules import PARTS, Rule, Site
from g2p.phonology.segments import EDGE, Form

_SEARCHED = 20_000  # Words, to say why there is no site.


def find_sites(
    pairs: Pairs, language: Language, rule: Rule, *, nontargets: bool = False, control: bool = False
) -> Iterator[tuple[Pair, Site]]:
    """Each site, with its word. The options are those of `Rule.sites`."""
    # Few words have a target beside a trigger at all, and only those are worth syllabifying.
    urs, features = pairs.urs.sounds(), language.features
    run = [set(rule.outcomes if nontargets else rule.change)]
    for members in (
        *rule.between[:: rule.step],
        rule.controls if control else rule.trigger.segments,
    ):
        if not (rule.trigger.tier or EDGE in members):
            run.append({symbol for symbol in urs.symbols if features.belongs(symbol, members)})
    for pair in pairs.take(urs.hold(run[:: rule.step])):
        syllables = language.syllables(pair.word)
        for site in rule.sites(syllables, features, control=control, nontargets=nontargets):
            yield pair, site


def _written(members: Form) -> str:
    return f"[{', '.join(members)}]"


def unmet_condition(pairs: Pairs, language: Language, rule: Rule) -> str | None:
    """The first of the rule's conditions that no word meets, given those before it."""
    features = language.features
    words = list(map(language.syllables, pairs.words[:: 1 + len(pairs) // _SEARCHED]))
    syllables = {syllable for word in words for syllable in word}
    for role, part, members in (
        ("target", rule.target.position, tuple(rule.change)),
        ("trigger", rule.trigger.position, rule.trigger.segments),
    ):
        parts = [
            name
            for number, name in enumerate(PARTS)
            if any(features.belongs(s, members) for each in syllables for s in each[number])
        ]
        if part != "edge" and part not in parts:
            elsewhere = f" (it stands in the {' and the '.join(parts)})" * bool(parts)
            place = f" in the {part}" * bool(parts)
            return f"no training word has the {role} {_written(members)}{place}{elsewhere}"
    for key in ("trigger", "left", "right"):
        given = {"left": rule.left * (key != "trigger"), "right": rule.right * (key == "right")}
        partial = rule.model_copy(update=given)
        if any(partial.sites(word, features) for word in words):
            continue
        if key != "trigger":
            context = " ".join(map(_written, given[key]))
            return f"no target with its trigger has the context '{key}', {context}"
        how = "nearest on the tier" if rule.trigger.tier else "just"
        if rule.between:
            how = f"beyond 'between', {' '.join(map(_written, rule.between))},"
        trigger = _written(rule.trigger.segments)
        return f"no target has the trigger {trigger} {how} to its {rule.trigger.side}"
    return None
