"""Arrays of forms do what lists of tuples would."""

from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from g2p.corpus.arrays import Forms, Pair, Pairs

SYMBOL = st.sampled_from(["a", "b", "tɕ", "𝼀"])
FORM = st.lists(SYMBOL, max_size=4).map(tuple)
FORMS = st.lists(FORM, max_size=6)


@given(FORMS, FORMS)
def test_joining_taking_counting_and_sharing(first, second):
    both = Forms.of(first) + Forms.of(second)
    assert list(both) == first + second
    assert list(both.take(slice(None, None, -2))) == (first + second)[::-2]
    assert both.take(np.arange(len(first))).counts() == Counter(sum(first, ()))
    assert Forms.of(first).shared(second) == set(first) & set(second)


@given(FORMS, st.lists(st.sets(SYMBOL), min_size=1, max_size=3))
def test_a_run_is_found_within_a_form_and_never_across_two(forms, run):
    expected = [
        any(
            all(form[start + n] in members for n, members in enumerate(run))
            for start in range(len(form) - len(run) + 1)
        )
        for form in forms
    ]
    assert Forms.of(forms).hold(run).tolist() == expected


@given(st.lists(st.text("ab가𝼀", max_size=4), max_size=5))
def test_a_character_may_become_no_symbol_or_several(words):
    table = {"a": (), "b": ("b",), "가": ("k", "a"), "𝼀": ("b", "b", "a")}
    expected = [sum(map(table.get, word), ()) for word in words]
    assert list(Forms.of_characters(words).rewrite(table.get)) == expected


def test_pairs_keep_their_variants():
    given = [Pair("x", ("a",), ("b",), (("c",), ("d", "e"))), Pair("y", ("f",), ("g",))]
    pairs = Pairs.of(given)
    assert [*pairs, pairs[-1]] == [*given, given[-1]]
    assert list((pairs + Pairs.of()).where(str.isalpha)[:1]) == given[:1]
    assert [(p.word, *p.sr) for p in pairs.one_by_one()] == [
        ("x", "b"),
        ("x", "c"),
        ("x", "d", "e"),
        ("y", "g"),
    ]
