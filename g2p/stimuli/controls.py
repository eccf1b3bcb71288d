"""Controls for a researcher's words, where their file has none."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from g2p.errors import NunchiError
from g2p.phonology.rules import Site
from g2p.phonology.segments import BOUNDARY, flatten, sounds
from g2p.stimuli.frames import Frames
from g2p.stimuli.slots import locate, site_span, with_part
from g2p.stimuli.stimulus import Stimulus, Syllables

Word = tuple[Syllables, Site]


def _minimal(frames: Frames, stimulus: Stimulus) -> Iterator[Word]:
    """The control stands in for the trigger's whole part: of a cluster, nothing may be left."""
    for segment in frames.controls:
        syllables, site = frames.with_control(stimulus, segment)
        if frames.shaper.nearest and not frames.is_reshaped:
            number, part, place = locate(syllables, site.trigger)
            dropped = len(syllables[number][part]) - 1 if frames.rule.step < 0 else place
            syllables = with_part(syllables, number, part, (segment,))
            site = Site(site.trigger - dropped, site.target - dropped, site.syllable)
        yield syllables, site


def _with_another_vowel(frames: Frames, words: Sequence[Word]) -> Iterator[Word]:
    """In a syllable of the site, or in the last, which may be an ending to avoid."""
    vowels = frames.inventory.segments(1)
    for syllables, site in words:
        taken = {
            locate(syllables, sound)[:2]
            for sound in site[:2]
            if 0 <= sound < len(flatten(syllables))
        }
        for number in sorted({*site_span(syllables, site), len(syllables) - 1}):
            nucleus = syllables[number][1]
            if nucleus and (number, 1) not in taken:
                for vowel in vowels:
                    yield with_part(syllables, number, 1, (*nucleus[:-1], vowel)), site


def _spell_like(frames: Frames, partner: Stimulus, syllables: Syllables, site: Site) -> str | None:
    """With the boundary and stratum marks of the word that it is a control for."""
    language = frames.language
    ur, lost = language.underlying(partner.word), partner.site.target - site.target
    places = [len(sounds(ur[:n])) for n, symbol in enumerate(ur) if symbol == BOUNDARY]
    word = language.spell(syllables, [n - lost * (n > site.trigger) for n in places])
    return word and language.mark_like(word, partner.word)


def _stimulus(frames: Frames, word: str, site: Site) -> Stimulus:
    syllables = tuple(frames.language.syllables(word))
    return Stimulus(word, syllables, site._replace(syllable=locate(syllables, site.target)[0]))


def _control(frames: Frames, stimulus: Stimulus, used: set[str]) -> Stimulus:
    """The nearest nonce word without the trigger in which nothing else causes the change."""
    exclusions = frames.exclusions

    def is_clean(word: str, syllables: Syllables, site: Site) -> bool:
        bare = frames.language.bare(word)
        return not (
            word in used
            or exclusions.is_real(bare)
            or exclusions.is_confounded(bare, syllables, site)
            or any(
                other.target == site.target
                for other in frames.rule.sites(syllables, frames.features)
            )
        )

    def flaws(control: Stimulus) -> tuple[bool, ...]:
        word = control.syllables, control.site
        is_odd = not frames.inventory.is_well_formed(control.syllables)
        return is_odd, not frames.is_ordinary(*word), exclusions.holds_real_word(*word)

    frames.restart(stimulus.word)
    minimal = list(_minimal(frames, stimulus))
    for options in (minimal, _with_another_vowel(frames, minimal)):
        found = [
            _stimulus(frames, word, option[1])
            for option in options
            if (word := _spell_like(frames, stimulus, *option))
            and is_clean(word, *option)
            and frames.is_readable(word)
        ]
        if found:
            return min(frames.random.sample(found, len(found)), key=flaws)
    raise NunchiError(f"No control can be made for {stimulus.word}. Add control words to the file.")


def make_controls(frames: Frames, words: Sequence[Stimulus]) -> list[Stimulus]:
    """A partner for each word. No two words share one."""
    made: dict[tuple[str, Site], Stimulus] = {}
    used: set[str] = set()
    for stimulus in words:
        if (key := (stimulus.word, stimulus.site)) not in made:
            made[key] = _control(frames, stimulus, used)
            used.add(made[key].word)
    return [replace(made[s.word, s.site], pair=s.pair, line=s.line) for s in words]
