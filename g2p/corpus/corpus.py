"""A corpus: the pairs that a model is trained, tuned and tested on."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from g2p.corpus import lexicon, splits, views
from g2p.corpus.arrays import Pair, Pairs
from g2p.corpus.chart import Chart, check_coverage, features_of, read_chart
from g2p.corpus.config import LEXICON, DataConfig
from g2p.corpus.derived import LATERAL_SITE
from g2p.corpus.frequencies import Sampling, weight
from g2p.corpus.pairs import PairFile, read_pairs
from g2p.corpus.unpaired import read_lists
from g2p.corpus.vocabulary import Vocabulary
from g2p.errors import NunchiError
from g2p.phonology.korean.language import Korean
from g2p.phonology.language import Language
from g2p.phonology.segments import Form

_NONE = Pairs.of()


@dataclass
class Corpus:
    language: Language
    train: Pairs
    dev: Pairs
    test: Pairs
    derived: Pairs = _NONE  # Trained on, but not headwords.
    synthetic: Pairs = _NONE  # The same, made by back-translation.
    withheld: Pairs = _NONE
    unused: Pairs = _NONE  # What data.max_words left out.
    unpaired: dict[str, list[Form]] = field(default_factory=dict)  # `surface` and `underlying`.
    # What a run keeps: checksums of shipped tables, and the user's own pairs and lists.
    record: dict[str, Any] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)  # The user's strata, by word.
    counts: dict[tuple[str, Form], float] = field(default_factory=dict)  # If they weigh the pairs.
    files: list[PairFile] = field(default_factory=list)
    sides: tuple[Vocabulary, Vocabulary] | None = None

    @property
    def checksum(self) -> str:
        """Of all that training depends on, which the labels are not."""
        record = {key: part for key, part in self.record.items() if key != "labels"}
        return hashlib.sha256(json.dumps(record, sort_keys=True).encode()).hexdigest()

    @property
    def examples(self) -> Pairs:
        return self.train + self.derived + self.synthetic

    def weights(self, sampling: Sampling) -> NDArray[np.float64] | None:
        """For each pronunciation of each of the `examples`, unless all weigh the same."""
        if sampling == "type":
            return None
        pairs = self.examples.one_by_one()
        return np.array([weight(self.counts[pair.word, pair.sr], sampling) for pair in pairs])

    def trained_on(self, urs: Sequence[Form]) -> list[bool]:
        """For each UR, whether it is a training word's."""
        shared = self.examples.urs.shared(urs)
        return [ur in shared for ur in urs]

    def leaked(self) -> dict[str, int]:
        """How many dev and test words are also training words."""
        is_trained = self.trained_on([*self.dev.urs, *self.test.urs])
        return {"dev": sum(is_trained[: len(self.dev)]), "test": sum(is_trained[len(self.dev) :])}

    def vocabularies(self) -> tuple[Vocabulary, Vocabulary]:
        """The symbols of the source and of the target."""
        pairs = self.examples.one_by_one()
        return self.sides or (
            Vocabulary.of([tuple(pairs.urs.counts()), *self.unpaired.get("underlying", ())]),
            Vocabulary.of([tuple(pairs.srs.counts()), *self.unpaired.get("surface", ())]),
        )


def contain(pairs: Pairs, environment: str) -> NDArray[np.bool_]:
    """For each pair, whether its UR holds this run of segments, written as in "l s"."""
    return pairs.urs.sounds().hold([{segment} for segment in environment.split()])


def _divide(pairs: Pairs, held_out: list[str]) -> dict[str, Pairs]:
    names = np.array(splits.assign(pairs.words.tolist(), held_out))
    return {name: pairs.take(names == name) for name in ("train", *held_out)}


def _withhold(corpus: Corpus, environment: str) -> None:
    found = corpus.train.take(contain(corpus.train, environment)) if environment.strip() else _NONE
    if not found:
        raise NunchiError(
            f"data.withhold: no training word holds '{environment}'. "
            "Write segments of the UR with spaces between them, as in 'l s'."
        )
    corpus.withheld += found
    corpus.train, corpus.dev, corpus.derived = (
        pairs.take(~contain(pairs, environment))
        for pairs in (corpus.train, corpus.dev, corpus.derived)
    )


