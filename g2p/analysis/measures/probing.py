"""Are the most attended segments enough to tell whether the rule applies in a real word?"""

import copy
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from g2p.analysis.experiment import Experiment
from g2p.analysis.measures.behaviour import reading
from g2p.analysis.results import Cells, Row, Tables, cells_of
from g2p.analysis.statistics import Estimate, contrast, estimate
from g2p.analysis.subjects import Batch, Subjects, most_attended
from g2p.analysis.verdicts import Verdict, judge
from g2p.corpus.arrays import Pair
from g2p.networks import cores
from g2p.networks.devices import CPU
from g2p.networks.network import Network
from g2p.networks.probe import Probe
from g2p.phonology.rules import Rule
from g2p.phonology.segments import EDGE
from g2p.stimuli.decisions import Decisions
from g2p.stimuli.stimulus import Stimulus

POOLINGS = ("mean", "max", "rnn")
KS = (1, 2, 3, 4, 5)
_SITES, _SEARCHED = 1500, 60_000  # Sites of each kind to train on, and words to look for them in.
_STEPS, _BATCH, _HIDDEN = 200, 128, 24
MIN_LOSS = 0.05  # The least loss of accuracy that counts.


@dataclass
class Accuracy(Row):
    encoder: str | None
    segments: str
    k: int | None
    pooling: str | None
    sites: int
    accuracy: Estimate
    against_all: Estimate  # Less that of the same classifier on all segments.
    verdict: Verdict | None


@dataclass
class Probing(Tables):
    probing: list[Accuracy]

    def find(
        self, segments: str, encoder: str | None = None, pooling: str | None = None
    ) -> list[Accuracy]:
        """One row for each k."""
        wanted = (segments, encoder, pooling)
        return [row for row in self.probing if (row.segments, row.encoder, row.pooling) == wanted]

    def summary(self) -> Cells:
        return {"probing": cells_of(self.probing) or None}


class Sites(NamedTuple):
    stimuli: list[Stimulus]
    applied: list[bool]


class Classifier(nn.Module):
    """Logistic regression on [word, segment, width] states, pooled or read by a small LSTM."""

    def __init__(self, pooling: str, width: int) -> None:
        super().__init__()
        self.pooling = pooling
        self.reader = nn.LSTM(width, _HIDDEN, batch_first=True) if pooling == "rnn" else None
        self.output = nn.Linear(_HIDDEN if self.reader else width, 1)

    def pool(self, states: Tensor, counts: Tensor) -> Tensor:
        """What does not learn, and so is done once."""
        absent = (torch.arange(states.shape[1]) >= counts[:, None])[..., None]
        if self.pooling == "mean":
            return states.masked_fill(absent, 0).sum(1) / counts[:, None]
        return states.masked_fill(absent, -torch.inf).amax(1) if self.pooling == "max" else states

    def forward(self, pooled: Tensor, counts: Tensor) -> Tensor:
        if self.reader:
            pooled = self.reader(pooled[:, : int(counts.max())])[0][
                torch.arange(len(counts)), counts - 1
            ]
        return self.output(pooled)[:, 0]


def _sites(subjects: Subjects, rule: Rule, pairs: Sequence[Pair]) -> Sites:
    """Real sites of the rule, and as many after a control, with the dictionary's outcome."""
    language, transducer = subjects.language, subjects.transducer
    found: dict[bool, list[tuple[Stimulus, bool]]] = {False: [], True: []}
    for pair in random.Random(0).sample(list(pairs), min(len(pairs), _SEARCHED)):
        syllables = tuple(language.syllables(pair.word))
        for control, sites in found.items():
            if len(sites) < _SITES and len(pair.ur) > 2 and transducer.source.knows(pair.ur):
                sites += [
                    (
                        Stimulus(pair.word, syllables, site),
                        rule.applied(site, pair.ur, pair.sr, language.features),
                    )
                    for site in rule.sites(syllables, language.features, control=control)
                ]
    chosen = found[False] + found[True][: len(found[False])]
    ready = Decisions(rule, language, transducer)([stimulus for stimulus, _ in chosen])
    kept = [
        (s, applied)
        for s, (_, applied) in zip(ready, chosen, strict=True)
        if transducer.target.knows(s.prefix)
    ]
    return Sites([s for s, _ in kept], [applied for _, applied in kept])


def _states(subjects: Subjects, stimuli: list[Stimulus]) -> Tensor:
    """[seed, word, sound, width]"""
    sounds = torch.arange(max(len(s.sounds) for s in stimuli))

    def task(network: Network, batch: Batch) -> dict[str, Tensor]:
        probe = Probe(["states"])
        network.encode(batch.source, probe)
        where = batch.source_sounds[:, None] == sounds.to(batch.source.device)[:, None]
        return {"states": where.float() @ probe.seen["encoder.states"]}

    return torch.from_numpy(subjects.gather(subjects.batches(stimuli), task)["states"])


