"""Writing a corpus out, as pair files or as fairseq's parallel files."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from g2p.corpus.arrays import Pair
from g2p.corpus.corpus import Corpus
from g2p.io.files import write_new
from g2p.io.tidy import BOM, delimited
from g2p.phonology.language import Language
from g2p.phonology.segments import Form


def pair_file(
    pairs: Sequence[Pair],
    language: Language,
    labels: Mapping[str, str] = {},
    counts: Mapping[tuple[str, Form], float] = {},
) -> str:
    """TSV that reads back as the same pairs, with any strata and frequencies."""
    rows = [(pair.word, sr) for pair in pairs for sr in pair.accepted]
    columns = {
        "word": [word for word, _ in rows],
        "pronunciation": [language.spell_surface(sr) for _, sr in rows],
    }
    if labels:
        columns["stratum"] = [labels.get(word, "") for word, _ in rows]
    if len(set(counts.values())) > 1 and all(row in counts for row in rows):
        columns["frequency"] = [f"{counts[row]:.15g}" for row in rows]
    return BOM + delimited([tuple(columns), *zip(*columns.values(), strict=True)], "\t")


def export(corpus: Corpus, folder: Path, parallel: bool) -> list[Path]:
    """The training files hold the derived pairs too: they are what a model is trained on."""
    files = {}
    counts = corpus.counts | {row: n for file in corpus.files for row, n in file.counts.items()}
    for name, pairs in (("train", corpus.examples), ("dev", corpus.dev), ("test", corpus.test)):
        if not parallel:
            files[folder / f"{name}.tsv"] = pair_file(pairs, corpus.language, corpus.labels, counts)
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
