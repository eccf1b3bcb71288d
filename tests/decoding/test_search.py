import torch
from toy_networks import close, make

from g2p.decoding.search import beam_search, search


@torch.no_grad()
def test_the_shortcut_equals_the_plain_beam():
    networks = [make()]
    networks[0].generator.weight *= 6  # Sure of some words, and not of others.
    source = torch.randint(3, 9, (64, 3), generator=torch.Generator().manual_seed(0))
    quick, plain, greedy = (
        search(networks, source, 5),
        beam_search(networks, source, 5),
        search(networks, source, 1),
    )
    close(quick.scores, plain.scores)
    assert [[n for n in ids if n > 2] for ids in quick.ids[:, 0].tolist()] == [
        [n for n in ids if n > 2] for ids in plain.ids[:, 0].tolist()
    ]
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