def _ngrams(stimuli: list[Stimulus], training: int) -> Tensor:
    """[word, 1, n-gram]: the word's runs of up to three segments, with the target marked."""
    bags = []
    for s in stimuli:
        marked = (
            EDGE,
            *(f"[{sound}]" if n == s.site.target else sound for n, sound in enumerate(s.sounds)),
            EDGE,
        )
        bags.append(
            {marked[start : start + n] for n in (1, 2, 3) for start in range(len(marked) - n + 1)}
        )
    columns = {gram: column for column, gram in enumerate(sorted(set().union(*bags[:training])))}
    table = torch.zeros(len(bags), 1, len(columns))
    for word, bag in enumerate(bags):
        table[word, 0, [columns[gram] for gram in bag if gram in columns]] = 1
    return table


def _correct(
    blank: Classifier, states: Tensor, chosen: list[list[int]], labels: Tensor, training: int
) -> list[bool]:
    """Train on the first words, and say for each of the others whether it comes out right."""
    counts, longest = torch.tensor(list(map(len, chosen))), max(map(len, chosen))
    order = torch.tensor([sorted(sounds) + [0] * (longest - len(sounds)) for sounds in chosen])
    classifier = copy.deepcopy(blank)
    pooled = classifier.pool(states[torch.arange(len(order))[:, None], order], counts)
    optimizer = torch.optim.AdamW(classifier.parameters(), 0.02, fused=True)
    for step, words in enumerate(
        torch.randint(training, (_STEPS, _BATCH), generator=torch.Generator().manual_seed(0))
    ):
        optimizer.param_groups[0]["lr"] = 0.02 * (1 - step / _STEPS)
        nn.functional.binary_cross_entropy_with_logits(
            classifier(pooled[words], counts[words]), labels[words]
        ).backward()
        optimizer.step()
        optimizer.zero_grad()
    return ((classifier(pooled[training:], counts[training:]) > 0) == labels[training:]).tolist()


def _blank(pooling: str, width: int) -> Classifier:
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        return Classifier(pooling, width)


def measure(experiment: Experiment) -> Probing:
    """Each classifier's accuracy on the dev and test words."""
    settings, trained, corpus = experiment.settings, experiment.trained, experiment.model.corpus
    if not (settings.probe and experiment.design.rule and experiment.need(reading).raw):
        return Probing([])
    train, held_out = (
        _sites(trained, experiment.rule, pairs)
        for pairs in (corpus.train, corpus.dev + corpus.test)
    )
    if min(len(train.stimuli), len(held_out.stimuli)) < settings.min_sites:
        return Probing([])
    stimuli, training = train.stimuli + held_out.stimuli, len(train.stimuli)
    labels = torch.tensor(train.applied + held_out.applied).float()
    grams, commonest = _ngrams(stimuli, training), bool(labels[:training].mean() > 0.5)
    by_grams = _correct(
        _blank("mean", grams.shape[-1]), grams, [[0]] * len(grams), labels, training
    )
    # By encoder, segments, k and pooling: [seed, site], whether the classifier is right.
    correct: dict[tuple[str | None, str, int | None, str | None], np.ndarray] = {
        (None, "majority", None, None): np.array([held_out.applied]) == commonest,
        (None, "n-grams", None, None): np.array([by_grams]),
    }
    draw = random.Random(0)
    for encoder, subjects in (("trained", trained), ("untrained", experiment.first_untrained)):
        states, weights = _states(subjects, stimuli), subjects.read(stimuli, ()).last_layer
        ranked = {
            "attended": [
                [most_attended(w, s, len(w)) for w, s in zip(seed, stimuli, strict=True)]
                for seed in weights
            ],
        }
        ranked["random"] = [
            [draw.sample(sounds, len(sounds)) for sounds in seed] for seed in ranked["attended"]
        ]
        choices: dict[tuple[str, int | None], list[list[list[int]]]] = {
            (name, k): [[sounds[:k] for sounds in seed] for seed in order]
            for name, order in ranked.items()
            for k in KS
        }
        choices["all", None] = [[list(range(len(s.sounds))) for s in stimuli]] * len(states)
        blanks = {pooling: _blank(pooling, states.shape[-1]) for pooling in POOLINGS}
        cells = [(*choice, pooling) for choice in choices for pooling in POOLINGS]
        jobs = [
            (blanks[pooling], *seed)
            for name, k, pooling in cells
            for seed in zip(states, choices[name, k], strict=True)
        ]
        done = iter(cores.spread(lambda job: _correct(*job, labels, training), jobs, CPU))
        correct |= {(encoder, *cell): np.array([next(done) for _ in states]) for cell in cells}
    rows = []
    for key, right in correct.items():
        whole = correct.get((key[0], "all", None, key[3])) if key[2] else None
        loss = Estimate() if whole is None else contrast(right * 1.0, whole * 1.0, True, "rate")
        accuracy = estimate(right * 1.0, "rate")
        rows.append(Accuracy(*key, right.shape[1], accuracy, loss, judge(loss, MIN_LOSS)))
    return Probing(rows)