def _unpaired(corpus: Corpus, count: int, lists: dict[str, list[Form]]) -> dict[str, list[Form]]:
    """The user's lists, or else the unused words, each of which gives its SR or its UR."""
    drawn = {"surface": corpus.unused[::2].srs, "underlying": corpus.unused[1::2].urs}
    if not (count or lists):
        return {side: [] for side in drawn}
    held_out = (corpus.dev + corpus.test + corpus.withheld).one_by_one()
    barred = {"surface": set(held_out.srs), "underlying": set(held_out.urs)}
    return {
        side: [form for form in lists.get(side, forms) if form not in barred[side]][
            : None if side in lists else count
        ]
        for side, forms in drawn.items()
    }


def _from_lexicon(language: Korean, own: dict[str, Pairs], with_derived: bool) -> Corpus:
    """With the user's own dev or test words, if they gave any, in place of the lexicon's."""
    parts = dict(zip(splits.SPLITS, lexicon.read(LEXICON, language), strict=True)) | own
    corpus = Corpus(language, parts["train"], parts["dev"], parts["test"])
    if with_derived:
        (derived,) = lexicon.read("derived", language)
        corpus.derived = derived.take(~derived.urs.hold(LATERAL_SITE))
    if held_out := {language.bare(word) for pairs in own.values() for word in pairs.words}:
        corpus.train, corpus.derived = (
            pairs.where(lambda word: language.bare(word) not in held_out)
            for pairs in (corpus.train, corpus.derived)
        )
    return corpus


def _inflected(corpus: Corpus, language: Korean, is_whole: bool) -> Pairs:
    """The forms of its training words alone. `is_whole` says that it has all of the lexicon's."""
    (pairs,) = lexicon.read("inflected", language)
    kept = ~pairs.urs.hold(LATERAL_SITE)
    if not is_whole:
        stems = {word.removeprefix("*") for word in corpus.train.words}
        held_out = set(map(language.bare, (corpus.dev + corpus.test).words))
        kept &= np.array([lemma in stems for lemma in lexicon.lemmas()])
        kept &= np.array([language.bare(word) not in held_out for word in pairs.words])
    return pairs.take(kept)


def _assemble(
    data: DataConfig,
    language: Language,
    own: dict[str, Pairs],
    lists: dict[str, list[Form]],
    chart: Chart,
) -> Corpus:
    if "train" in own:
        tables, corpus = [], Corpus(language, own["train"], own["dev"], own["test"])
    else:
        assert isinstance(language, Korean)  # Only a training file sets another script.
        tables = [LEXICON, "derived"] if data.derived_pairs else [LEXICON]
        corpus = _from_lexicon(language, own, data.derived_pairs)
    if chart or "train" in own:
        corpus.language = replace(language, features=features_of(chart, corpus.train))
    for environment in data.withhold:
        _withhold(corpus, environment)
    if data.max_words is not None and data.max_words < len(corpus.train):
        share, words = data.max_words / len(corpus.train), corpus.train.words
        order = np.argsort([splits.position("/" + word) for word in words], kind="stable")
        corpus.train, corpus.unused = map(corpus.train.take, np.split(order, [data.max_words]))
        corpus.derived = corpus.derived.where(lambda word: splits.position(word) < share)
    if "derived" in tables and data.inflected_pairs:
        assert isinstance(language, Korean)
        forms = _inflected(corpus, language, not (own or data.withhold or data.max_words))
        for environment in data.withhold:
            forms = forms.take(~contain(forms, environment))
        corpus.derived, tables = corpus.derived + forms, [*tables, "inflected"]
    corpus.unpaired = _unpaired(corpus, data.unpaired_words, lists)
    corpus.record = {
        "script": language.script,
        "shipped": {name: lexicon.checksum(name) for name in tables},
        "pairs": {
            name: [[p.word, *map(" ".join, p.accepted)] for p in pairs]
            for name, pairs in own.items()
        },
        "unpaired": {side: list(map(list, forms)) for side, forms in lists.items()},
    } | ({"features": chart} if chart else {})
    return corpus


