"""Frames outside Korean are words that the language allows."""

import random
from itertools import product
from pathlib import Path

import g2p

PLURAL = """
name: plural
trigger: {position: coda, segments: [b, d, n], side: left}
target: {position: coda, segments: [s]}
change: {s: z}
controls: [p, t]
factors:
  syllable_count: syllable_count
  place: {syllable: trigger, position: coda, level: [b], against: [d, n]}
"""


def test_a_final_cluster_stays_final(tiny):
    draw, rows = random.Random(0), {}
    while len(rows) < 2500:
        stem = "".join(
            draw.choice("bdptmnl") + draw.choice("aeiou") for _ in range(draw.choice((1, 2, 2)))
        )
        word = stem + draw.choice("bdnpt") + draw.choice(("", "s"))
        rows[word] = word[:-1] + "z" if word[-2:] in ("bs", "ds", "ns") else word
    Path("pairs.tsv").write_text("".join(f"{w}\t{' '.join(sr)}\n" for w, sr in rows.items()))
    Path("plural.yaml").write_text(PLURAL)
    options = ["data.train=pairs.tsv", "data.max_words=null", "train.epochs=6"]
    study = g2p.analyze(g2p.train("quick", [*tiny, *options]).folder, "plural.yaml", frames=60)
    assert {row["word"].index("s") - len(row["word"]) for row in study.tables["items"]} == {-1}
    assert study.summary["behaviour"]["trigger_free_rate"] > 0.97
    assert study.summary["natural_class"]["verdict"] is None
    assert "as a class" not in str(study)
    assert [row["frames"] for row in study.summary["factors"]] == [0, 20]


def test_a_run_s_results_do_not_depend_on_the_runs_beside_it(tiny):
    words = [
        a + v + b + w + "n" + end
        for a, v, b, w, end in product("bdptml", "aeiou", "bdtl", "aio", ("", "s"))
    ]
    Path("pairs.tsv").write_text(
        "".join(f"{w}\t{' '.join(w.replace('s', 'z'))}\n" for w in words[::3])
        + "bant\tb a n t\nbats\tb a t s\nmats\tm a t s\ntabats\tt a b a t s\nlibots\tl i b o t s\n"
    )
    Path("plural.yaml").write_text(PLURAL)
    options = [*tiny, "data.train=pairs.tsv"]
    bare, good = (g2p.train("quick", [*options, f"train.epochs={n}"]).folder for n in (0.1, 30))
    alone, beside = (
        g2p.analyze(runs, "plural.yaml", frames=12, discovery=False).summary
        for runs in (good, [bare, good])
    )
    assert alone["behaviour"] == beside["other_runs"][0]["behaviour"]


def test_a_boundary_shifts_no_site_and_a_missing_control_is_named(tiny, caplog):
    draw, rows = random.Random(0), {}
    while len(rows) < 1500:
        stem = "".join(
            draw.choice("bdptml") + draw.choice("aeiou") for _ in range(2)
        ) + draw.choice("nl")
        suffix = draw.choice("tm") + draw.choice("aeiou")
        voiced = suffix.replace("t", "d") if stem[-1] == "n" else suffix
        rows[f"{stem}+{suffix}"] = " ".join(stem + voiced)
    Path("pairs.tsv").write_text("".join(f"{word}\t{sr}\n" for word, sr in rows.items()))
    Path("rule.yaml").write_text(
        "{name: voicing, trigger: {position: coda, segments: [n]}, change: {t: d},"
        " target: {position: onset, segments: [t]}, controls: [l, ng]}"
    )
    options = [
        "data.train=pairs.tsv",
        "data.test=pairs.tsv",
        "data.max_words=null",
        "train.epochs=8",
    ]
    study = g2p.analyze(g2p.train("quick", [*tiny, *options]).folder, "rule.yaml", frames=30)
    assert study.summary["grammar"]["training_rate"] == 1
    assert all("n+t" in row["word"] or "l+t" in row["word"] for row in study.tables["items"])
    assert study.summary["behaviour"]["free_rate_difference"] > 0.95
    assert "/ng/" in caplog.text
    assert "of the 1,500 test words are also training words" in str(study)
