"""A corpus: the pairs that a model is trained, tuned and tested on."""

import hashlib
import json
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from g2p.corpus import lexicon, splits, views
from g2p.corpus.config import LEXICON, DataConfig
from g2p.corpus.derived import has_lateral_site
from g2p.corpus.pairs import Pair, PairFile, read_pairs
from g2p.corpus.unpaired import read_lists
from g2p.corpus.vocabulary import Vocabulary
from g2p.errors import NunchiError
from g2p.phonology.scheme import Scheme, Script, spelling
from g2p.phonology.segments import Form, sounds


@dataclass
class Corpus:
    scheme: Scheme
    train: list[Pair]
    dev: list[Pair]
    test: list[Pair]
    derived: list[Pair] = field(default_factory=list)  # Trained on, but not real words.
    synthetic: list[Pair] = field(default_factory=list)  # The same, made by back-translation.
    withheld: list[Pair] = field(default_factory=list)
    unused: list[Pair] = field(default_factory=list)  # What data.max_words left out.
    unpaired: dict[str, list[Form]] = field(default_factory=dict)  # `surface` and `underlying`.
    # What a run keeps: checksums of shipped tables, and the user's own pairs and lists.
    record: dict[str, Any] = field(default_factory=dict)
    files: list[PairFile] = field(default_factory=list)
    sides: tuple[Vocabulary, Vocabulary] | None = None

    @property
    def checksum(self) -> str:
        return hashlib.sha256(json.dumps(self.record, sort_keys=True).encode()).hexdigest()

    @property
    def examples(self) -> list[Pair]:
        return self.train + self.derived + self.synthetic

    def leaked(self) -> dict[str, int]:
        """How many dev and test words are also training words."""
        trained = {pair.ur for pair in self.examples}
        return {n: sum(pair.ur in trained for pair in getattr(self, n)) for n in ("dev", "test")}

    def vocabularies(self) -> tuple[Vocabulary, Vocabulary]:
        """The symbols of the source and of the target."""
        urs = chain((pair.ur for pair in self.examples), self.unpaired.get("underlying", ()))
        srs = chain(
            (sr for pair in self.examples for sr in pair.accepted), self.unpaired.get("surface", ())
        )
        return self.sides or (Vocabulary.of(urs), Vocabulary.of(srs))


def contains(ur: Form, environments: tuple[str, ...]) -> bool:
    """Whether the UR holds one of these runs of segments, each written as in "l s"."""
    text = f" {' '.join(sounds(ur))} "
    return any(f" {' '.join(environment.split())} " in text for environment in environments)


def _divide(pairs: list[Pair], held_out: list[str]) -> dict[str, list[Pair]]:
    parts: dict[str, list[Pair]] = {name: [] for name in ("train", *held_out)}
    for pair, name in zip(pairs, splits.assign([p.word for p in pairs], held_out), strict=True):
        parts[name].append(pair)
    return parts


def _withhold(corpus: Corpus, environment: str) -> None:
    found = [pair for pair in corpus.train if contains(pair.ur, (environment,))]
    if not found:
        raise NunchiError(
            f"data.withhold: no training word holds '{environment}'. "
            "Write segments of the UR with spaces between them, as in 'l s'."
        )
    corpus.withheld += found
    for pairs in (corpus.train, corpus.dev, corpus.derived):
        pairs[:] = [pair for pair in pairs if not contains(pair.ur, (environment,))]


def _unpaired(corpus: Corpus, count: int, lists: dict[str, list[Form]]) -> dict[str, list[Form]]:
    """The user's lists, or else the unused words, each of which gives its SR or its UR."""
    drawn = {
        "surface": [p.sr for p in corpus.unused[::2]],
        "underlying": [p.ur for p in corpus.unused[1::2]],
    }
    held_out = corpus.dev + corpus.test + corpus.withheld
    barred = {
        "surface": {sr for p in held_out for sr in p.accepted},
        "underlying": {p.ur for p in held_out},
    }
    return {
        side: [form for form in lists.get(side, forms) if form not in barred[side]][
            : None if side in lists else count
        ]
        for side, forms in drawn.items()
    }