def _as_configured(corpus: Corpus, data: DataConfig, forms_only: bool) -> Corpus:
    """Reversed where the config says so, and with `forms_only` as a language model's."""
    corpus.labels = corpus.record.get("labels", {})
    corpus.counts = {(w, tuple(sr.split())): n for w, sr, n in corpus.record.get("counts", ())}
    if data.reverse:
        for name in (*splits.SPLITS, "derived"):
            setattr(corpus, name, views.reverse_pairs(getattr(corpus, name), corpus.language))
        corpus.language = replace(corpus.language.reversed(), features=corpus.language.features)
        corpus.unpaired = {
            "surface": corpus.unpaired["underlying"],
            "underlying": corpus.unpaired["surface"],
        }
    if forms_only:
        corpus.sides = (corpus.vocabularies()[1],) * 2
        for name in splits.SPLITS:
            setattr(corpus, name, views.as_forms(getattr(corpus, name).srs))
        corpus.train += views.as_forms(corpus.unpaired["surface"])
        corpus.derived = _NONE
    return corpus


def _counts(
    corpus: Corpus, data: DataConfig, file: PairFile | None, forms_only: bool
) -> list[list[Any]]:
    """As a run records them: a word, a pronunciation and a count."""
    if data.reverse or forms_only:
        raise NunchiError(
            "data.sampling weighs pairs from UR to SR. Set it to 'type' for this model."
        )
    counts = file.counts if file else {}
    rows = [[p.word, " ".join(p.sr), counts.get((p.word, p.sr))] for p in corpus.train.one_by_one()]
    if not file or len({count for *_, count in rows}) < 2:
        raise NunchiError(
            f"data.sampling={data.sampling} needs a pair file with a column 'frequency', or with "
            f"repeated rows. In {data.train}, every pair is as frequent as any other."
        )
    return rows


def build_corpus(data: DataConfig, forms_only: bool = False) -> Corpus:
    """Read the files that the config names, and split what they leave unsplit."""
    files = dict[str, PairFile]()
    language = data.language()
    for name in splits.SPLITS:
        if (path := getattr(data, name)) not in (None, LEXICON):
            trained = files["train"].pairs if "train" in files else ()
            known = None if name == "train" else {s for pair in trained for s in pair.sr}
            files[name] = read_pairs(path, language, data, known=known)
            language = files[name].language
    own = {name: Pairs.of(found.pairs) for name, found in files.items()}
    if "train" in own:
        own |= _divide(own["train"], [name for name in ("dev", "test") if name not in own])
    chart = read_chart(data.features) if data.features else {}
    corpus = _assemble(data, language, own, read_lists(data, language), chart)
    if data.features:
        check_coverage(data.features, chart, corpus.train)
    corpus.files = list(files.values())
    if labels := {word: label for file in corpus.files for word, label in file.labels.items()}:
        corpus.record["labels"] = labels
    if data.sampling != "type":
        corpus.record["counts"] = _counts(corpus, data, files.get("train"), forms_only)
    return _as_configured(corpus, data, forms_only)


def restore_corpus(data: DataConfig, record: dict[str, Any], forms_only: bool = False) -> Corpus:
    """The corpus that a run recorded, whatever has become of the user's files."""
    for name, checksum in record["shipped"].items():
        if lexicon.checksum(name) != checksum:
            raise NunchiError(f"The shipped {name} is not the one this run used. Reinstall Nunchi.")
    language = data.language(record["script"])
    own = {
        name: Pairs.of(
            Pair(
                word,
                language.underlying(word),
                tuple(sr.split()),
                tuple(tuple(v.split()) for v in more),
            )
            for word, sr, *more in rows
        )
        for name, rows in record["pairs"].items()
    }
    lists = {side: list(map(tuple, forms)) for side, forms in record["unpaired"].items()}
    corpus = _assemble(data, language, own, lists, record.get("features", {}))
    corpus.record |= {key: record[key] for key in ("labels", "counts") if key in record}
    return _as_configured(corpus, data, forms_only)
