import lzma
from pathlib import Path

import numpy as np
import pytest

import g2p
from g2p.corpus import lexicon, splits
from g2p.corpus.batches import Examples
from g2p.corpus.corpus import contain
from g2p.corpus.derived import LATERAL_SITE
from g2p.corpus.export import export
from g2p.corpus.frequencies import read_counts
from g2p.errors import NunchiError
from g2p.phonology.korean.hangul import spelling, to_segments
from g2p.phonology.korean.language import Korean
from g2p.runs.config import load_config


def corpus_of(*overrides):
    return load_config("quick", overrides).corpus()


def test_the_lexicon_is_split_by_family(bundled):
    corpus = bundled.corpus
    where = {spelling(p.word): name for name in splits.SPLITS for p in getattr(corpus, name)}
    assert len(where) > 250_000
    assert all(0.015 < len(part) / len(where) < 0.025 for part in (corpus.dev, corpus.test))
    verbs = [word for word in where if word.endswith("하다") and word[:-2] in where]
    assert len(verbs) > 20_000
    assert [word for word in verbs if where[word] != where[word[:-2]]] == []


def test_the_shipped_splits_are_those_of_the_families():
    words, _ = lexicon.columns("lexicon")
    assert lzma.decompress(lexicon.SPLITS_FILE.read_bytes()) == lexicon.split_numbers(words)


@pytest.mark.parametrize("language", [Korean(codas=False), Korean(boundaries=True, stratum=True)])
def test_the_lexicon_s_arrays_hold_what_reading_word_by_word_gives(language):
    spoken = dict(zip(*lexicon.columns("lexicon"), strict=True))
    for part in lexicon.read("lexicon", language):
        for word, ur, sr, _ in part[::40]:
            assert (ur, sr) == (language.underlying(word), to_segments(spelling(spoken[word])))


def test_derived_pairs_leave_the_studied_question_alone(bundled):
    corpus = bundled.corpus
    real = {pair.ur for pair in corpus.train + corpus.dev + corpus.test}
    assert corpus.derived
    assert real.isdisjoint(corpus.derived.urs)
    assert corpus.train.urs.hold(LATERAL_SITE).any()
    assert not corpus.derived.urs.hold(LATERAL_SITE).any()


def test_withholding(pair_path):
    corpus = corpus_of(f"data.train={pair_path}", "data.withhold=[l s]")
    assert corpus.withheld
    assert not contain(corpus.train + corpus.dev, "l s").any()


@pytest.mark.parametrize("environment", ["' '", "s s s"])
def test_an_environment_that_no_word_holds_is_refused(pair_path, environment):
    with pytest.raises(NunchiError, match="no training word holds"):
        corpus_of(f"data.train={pair_path}", f"data.withhold=[{environment}]")


def test_unpaired_forms_come_from_different_unused_words(pair_path):
    corpus = corpus_of(f"data.train={pair_path}", "data.max_words=100", "data.unpaired_words=500")
    surface, underlying = map(set, corpus.unpaired.values())
    assert len(corpus.unpaired["surface"]) == len(underlying) == 500
    assert not any(p.sr in surface or p.ur in underlying for p in corpus.dev + corpus.test)
    assert sum(p.sr in surface and p.ur in underlying for p in corpus.unused) < 5  # Homophones.


def test_a_record_restores_the_corpus_without_its_files(pair_path):
    Path("mine.tsv").write_bytes(pair_path.read_bytes())
    Path("heard.txt").write_text("갈뜽\n국빱\n", encoding="utf-8")
    config = load_config("quick", ["data.train=mine.tsv", "data.unpaired_surface=heard.txt"])
    corpus = config.corpus()
    Path("mine.tsv").unlink()
    restored = config.corpus(corpus.record)
    assert [*restored.train, *restored.test] == [*corpus.train, *corpus.test]
    assert restored.unpaired == corpus.unpaired


def test_an_epoch_holds_each_word_once(pair_path):
    corpus = corpus_of(f"data.train={pair_path}")
    source, target = corpus.vocabularies()
    examples = Examples(corpus.train, source, target)
    first, second = (np.concatenate(examples.batches(50, 1, epoch)) for epoch in (0, 1))
    assert sorted(first) == sorted(second) == list(range(len(corpus.train)))
    assert list(first) != list(second)
    assert source.decode(examples.source.take(first[:9])) == [corpus.train[i].ur for i in first[:9]]


@pytest.mark.parametrize(
    ("cells", "counts"),
    [
        (["1,234", "56"], [1234, 56]),
        (["1,5", "1,234"], [1.5, 1.234]),
        (["1,5", "1.234", "1.234,5"], [1.5, 1234, 1234.5]),
        (["1.234", "0.5", "1e3", "1 000"], [1.234, 0.5, 1000, 1000]),
        (["1.234", "56", "-1", "NA"], [None, 56, None, None]),
    ],
)
def test_frequencies_as_people_write_them(cells, counts):
    assert [count if isinstance(count, float) else None for count in read_counts(cells)] == counts


def test_repeated_rows_are_tokens_and_labels_leave_the_checksum_alone():
    rows = [f"{a}{v}{b}\t{a} {v} {b}" for a in "ptkmn" for v in "aeiou" for b in "ptkmn"]
    Path("plain.tsv").write_text("\n".join(["word\tipa", *rows, *rows[:20] * 2]))
    labelled = [f"{row}\t{'loan' if 'a' in row else 'native'}" for row in rows]
    Path("labelled.tsv").write_text("\n".join(["word\tipa\torigin", *labelled]))
    plain, other = (corpus_of(f"data.train={name}.tsv") for name in ("plain", "labelled"))
    assert "Rows that repeat a pair: 40" in plain.files[0].understood
    assert (plain.checksum, other.labels["pat"]) == (other.checksum, "loan")
    tokens = corpus_of("data.train=plain.tsv", "data.sampling=token")
    assert set(tokens.weights("token")) == {1, 3}
    export(plain, Path("out"), parallel=False)
    files = [f"data.{name}=out/{name}.tsv" for name in splits.SPLITS]
    assert corpus_of(*files, "data.sampling=token").counts == tokens.counts
    with pytest.raises(g2p.NunchiError, match="as frequent as any other"):
        corpus_of("data.train=labelled.tsv", "data.sampling=token")


def test_inflected_pairs_come_from_training_words_alone(bundled):
    training = {word.removeprefix("*") for word in bundled.corpus.train.words}
    assert set(lexicon.lemmas()) - training == {"NA"}
    assert "읽고" in set(bundled.corpus.derived.words)


def test_words_that_are_kept_from_the_model_give_no_inflected_pair():
    corpus = corpus_of("data.max_words=5000", "data.withhold=[k s]")
    lemmas = dict(zip(lexicon.columns("inflected")[0], lexicon.lemmas(), strict=True))
    used = {lemmas[word] for word in corpus.derived.words if word in lemmas}
    assert len(used) > 500
    assert used <= {word.removeprefix("*") for word in corpus.train.words}
    assert not contain(corpus.derived, "k s").any()


def test_a_run_from_before_the_inflected_pairs_finds_its_own_corpus():
    model = g2p.load("bundled:cross-only", "cpu")
    assert "inflected" not in (model.seeds[0].folder / "config.yaml").read_text(encoding="utf-8")
    assert model.corpus.checksum == model.seeds[0].corpus_checksum
    assert len(model.corpus.derived) == 31_258