def _assemble(
    data: DataConfig, scheme: Scheme, own: dict[str, list[Pair]], lists: dict[str, list[Form]]
) -> Corpus:
    """The user's own splits, with the lexicon's where they have none."""
    tables = [] if "train" in own else [LEXICON, *["derived"] * data.derived_pairs]
    parts = (_divide(lexicon.read(LEXICON, scheme), ["dev", "test"]) if tables else {}) | own
    corpus = Corpus(scheme, list(parts["train"]), list(parts["dev"]), list(parts["test"]))
    if "derived" in tables:
        corpus.derived = [p for p in lexicon.read("derived", scheme) if not has_lateral_site(p.ur)]
    if tables and own:
        held_out = {spelling(pair.word) for pairs in own.values() for pair in pairs}
        corpus.train = [pair for pair in corpus.train if spelling(pair.word) not in held_out]
        corpus.derived = [pair for pair in corpus.derived if pair.word not in held_out]
    for environment in data.withhold:
        _withhold(corpus, environment)
    if data.max_words is not None and data.max_words < len(corpus.train):
        share = data.max_words / len(corpus.train)
        shuffled = sorted(corpus.train, key=lambda pair: splits.position("/" + pair.word))
        corpus.train, corpus.unused = shuffled[: data.max_words], shuffled[data.max_words :]
        corpus.derived = [pair for pair in corpus.derived if splits.position(pair.word) < share]
    corpus.unpaired = _unpaired(corpus, data.unpaired_words, lists)
    corpus.record = {
        "script": scheme.script,
        "shipped": {name: lexicon.checksum(name) for name in tables},
        "pairs": {
            name: [[p.word, *map(" ".join, p.accepted)] for p in pairs]
            for name, pairs in own.items()
        },
        "unpaired": {side: list(map(list, forms)) for side, forms in lists.items()},
    }
    return corpus


def _as_configured(corpus: Corpus, data: DataConfig, forms_only: bool) -> Corpus:
    """Reversed where the config says so, and with `forms_only` as a language model's."""
    if data.reverse:
        for name in (*splits.SPLITS, "derived"):
            setattr(corpus, name, views.reverse_pairs(getattr(corpus, name), corpus.scheme))
        corpus.scheme = views.reverse_scheme(corpus.scheme)
        corpus.unpaired = {
            "surface": corpus.unpaired["underlying"],
            "underlying": corpus.unpaired["surface"],
        }
    if forms_only:
        corpus.sides = (corpus.vocabularies()[1],) * 2
        for name in splits.SPLITS:
            setattr(corpus, name, views.as_language([pair.sr for pair in getattr(corpus, name)]))
        corpus.train, corpus.derived = (
            corpus.train + views.as_language(corpus.unpaired["surface"]),
            [],
        )
    return corpus


def _scheme(data: DataConfig, script: Script) -> Scheme:
    return Scheme(script, data.coda_tokens, data.boundaries, data.stratum)


def build_corpus(data: DataConfig, forms_only: bool = False) -> Corpus:
    """Read the files that the config names, and split what they leave unsplit."""
    files = dict[str, PairFile]()
    scheme = _scheme(data, "hangul")
    for name in splits.SPLITS:
        if (path := getattr(data, name)) not in (None, LEXICON):
            trained = files["train"].pairs if "train" in files else ()
            known = None if name == "train" else {s for pair in trained for s in pair.sr}
            files[name] = read_pairs(path, scheme, data, known=known)
            scheme = files[name].scheme
    own = {name: found.pairs for name, found in files.items()}
    if "train" in own:
        own |= _divide(own["train"], [name for name in ("dev", "test") if name not in own])
    corpus = _assemble(data, scheme, own, read_lists(data, scheme))
    corpus.files = list(files.values())
    return _as_configured(corpus, data, forms_only)


def forward_scheme(data: DataConfig, record: dict[str, Any]) -> Scheme:
    """How the recorded words are read, before any reversal."""
    return _scheme(data, record["script"])


def restore_corpus(data: DataConfig, record: dict[str, Any], forms_only: bool = False) -> Corpus:
    """The corpus that a run recorded, whatever has become of the user's files."""
    for name, checksum in record["shipped"].items():
        if lexicon.checksum(name) != checksum:
            raise NunchiError(f"The shipped {name} is not the one this run used. Reinstall Nunchi.")
    scheme = forward_scheme(data, record)
    own = {
        name: [
            Pair(
                word,
                scheme.underlying(word),
                tuple(sr.split()),
                tuple(tuple(v.split()) for v in more),
            )
            for word, sr, *more in rows
        ]
        for name, rows in record["pairs"].items()
    }
    lists = {side: list(map(tuple, forms)) for side, forms in record["unpaired"].items()}
    return _as_configured(_assemble(data, scheme, own, lists), data, forms_only)
