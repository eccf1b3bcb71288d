"""The four baselines: what a word with the trigger is compared with."""

from collections.abc import Sequence

from g2p.errors import NunchiError
from g2p.phonology.segments import Syllable
from g2p.stimuli.frames import Frame, Frames, numbered
from g2p.stimuli.slots import locate, substitute
from g2p.stimuli.stimulus import Contrast, Stimulus, Syllables

MIN_FRAMES = 8
_GRID_TRIES = 300


def _is_shaped(syllable: Syllable, *lengths: int) -> bool:
    return tuple(map(len, syllable)) == lengths


def _is_simple(syllable: Syllable) -> bool:
    return len(syllable[1]) == 1


def _vowel(frames: Frames, stimulus: Stimulus) -> Frame | None:
    """A vowel where the target was: /akta/ against /akea/."""
    number, part, place = locate(stimulus.syllables, stimulus.site.target)
    onset, nucleus, coda = stimulus.syllables[number]
    vowel = frames.syllable(0, 2, _is_simple)
    if vowel is None or part == 1:
        return None
    split: Syllables = ((onset[:place], vowel[1], ()), (onset[place + 1 :], nucleus, coda))
    if part == 2:
        split = ((onset, nucleus, coda[:place]), ((), vowel[1], coda[place + 1 :]))
    syllables = (*stimulus.syllables[:number], *split, *stimulus.syllables[number + 1 :])
    control = frames.stimulus(syllables, stimulus.site, ordinary=False)
    return Frame(stimulus, control) if control else None


def _nontarget(frames: Frames, stimulus: Stimulus) -> Frame | None:
    """The same trigger, and a segment outside the target class."""
    segment = frames.random.choice(list(frames.rule.nontargets))
    control = frames.trigger(substitute(stimulus.syllables, stimulus.site.target, segment))
    return Frame(stimulus, control) if control else None


def _same_shape(frames: Frames, stimulus: Stimulus, used: set[str]) -> Stimulus | None:
    for _ in range(_GRID_TRIES):
        syllables = tuple(
            frames.syllable(n, len(stimulus.syllables), _is_shaped, *map(len, like)) or like
            for n, like in enumerate(stimulus.syllables)
        )
        control = frames.stimulus(syllables, stimulus.site)
        if not control or frames.rule.sites(control.syllables, nontargets=True):
            continue
        # No other rule may apply at the site either.
        if control.word not in used and frames.is_quiet(control):
            used.add(control.word)
            return control
    return None


def grid(frames: Frames, words: Sequence[Stimulus]) -> Contrast:
    """Grid 1 is these words. Grid 2 has another of each one's shape, without the environment."""
    frames.restart("grid")
    used: set[str] = set()
    others = [control for word in words if (control := _same_shape(frames, word, used))]
    return Contrast("grid", list(words), others, paired=False)


def require_enough(frames: Frames, found: int, baseline: str) -> None:
    if found < MIN_FRAMES:
        length = f" with --syllables {frames.settings.syllables}" * bool(frames.settings.syllables)
        raise NunchiError(
            f"The corpus's syllables give only {found} nonce frames for {frames.rule.name} and the "
            f"baseline '{baseline}'{length}. Check the rule's segments and positions against "
            "'nunchi data'."
        )


def paired(frames: Frames, baseline: str, count: int) -> Contrast:
    """`matched`, `vowel` or `nontarget`: each control differs from its partner in one slot."""
    if baseline == "nontarget" and not frames.rule.nontargets:
        raise NunchiError(
            f"The baseline 'nontarget' needs 'nontargets' in the rule file of {frames.rule.name}."
        )
    if baseline == "vowel" and frames.rule.target.position == "nucleus":
        raise NunchiError("The baseline 'vowel' needs a consonant as the target. Choose another.")
    if not frames.shapes:
        raise NunchiError(
            f"The site of {frames.rule.name} spans two syllables, so --syllables 1 has no frames."
        )
    make = {"matched": Frames.match, "vowel": _vowel, "nontarget": _nontarget}[baseline]
    used: set[str] = set()

    def unshared(stimulus: Stimulus) -> Frame | None:
        frame = make(frames, stimulus)
        if frame is None or frame.control.word in used:
            return None
        used.add(frame.control.word)
        return frame

    frames.restart(baseline)
    found = frames.sample(count, unshared)
    require_enough(frames, len(found), baseline)
    return Contrast(baseline, *numbered(found), paired=True)
