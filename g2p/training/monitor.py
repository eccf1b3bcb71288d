"""Validation on the dev set, and what TensorBoard shows of it."""

import html
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from torch.utils.tensorboard import SummaryWriter

from g2p.corpus.arrays import Pair
from g2p.corpus.corpus import Corpus
from g2p.decoding import evaluation
from g2p.decoding.transducer import Transducer
from g2p.figures.word_attention import WordAttention
from g2p.phonology.rules import shipped_rules
from g2p.phonology.segments import Form, sounds
from g2p.training.nonce import NonceWords

_SAMPLES = 8
_WATCHED = 3  # Words whose attention is drawn.


def assess(transducer: Transducer, pairs: Sequence[Pair]) -> tuple[dict[str, Any], list[Form]]:
    """Error rates and loss per segment, and the predictions. A language model has only a loss."""
    known = [p for p in pairs if transducer.source.knows(p.ur) and transducer.target.knows(p.sr)]
    logprobs = transducer.score([p.ur for p in known], [p.sr for p in known])
    loss = {"loss": -sum(logprobs) / max(1, sum(len(p.sr) + 1 for p in known))}
    if not transducer.predicts:
        return {"words": len(pairs), "wer": None, "per": None} | loss, []
    predictions = transducer.predict([pair.ur for pair in pairs])
    return evaluation.error_rates(pairs, predictions) | loss, predictions


class Monitor:
    def __init__(self, folder: Path, transducer: Transducer, corpus: Corpus, step: int) -> None:
        if any(folder.glob("events.*")):
            time.sleep(1)  # TensorBoard orders event files by the second in their names.
        # What a killed run logged after its last checkpoint is hidden, so the curve stays one.
        self.writer = SummaryWriter(str(folder), purge_step=step + 1, flush_secs=5)
        self.transducer, self.corpus = transducer, corpus
        self.nonce = NonceWords(transducer, corpus.language)
        self.rules = shipped_rules(corpus.language)
        words = corpus.language.examples or corpus.dev.words[:_WATCHED].tolist()
        urs = {word: corpus.language.underlying(word) for word in words}
        self.watched = {
            word: ur
            for word, ur in urs.items()
            if transducer.source.knows(ur) and transducer.predicts
        }

    def scalars(self, step: int, values: dict[str, float]) -> None:
        for name, value in values.items():
            self.writer.add_scalar(name, value, step)

    def validate(self, step: int) -> dict[str, Any]:
        dev = list(self.corpus.dev)
        scores, predictions = assess(self.transducer, dev)
        self.scalars(
            step,
            {
                f"dev/{name}": scores[name]
                for name in ("loss", "wer", "per")
                if scores[name] is not None
            },
        )
        if not predictions:
            return scores
        sites = evaluation.site_accuracy(dev, predictions, self.corpus.language, self.rules)
        self.scalars(step, {f"dev/{name}_accuracy": row["accuracy"] for name, row in sites.items()})
        lines = ["word | UR | predicted | dictionary", "--- | --- | --- | ---"]
        for pair, sr in list(zip(dev, predictions, strict=True))[:: max(1, len(dev) // _SAMPLES)]:
            cells = (pair.word.removeprefix("*"), *map(" ".join, (sounds(pair.ur), sr, pair.sr)))
            lines.append(" | ".join(html.escape(cell).replace("|", "&#124;") for cell in cells))
        self.writer.add_text("dev/samples", "\n".join(lines), step)
        return scores

    def draw(self, step: int) -> None:
        srs = self.transducer.predict(list(self.watched.values()))
        for (word, ur), sr in zip(self.watched.items(), srs, strict=True):
            sr = sr[: 2 * len(ur)]  # An early model may ramble on.
            attention = WordAttention.of(word, ur, sr, self.transducer.attend(ur, sr))
            if "cross" in attention:
                self.writer.add_image(
                    f"cross_attention/{word}", attention.pixels(), step, dataformats="HWC"
                )
