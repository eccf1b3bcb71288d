"""Writing a corpus out, as pair files or as fairseq's parallel files."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from g2p.corpus.arrays import Pair
from g2p.corpus.corpus import Corpus
from g2p.io.files import write_new
from g2p.io.tidy import BOM, delimited
from g2p.phonology.language import Language


def pair_file(pairs: Sequence[Pair], language: Language, labels: Mapping[str, str] = {}) -> str:
    """TSV that reads back as the same pairs, with any words' strata."""
    rows = [
        (pair.word, language.spell_surface(sr), labels.get(pair.word, ""))
        for pair in pairs
        for sr in pair.accepted
    ]
    header = ("word", "pronunciation", "stratum")
    return BOM + delimited((row[: 2 + bool(labels)] for row in (header, *rows)), "\t")


def export(corpus: Corpus, folder: Path, parallel: bool) -> list[Path]:
    """The training files hold the derived pairs too: they are what a model is trained on."""
    files = {}
    for name, pairs in (("train", corpus.examples), ("dev", corpus.dev), ("test", corpus.test)):
        if not parallel:
            files[folder / f"{name}.tsv"] = pair_file(pairs, corpus.language, corpus.labels)
            continue
        # A space within a word would vanish between the spaces that part its symbols.
        urs = (
            " ".join(s.replace(" ", "▁") for s in pair.ur) for pair in pairs for _ in pair.accepted
        )
        files[folder / f"{name}.ur"] = "".join(f"{line}\n" for line in urs)
        files[folder / f"{name}.sr"] = "".join(
            f"{' '.join(sr)}\n" for p in pairs for sr in p.accepted
        )
    write_new(files)
    return list(files)
