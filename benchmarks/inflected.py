"""Errors on the inflected forms of NIKL's 한국어기초사전, by the kind of junction that is wrong.

The file has the columns word, pronunciation, lemma and pos. Vowel length is ignored.
"""

import argparse
import csv
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import g2p
from g2p.corpus.derived import regular
from g2p.phonology.korean.hangul import LETTERS, decompose, is_hangul, spelling

_VERBS = ("동사", "형용사", "보조 동사", "보조 형용사")


class Entry(NamedTuple):
    word: str
    accepted: set[str]
    lemma: str
    is_verb: bool

    @property
    def stem(self) -> int:
        """In syllables."""
        return len(self.lemma) - self.is_verb


def read(path: Path) -> list[Entry]:
    """One for each spelling. A homograph's pronunciations all count as right."""
    found: dict[str, Entry] = {}
    for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t"):
        forms = set(filter(is_hangul, row["pronunciation"].replace("ː", "").split("/")))
        if forms and is_hangul(row["word"]):
            entry = Entry(row["word"], set(), row["lemma"], row["pos"] in _VERBS)
            found.setdefault(row["word"], entry).accepted.update(forms)
    return list(found.values())


def is_cluster_form(entry: Entry) -> bool:
    """A verb stem in ㄺ before ㄱ, or in ㄻ before a lax obstruent."""
    if not (entry.is_verb and entry.word.startswith(entry.lemma[:-1]) and entry.word[entry.stem :]):
        return False
    coda, onset = decompose(entry.word[entry.stem - 1])[2], decompose(entry.word[entry.stem])[0]
    lax = [("k",), ("t",), ("s",), ("tɕ",)]
    return (coda, onset) == (("l", "k"), ("k",)) or (coda == ("l", "m") and onset in lax)


def kind_of(
    entry: Entry, said: str, stem_said: str, lemmas: dict[str, str], trained: set[str]
) -> str:
    """`stem_said` is the model's pronunciation of the lemma, and `lemmas` has the lexicon's."""
    gold = min(entry.accepted, key=lambda form: (sum(map(str.__ne__, form, said)), form))
    if len(gold) != len(entry.word) or len(said) != len(gold):
        return "dictionary: another number of syllables"
    number = next(n for n in range(len(gold)) if gold[n] != said[n])
    is_onset = decompose(gold[number])[0] != decompose(said[number])[0]
    if not is_onset and decompose(gold[number])[1] != decompose(said[number])[1]:
        is_regular = decompose(regular(entry.word)[number])[1] == decompose(said[number])[1]
        consonants = [[decompose(syllable)[::2] for syllable in form] for form in (gold, said)]
        if is_regular and consonants[0] == consonants[1]:
            return "dictionary: a variant vowel alone, or a slip in one"
        return "a vowel, or a variant vowel and something else"
    right = number + (not is_onset)  # The syllable after the junction.
    if right < entry.stem and entry.lemma[: right + 1] == entry.word[: right + 1]:
        if entry.lemma not in lemmas or entry.lemma not in trained:
            return "inside a stem that is no training word"
        if lemmas[entry.lemma][: number + 1] == said[: number + 1]:
            return "dictionary: inside the stem, where the lexicon has what the model says"
        if stem_said[: number + 1] == said[: number + 1]:
            return "inside a training stem, which the model also gets wrong alone"
        return "inside a training stem, which the model gets right alone"
    if right == len(gold):
        return "the last coda"
    coda, onset = decompose(entry.word[right - 1])[2], decompose(entry.word[right])[0]
    letters = (LETTERS[part] if part else "∅" for part in (coda, onset))
    return f"after a {'verb' if entry.is_verb else 'noun'}: {' + '.join(letters)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--run", default="bundled:default")
    parser.add_argument("--examples", type=int, default=2)
    args = parser.parse_args()
    model, entries = g2p.load(args.run), read(args.file)
    corpus, words = model.corpus, [e.word for e in entries]
    words += [e.lemma for e in entries if is_hangul(e.lemma)]
    results = zip(words, model.attempt(words, notation="hangul"), strict=True)
    said = {word: "" if isinstance(found, Exception) else found[0].sr for word, found in results}
    trained = set(map(spelling, corpus.examples.words))
    lemmas = {spelling(p.word): corpus.language.spell_surface(p.sr) for p in corpus.train}
    wrong = [e for e in entries if said[e.word] not in e.accepted]
    for title, belongs in {
        "all forms": lambda e: True,
        "those that are not training pairs": lambda e: e.word not in trained,
        "verb stems in ㄺ + ㄱ, and in ㄻ + a lax obstruent": is_cluster_form,
        "  those that are not training pairs": lambda e: (
            is_cluster_form(e) and e.word not in trained
        ),
    }.items():
        errors, count = sum(map(belongs, wrong)), sum(map(belongs, entries))
        print(f"{title}: {errors:,} of {count:,} wrong, {errors / max(count, 1):.2%}")
    kinds = defaultdict(list)
    for e in wrong:
        kinds[kind_of(e, said[e.word], said.get(e.lemma, ""), lemmas, trained)].append(e)
    for kind, count in Counter({kind: len(found) for kind, found in kinds.items()}).most_common():
        shown = kinds[kind][:: max(1, count // args.examples)][: args.examples]
        examples = (
            f"{e.word} [{said[e.word]}] for [{'/'.join(sorted(e.accepted))}]" for e in shown
        )
        print(f"  {count} {kind}, such as {', '.join(examples)}")


if __name__ == "__main__":
    main()
