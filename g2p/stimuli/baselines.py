"""The four baselines: what a word with the trigger is compared with."""

from collections.abc import Callable, Sequence

from g2p.corpus.sites import unmet_condition
from g2p.errors import NunchiError
from g2p.phonology.segments import Syllable
from g2p.stimuli.frames import Frame, Frames, numbered
from g2p.stimuli.stimulus import Contrast, Stimulus
from g2p.stimuli.variations import with_target

MIN_FRAMES = 8
_GRID_TRIES = 300


def _is_shaped(syllable: Syllable, *lengths: int) -> bool:
    return tuple(map(len, syllable)) == lengths


def _is_simple(syllable: Syllable) -> bool:
    return len(syllable[1]) == 1


def _vowel(frames: Frames, stimulus: Stimulus) -> Frame | None:
    """A vowel where the target was, and one that is no target: /akta/ against /akea/."""
    host = frames.syllable(0, 2, _is_simple)
    if host is None or host[1][0] in frames.rule.outcomes:
        return None
    word = frames.replaced(stimulus, stimulus.site.target, host[1][0], -frames.rule.step)
    control = frames.stimulus(*word, ordinary=False)
    return Frame(stimulus, control) if control else None


def _nontarget(frames: Frames, stimulus: Stimulus) -> Frame | None:
    """The same trigger, and a segment outside the target class."""
    control = with_target(frames, stimulus, frames.random.choice(list(frames.rule.nontargets)))
    return Frame(stimulus, control) if control else None


_MAKERS = {"matched": Frames.match, "vowel": _vowel, "nontarget": _nontarget}


def _same_shape(frames: Frames, stimulus: Stimulus, used: set[str]) -> Stimulus | None:
    for _ in range(_GRID_TRIES):
        syllables = tuple(
            frames.syllable(n, len(stimulus.syllables), _is_shaped, *map(len, like)) or like
            for n, like in enumerate(stimulus.syllables)
        )
        control = frames.stimulus(syllables, stimulus.site)
        if not control or frames.rule.sites(control.syllables, frames.features, nontargets=True):
            continue
        # No other rule may apply at the site either.
        if control.word not in used and frames.is_quiet(control):
            used.add(control.word)
            return control
    return None


def grid(frames: Frames, words: Sequence[Stimulus], controls: Sequence[Stimulus] = ()) -> Contrast:
    """Grid 1 is these words. Grid 2 has another of each one's shape, without the environment.

    Where the shape is itself the environment, as a cluster is, Grid 2 has those of the `controls`.
    """
    frames.restart("grid")
    models = words if any(_same_shape(frames, word, set()) for word in words[:5]) else controls
    frames.restart("grid")
    used: set[str] = set()
    others = [control for word in models if (control := _same_shape(frames, word, used))]
    return Contrast("grid", list(words), others, paired=False)


def _obstacle(frames: Frames, make: Callable[[Frames, Stimulus], object]) -> str:
    """Which of the rule's conditions nothing met, or else what was wrong with the words tried."""
    rule, length = frames.rule, frames.settings.syllables
    if length and not frames.shaper.of(length):
        return f"its site spans two syllables, so --syllables {length} has none"
    unmet = unmet_condition(frames.inventory.sample, frames.language, rule)
    if unmet or not frames.controls:
        return unmet or f"the training words have none of the controls [{', '.join(rule.controls)}]"
    if not frames.shapes:
        lengths = " or ".join(map(str, frames.lengths))
        return f"no common syllables make a site in a word of length {lengths}. Try --syllables"
    frames.rejected.clear()
    words, which = frames.sample(MIN_FRAMES, lambda word: word), "words that were turned down"
    if len(words) == MIN_FRAMES:
        frames.rejected.clear()
        if any(make(frames, word) for word in words):
            return "too few different words can be made"
        which = f"controls that were tried for words such as {words[0].word}"
    tried = frames.rejected.total() or 1
    flaws = [f"{n / tried:.0%} had {flaw}" for flaw, n in frames.rejected.most_common(2) if n]
    return f"of the {which}, {', and '.join(flaws) or 'none could be made'}"


def require_enough(frames: Frames, found: int, baseline: str) -> None:
    if found < MIN_FRAMES:
        count = f"only {found}" if found else "no"
        which = "" if baseline == "matched" else f" for the baseline '{baseline}'"
        make = _MAKERS.get(baseline, lambda frames, word: _same_shape(frames, word, set()))
        raise NunchiError(
            f"The rule {frames.rule.name} has {count} nonce frames{which}: "
            f"{_obstacle(frames, make)}."
        )


def paired(frames: Frames, baseline: str, count: int) -> Contrast:
    """`matched`, `vowel` or `nontarget`: each control differs from its partner in one slot."""
    if baseline == "nontarget" and not frames.rule.nontargets:
        raise NunchiError(
            f"The baseline 'nontarget' needs 'nontargets' in the rule file of {frames.rule.name}."
        )
    make = _MAKERS[baseline]
    used: set[str] = set()

    def unshared(stimulus: Stimulus) -> Frame | None:
        frame = make(frames, stimulus)
        if frame is None or frame.control.word in used:
            return None
        used.add(frame.control.word)
        return frame

    frames.restart(baseline)
    found = frames.sample(count, unshared) if frames.controls else []
    require_enough(frames, len(found), baseline)
    return Contrast(baseline, *numbered(found), paired=True)
