"""Greedy and beam search, for one network or an ensemble."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from g2p.corpus.vocabulary import END, PAD, START
from g2p.networks.kernels import round_up
from g2p.networks.network import Network

_ROUNDING = 1e-3  # Two searches may score one output this much apart.


class Found(NamedTuple):
    ids: Tensor  # [word, rank, step], best first.
    scores: Tensor  # [word, rank]: log-probabilities.


def mix(logits: Sequence[Tensor]) -> Tensor:
    """An ensemble's log-probabilities: the mean of its members' probabilities."""
    each = [member.float().log_softmax(-1) for member in logits]
    return each[0] if len(each) == 1 else torch.stack(each).logsumexp(0) - math.log(len(each))


class _Decoder:
    """The networks' states, with a row for each output in the making."""

    def __init__(self, networks: Sequence[Network], source: Tensor) -> None:
        self.networks, self.states = networks, [network.encode(source) for network in networks]
        self.limits = 6 * (source != PAD).sum(1) + 8  # Only a model that cannot stop gets this far.
        self.soonest, self.limit = map(int, self.limits.aminmax())

    def options(self, last: Tensor, step: int) -> Tensor:
        """[row, symbol] log-probabilities of what may follow [row, 1] ids."""
        pairs = zip(self.networks, self.states, strict=True)
        options = mix([network.decode(last, state) for network, state in pairs])[:, 0]
        options[:, : END + (step == 0)] = -torch.inf
        if step + 1 >= self.soonest:
            options[step + 1 >= self.limits, END + 1 :] = -torch.inf
        return options

    def select(self, rows: Tensor) -> None:
        self.states = [state.select(rows) for state in self.states]
        self.limits = self.limits[rows]


def _rows_to_keep(done: Tensor) -> Tensor | None:
    """Dropping words copies the caches, so this is None until a smaller round batch will do."""
    remaining = round_up(len(done) - int(done.sum()))
    return done.argsort(stable=True)[:remaining] if remaining < len(done) else None


def greedy_search(networks: Sequence[Network], source: Tensor) -> tuple[Found, Tensor]:
    """The likeliest symbol at each step, and for each word whether a beam might do better.

    An output that outscores every prefix it passed over would lead any beam at every step.
    """
    decoder, count = _Decoder(networks, source), len(source)
    words, last = torch.arange(count, device=source.device), source.new_full((count, 1), START)
    ended, steps = last == END, []
    for step in range(decoder.limit):
        options = decoder.options(last, step)
        chosen, last = options.max(1, keepdim=True)
        rival = options.scatter_(1, last, -torch.inf).amax(1, keepdim=True)
        steps.append((words * decoder.limit + step, last, chosen, rival))
        ended |= last == END
        if (stay := _rows_to_keep(ended[:, 0])) is not None:
            if not len(stay):
                break
            words, last, ended = words[stay], last[stay], ended[stay]
            decoder.select(stay)
    places, *parts = map(torch.cat, zip(*steps, strict=True))
    ids, chosen, rival = (
        part.new_zeros(count, decoder.limit).put_(places, part)[:, : step + 1] for part in parts
    )
    over = (ids == END).cumsum(1) > (ids == END).long()  # The steps after a word's end.
    totals = chosen.masked_fill_(over, 0).cumsum(1)
    passed = (totals - chosen + rival).masked_fill_(over, -torch.inf).amax(1)
    return Found(ids.masked_fill_(over, PAD)[:, None], totals[:, -1:]), totals[:, -1] <= passed


def _rounded(indices: Tensor) -> Tensor:
    """Filled up to a round number with the last one."""
    return torch.cat([indices, indices[-1:].expand(round_up(len(indices)) - len(indices))])


def beam_search(
    networks: Sequence[Network],
    source: Tensor,
    beam: int,
    best: int = 1,
    floor: Tensor | None = None,
) -> Found:
    """The `best` likeliest outputs that a beam of this width finds for [word, source] ids.

    An output is given up once it scores below its word's `floor`.
    """
    decoder, count, device = _Decoder(networks, source), len(source), source.device
    found = Found(
        source.new_full((count, best, decoder.limit), PAD),
        torch.full((count, best), -torch.inf, device=device),
    )
    words, last = torch.arange(count, device=device), source.new_full((count, 1), START)
    # These four are [word, rank]. `rows` are the decoder's, which has none for an ended output.
    rows, ids, ended = words[:, None], source.new_empty(count, 1, 0), last == END
    scores = torch.zeros(count, 1, device=device)
    for step in range(decoder.limit):
        options = decoder.options(last, step)[rows]
        # An ended output stays in the beam, at no cost, until a better one pushes it out.
        options.masked_fill_(ended[..., None], -torch.inf)[..., END].masked_fill_(ended, 0)
        width, symbols = options.shape[1:]
        scores, choice = (scores[..., None] + options).flatten(1).topk(min(beam, width * symbols))
        if floor is not None:
            scores.masked_fill_(scores < floor[words], -torch.inf)
        origin, symbol = choice // symbols, choice % symbols
        ids = torch.cat([ids.take_along_dim(origin[..., None], 1), symbol[..., None]], -1)
        ended, parents = (symbol == END) | scores.isinf(), rows.gather(1, origin)
        done = ended[:, :best].all(1)  # Scores only fall, so nothing can overtake these.
        if done.any():
            kept = min(best, scores.shape[1])
            found.ids[words[done], :kept, : step + 1] = ids[done, :kept]
            found.scores[words[done], :kept] = scores[done, :kept]
            if done.all():
                break
            words, ids, scores, ended, parents = (
                x[~done] for x in (words, ids, scores, ended, parents)
            )
        is_growing = ~ended.flatten()
        growing = _rounded(is_growing.nonzero()[:, 0])
        decoder.select(parents.flatten()[growing])
        last = ids[..., -1].flatten()[growing, None]
        rows = (is_growing.cumsum(0) - 1).view_as(ended)
    return found._replace(ids=found.ids[..., : step + 1])


def search(networks: Sequence[Network], source: Tensor, beam: int, best: int = 1) -> Found:
    """What `beam_search` returns, sooner, or the greedy output where a beam loses sight of it.

    Only the words that need it get the wide search, and only for outputs that might beat that one.
    """
    if best > 1:
        return beam_search(networks, source, beam, best)
    found, unsure = greedy_search(networks, source)
    if beam == 1 or not unsure.any():
        return found
    words = _rounded(unsure.nonzero()[:, 0])
    wide = beam_search(networks, source[words], beam, floor=found.scores[words] - _ROUNDING)
    steps = max(found.ids.shape[-1], wide.ids.shape[-1])
    found, wide = (
        x._replace(ids=torch.nn.functional.pad(x.ids, (0, steps - x.ids.shape[-1]), value=PAD))
        for x in (found, wide)
    )
    is_found = wide.scores[:, 0].isfinite()
    for whole, part in zip(found, wide, strict=True):
        whole[words[is_found]] = part[is_found]
    return found
