"""Is the model only repeating its corpus? A grammar of the corpus is run on the same frames."""

from dataclasses import dataclass, field
from itertools import combinations
from math import nan

from g2p.analysis.experiment import Experiment
from g2p.analysis.maxent import Grammar, corpus_grammar
from g2p.analysis.measures.behaviour import matched_responses
from g2p.analysis.results import Cells, Columns, Row, Tables, by_word_and_seed
from g2p.analysis.sites import model_applies, real_sites, target_sites
from g2p.analysis.statistics import mean, pearson
from g2p.analysis.subjects import applied, sides


@dataclass
class Fit(Row):
    """The grammar beside the network. Each factor's comparison is in the table of factors."""

    training_sites: int
    training_rate: float
    held_out_sites: int  # Those of the dev and test words, at which accuracy is measured.
    accuracy: float
    model_accuracy: float
    majority_accuracy: float
    frames: int  # The matched frames' trigger words, on which the rest is measured.
    rate: float
    model_rate: float
    correlation: float  # Of its log-odds with one seed's, as the mean over seeds.
    seed_correlation: float  # Of one seed's with another's, as the mean over pairs of seeds.


@dataclass
class Corpus(Tables):
    grammar: Fit | None = None
    grammar_frames: Columns = field(default_factory=dict)
    grammar_sites: Columns = field(default_factory=dict)

    def summary(self) -> Cells:
        return {"grammar": self.grammar.cells() if self.grammar else None}


def _held_out(experiment: Experiment, grammar: Grammar) -> Columns:
    """Whether the rule applies at each site: in the dictionary, the grammar and each seed."""
    corpus = experiment.model.corpus
    sites = real_sites(experiment, corpus.dev + corpus.test)
    words = {
        "word": [found.pair.word for found in sites],
        "site": [found.site.syllable + 1 for found in sites],
        "dictionary": [found.applied for found in sites],
        "grammar": grammar.log_odds([found.stimulus for found in sites]) > 0,
    }
    return by_word_and_seed(words, experiment.seeds, {"model": model_applies(experiment, sites)})


def measure(experiment: Experiment) -> Corpus:
    if (grammar := experiment.need(corpus_grammar)) is None:
        return Corpus()
    matched, sites = experiment.design.matched, _held_out(experiment, grammar)
    model = sides(experiment.need(matched_responses).log_odds, matched)[0].astype(float)
    own = grammar.log_odds(matched.trigger)
    outcomes = [found.applied for found in experiment.need(target_sites)]
    # Where the corpus leaves the grammar in no doubt, its log-odds vary by noise alone.
    varies = len(set(own > 0)) > 1
    between = [pearson(a, b) for a, b in combinations(model, 2)]
    fit = Fit(
        training_sites=len(outcomes),
        training_rate=mean(outcomes),
        held_out_sites=len(sites["word"]) // len(model),
        accuracy=mean(sites["grammar"] == sites["dictionary"]),
        model_accuracy=mean(sites["model"] == sites["dictionary"]),
        majority_accuracy=mean(sites["dictionary"] == (mean(outcomes) > 0.5)),
        frames=len(own),
        rate=mean(applied(own)),
        model_rate=mean(applied(model)),
        correlation=mean(pearson(model, own)) if varies else nan,
        seed_correlation=mean(between) if varies else nan,
    )
    words = {"word": [s.word for s in matched.trigger], "grammar_log_odds": own}
    frames = by_word_and_seed(words, experiment.seeds, {"log_odds": model})
    return Corpus(fit, frames, sites if fit.held_out_sites else {})
