"""A fixed list of Korean nonce words, on which TensorBoard shows the two rules being learned."""

import csv
from collections import defaultdict

from g2p.decoding.transducer import Transducer
from g2p.io import shipped
from g2p.phonology.language import Language
from g2p.phonology.rules import load_rule

FILE = shipped.DATA / "nonce.tsv"


class NonceWords:
    """Those of the list that the model can read. For another language there are none."""

    def __init__(self, transducer: Transducer, language: Language) -> None:
        self.transducer, self.features, self.words = transducer, language.features, []
        if not (language.has_shipped_rules and transducer.predicts):
            return
        rows = list(csv.DictReader(FILE.read_text(encoding="utf-8").splitlines(), delimiter="\t"))
        rules = {name: load_rule(name) for name in {row["rule"] for row in rows}}
        for row in rows:
            for condition in ("trigger", "control"):
                rule, word = rules[row["rule"]], row[condition]
                ur, syllables = language.underlying(word), language.syllables(word)
                sites = rule.sites(syllables, self.features, control=condition == "control")
                if sites and transducer.source.knows(ur):
                    self.words.append((f"nonce/{rule.name}_{condition}", rule, sites[0], ur))

    def rates(self) -> dict[str, float]:
        """In percent, of the model's own output."""
        found = defaultdict(list)
        outputs = self.transducer.predict([ur for *_, ur in self.words])
        for (name, rule, site, ur), sr in zip(self.words, outputs, strict=True):
            found[name].append(rule.applied(site, ur, sr, self.features))
        return {name: 100 * sum(applied) / len(applied) for name, applied in found.items()}
