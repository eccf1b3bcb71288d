import pytest
import torch

from g2p.corpus.vocabulary import Vocabulary
from g2p.networks.others.ngrams import Ngrams
from g2p.phonology.korean.language import Korean
from g2p.phonology.language import Language, Place


@pytest.mark.parametrize("language", [Korean(boundaries=True, stratum=True), Language("letters")])
def test_an_ngram_is_made_of_whole_written_characters(language):
    words = ["닭과-옷", "닭왜-옷", "달과-옷"]
    words = [word.replace("-", "") if language.script == "letters" else word for word in words]
    urs = list(map(language.underlying, words))
    vocabulary = Vocabulary.of(urs)
    ngrams = Ngrams(3, list(map(language.place, vocabulary.symbols)), 1)
    keys = ngrams.keys(torch.from_numpy(vocabulary.encode(urs)))
    by_syllable = [keys[:, n, : len(ur)].unique_consecutive(dim=1) for n, ur in enumerate(urs)]
    # Rows are the syllable, it with the one before, and it with both neighbours.
    assert (by_syllable[0] == by_syllable[1]).int().tolist() == [[1, 0, 1], [1, 0, 0], [0, 0, 0]]
    assert (by_syllable[0] == by_syllable[2]).int().tolist() == [[0, 1, 1], [0, 0, 1], [0, 0, 1]]


def test_saved_ngram_weights_keep_their_slots():
    ngrams, prime, key, expected = Ngrams(3, [Place.FIRST] * 3, 1), 2**31 - 1, 1, []
    for symbol in (4, 3, 5):  # The middle letter, the one before, and the one after.
        key = (key + pow(48271, symbol, prime)) * 1000003 % prime
        expected.append(key % 2**20)
    assert ngrams.keys(torch.tensor([[3, 4, 5, 2]]))[:, 0, 1].tolist() == expected
