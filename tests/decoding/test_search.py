import pytest
import torch
from toy_networks import close, make

from g2p.decoding.search import beam_search, search


def symbols(ids):
    return ids[ids > 2].tolist()


def textbook_beam(network, source, width):
    """One word, no cache, and no output dropped before the end."""
    beam, limit = [(0.0, [])], 6 * len(source) + 8
    while any(ids[-1:] != [2] for _, ids in beam):
        longer = [(score, ids) for score, ids in beam if ids[-1:] == [2]]
        for score, ids in (item for item in beam if item[1][-1:] != [2]):
            options = network(source[None], torch.tensor([[*ids, 0]]))[0, -1].log_softmax(0)
            allowed = [2] if len(ids) + 1 == limit else range(2 if ids else 3, 9)
            longer += [(score + options[n].item(), [*ids, n]) for n in allowed]
        beam = sorted(longer, reverse=True)[:width]
    return beam


@torch.no_grad()
@pytest.mark.parametrize("best", [1, 3])
def test_the_beam_is_the_textbook_s(best):
    network = make()
    network.generator.weight *= 3
    source = torch.randint(3, 9, (30, 1), generator=torch.Generator().manual_seed(0))
    found = beam_search([network], source, 4, best)
    for word in range(0, 30, 6):
        scores, outputs = zip(*textbook_beam(network, source[word], 4)[:best], strict=True)
        assert found.scores[word].tolist() == pytest.approx(scores, abs=1e-4)
        assert list(map(symbols, found.ids[word])) == [ids[:-1] for ids in outputs]


@torch.no_grad()
def test_the_shortcut_gives_the_better_of_the_plain_beam_and_greedy():
    networks = [make()]
    networks[0].generator.weight *= 6  # Sure of some words, and not of others.
    source = torch.randint(3, 9, (64, 3), generator=torch.Generator().manual_seed(0))
    quick, plain, greedy = (
        search(networks, source, 5),
        beam_search(networks, source, 5),
        search(networks, source, 1),
    )
    close(quick.scores, plain.scores.maximum(greedy.scores))
    expected = [
        (wide if wide_score > score - 1e-3 else narrow)[0]
        for wide, wide_score, narrow, score in zip(*plain, *greedy, strict=True)
    ]
    assert list(map(symbols, quick.ids[:, 0])) == list(map(symbols, expected))
    assert (plain.scores > greedy.scores + 1e-3).any()


def test_greedy_search_is_a_beam_of_one_and_scores_as_the_whole_pass_does(network):
    source = torch.randint(3, 9, (200, 7), generator=torch.Generator().manual_seed(0))
    source[::3, 2:] = 0  # These reach their length limit sooner, so the batch shrinks.
    greedy, plain = search([network], source, 1), beam_search([network], source, 1)
    assert greedy.ids.where(greedy.ids > 2, 0).equal(plain.ids.where(plain.ids > 2, 0))
    close(greedy.scores, plain.scores)
    target = greedy.ids[:, 0]
    chosen = network(source, target).log_softmax(-1).gather(-1, target[..., None])[..., 0]
    close(chosen.where(target > 0, 0).sum(1), greedy.scores[:, 0])
