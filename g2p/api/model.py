"""A trained model, as users hold it."""

import logging
from collections.abc import Container, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from g2p.api import phrases
from g2p.api.phrases import Prediction
from g2p.corpus.config import DataConfig, parse_columns
from g2p.corpus.forms import unwrap
from g2p.corpus.pairs import read_pairs
from g2p.corpus.views import reverse_pairs
from g2p.errors import NunchiError
from g2p.figures.word_attention import WordAttention
from g2p.io.cells import clean
from g2p.io.files import read_json
from g2p.io.tables import Chosen
from g2p.phonology import ipa
from g2p.phonology.korean import notations
from g2p.phonology.korean.notations import Notation
from g2p.phonology.language import Language
from g2p.phonology.segments import Form
from g2p.process import collected_rarely
from g2p.runs import folders
from g2p.runs.trained import TrainedRun

if TYPE_CHECKING:
    from g2p.api.explanation import Explanation

log = logging.getLogger(__name__)
MAX_BEAM = 200


def _as_list(words: str | Iterable[str]) -> list[str]:
    return [words] if isinstance(words, str) else list(words)


class Model(TrainedRun):
    """The seeds of one run, which take and give words as users write them."""

    def __repr__(self) -> str:
        return f"<Model {self.name}, seeds {' '.join(str(seed.number) for seed in self.seeds)}>"

    @property
    def sr_symbols(self) -> Container[str]:
        return (self.transducer.source if self.config.data.reverse else self.transducer.target).ids

    def reading(self, columns: Chosen, **changes: Any) -> DataConfig:
        """How to read another pair file: as the training file was, but for its columns."""
        return self.config.data.model_copy(update={"columns": parse_columns(columns), **changes})

    def _read(self, word: str, notation: Notation) -> tuple[str, Form]:
        try:
            spelt = self.read_word(word, notation)
            return spelt, self.transducer.source.check(self.language.underlying(spelt))
        except NunchiError as error:
            raise NunchiError(f"'{word[:40]}': {error}") from None

    @cached_property
    def _forward_language(self) -> Language:
        return self.config.data.language(read_json(self.seeds[0].folder / folders.PAIRS)["script"])

    def _output(self, text: str, notation: Notation) -> Form:
        """A form that the model could give: an SR, or a UR if it was trained in reverse."""
        if self.config.data.reverse:
            return self._forward_language.underlying(notations.read(clean(text), notation))
        return self.read_output(text, notation)

    def _prediction(
        self, word: str, spelt: str, ur: Form, sr: Form, logprob: float, notation: Notation
    ) -> Prediction:
        if self.config.data.reverse:
            ur, sr, spelt = sr, ur, self.language.spell_surface(sr)
        return Prediction(
            word,
            self.language.write_underlying(spelt, ur, notation),
            self.language.write(sr, notation),
            logprob,
        )

    @collected_rarely()
    def attempt(
        self,
        words: Sequence[str],
        n: int = 1,
        *,
        beam: int = 1,
        notation: str = "ipa",
        input_notation: str = "hangul",
    ) -> list[list[Prediction] | NunchiError]:
        """For each word or phrase, its `n` likeliest outputs, or why it cannot be read."""
        if not (1 <= n <= MAX_BEAM and 1 <= beam <= MAX_BEAM):
            raise NunchiError(f"The beam and the number of outputs must be from 1 to {MAX_BEAM}.")
        self.require_transducer()
        written, typed = self.notation(notation, "ipa"), self.notation(input_notation, "hangul")
        lines = {line: self._parts(line, typed) for line in words}
        results: dict[str, list[Prediction] | NunchiError] = {}
        readable = {}
        for word in dict.fromkeys(p.text for parts in lines.values() for p in parts if p.is_word):
            try:
                readable[word] = self._read(word, typed)
            except NunchiError as error:
                results[word] = error
        decoded = self.transducer.decode([ur for _, ur in readable.values()], beam, n)
        for (word, reading), hypotheses in zip(readable.items(), decoded, strict=True):
            results[word] = [
                self._prediction(word, *reading, *found, written) for found in hypotheses
            ]
        for line, parts in lines.items():
            if line not in results:
                found = [results[part.text] if part.is_word else part.text for part in parts]
                results[line] = phrases.join(line, found, n, written not in ("hangul", "yale"))
        return [results[line] for line in words]

    def _parts(self, line: str, notation: Notation) -> list[phrases.Part]:
        """A line's words and what stands between them. Spaced segments are one word."""
        script, whole = self.language.script, [phrases.Part(True, line)]
        if line.isalpha() or notation != "hangul" or script == "segments":
            return whole
        text = clean(line)
        if "ipa" in script and (unwrap(text) != text or ipa.segments(text) == tuple(text.split())):
            return whole
        marks = self.language.word_marks
        parts = phrases.split(text, marks or "".join(self.transducer.source.symbols), bool(marks))
        return parts if parts[1:] else whole

    def nbest(
        self,
        words: str | Iterable[str],
        n: int = 5,
        *,
        beam: int = 1,
        notation: str = "ipa",
        input_notation: str = "hangul",
    ) -> list[list[Prediction]]:
        """The `n` likeliest outputs of each word, best first. The beam is at least `n` wide."""
        lists = []
        for result in self.attempt(
            _as_list(words), n, beam=beam, notation=notation, input_notation=input_notation
        ):
            if isinstance(result, NunchiError):
                raise result
            lists.append(result)
        return lists

    def predict(
        self,
        words: str | Iterable[str],
        *,
        beam: int = 1,
        notation: str = "ipa",
        input_notation: str = "hangul",
    ) -> list[Prediction]:
        """One prediction for each word, in order. A word that cannot be read raises NunchiError."""
        return [
            best
            for (best,) in self.nbest(
                words, 1, beam=beam, notation=notation, input_notation=input_notation
            )
        ]

    def score(
        self,
        pairs: Iterable[tuple[str, str]],
        *,
        notation: str = "ipa",
        input_notation: str = "hangul",
    ) -> list[Prediction]:
        """The log-probability of each given (word, pronunciation), as a wug test needs.

        A language model ignores the word, and gives the probability of the pronunciation alone.
        """
        written, typed = self.notation(notation, "ipa"), self.notation(input_notation, "hangul")
        rows = []
        for word, pronunciation in pairs:
            reading = self._read(word, typed) if self.transducer.predicts else ("", ())
            try:
                rows.append(
                    (
                        word,
                        *reading,
                        self.transducer.target.check(self._output(pronunciation, typed)),
                    )
                )
            except NunchiError as error:
                raise NunchiError(f"'{pronunciation[:40]}': {error}") from None
        logprobs = self.transducer.score([row[2] for row in rows], [row[3] for row in rows])
        return [
            self._prediction(*row, logprob, written)
            for row, logprob in zip(rows, logprobs, strict=True)
        ]

    def attention(
        self,
        word: str,
        seed: int | None = None,
        *,
        notation: str = "ipa",
        input_notation: str = "hangul",
    ) -> WordAttention:
        """Every layer and head of one seed, the first by default, as it pronounces the word."""
        self.require_transducer()
        numbers = [each.number for each in self.seeds]
        if seed not in (None, *numbers):
            raise NunchiError(f"{self.name} has no seed {seed}. Choose from: {numbers}.")
        member = self.transducer.member(0 if seed is None else numbers.index(seed))
        written, typed = self.notation(notation, "ipa"), self.notation(input_notation, "hangul")
        spelt, ur = self._read(word, typed)
        (sr,) = member.predict([ur])
        return WordAttention.of(spelt, ur, sr, member.attend(ur, sr), written)

    def explain(
        self,
        word: str,
        rule: str | Path | None = None,
        *,
        notation: str = "ipa",
        input_notation: str = "hangul",
    ) -> "Explanation":
        """A word's candidates, the segments that decide between them, and training words like it.

        The choice is at a site of the `rule`, or of a shipped one. With no site, it is between
        the two likeliest outputs.
        """
        from g2p.api.explanation import Explanation

        self.require_transducer()
        written, typed = self.notation(notation, "ipa"), self.notation(input_notation, "hangul")
        return Explanation(self, self._read(word, typed)[0], rule, written)

    def evaluate(
        self,
        data: str | Path | None = None,
        *,
        split: str = "test",
        beam: int = 1,
        skip_bad_rows: bool = False,
        columns: Chosen | None = None,
    ) -> dict[str, Any]:
        """Error rates, in percent, on a pair file or on the run's own `test` or `dev` split."""
        from g2p.decoding import evaluation

        self.require_transducer()
        if split not in ("dev", "test") or not 1 <= beam <= MAX_BEAM:
            raise NunchiError(f"The split must be dev or test, and the beam from 1 to {MAX_BEAM}.")
        pairs = list(getattr(self.corpus, split))
        if data is not None:
            language, how = (
                self._forward_language,
                self.reading(columns or {}, skip_bad_rows=skip_bad_rows),
            )
            found = read_pairs(data, language, how, known=self.sr_symbols)
            log.info("%s", found.understood)
            pairs = (
                list(reverse_pairs(found.pairs, language))
                if self.config.data.reverse
                else found.pairs
            )
            source, target = self.transducer.source, self.transducer.target
            strange = [p for p in pairs if not (source.knows(p.ur) and target.knows(p.sr))]
            if len(strange) > 0.9 * len(pairs):
                raise NunchiError(
                    f"Nearly all words of {data} have symbols that {self.name} never saw, as does "
                    f"'{strange[0].word}' [{' '.join(strange[0].sr)}]. Is it another language or "
                    "transcription, or are its columns swapped?"
                )
        self.transducer.source.warn_of_unknown(pair.ur for pair in pairs)
        predictions = self.transducer.predict([pair.ur for pair in pairs], beam)
        return evaluation.breakdown(pairs, predictions, self.corpus)
