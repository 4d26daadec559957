"""Scores for every span, and a semi-Markov CRF in which overlapping spans compete."""

import torch
from torch import Tensor, nn

MAX_TOKENS = 32
ROLES = PHRASE, TARGET = 0, 1
_IMPOSSIBLE = -1e4
_SIZE = 64


class SpanScorer(nn.Module):
    """Its scores are indexed by window, role, last token, and length minus one."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.edges = nn.Linear(size, len(ROLES) * 3)
        self.firsts = nn.Linear(size, _SIZE * len(ROLES))
        self.lasts = nn.Linear(size, _SIZE * len(ROLES))
        self.lengths = nn.Embedding(MAX_TOKENS, _SIZE * len(ROLES))
        self.whole = nn.Linear(_SIZE * len(ROLES), len(ROLES))
        nn.init.normal_(self.lengths.weight, std=0.1)
        nn.init.constant_(self.whole.bias, -3)

    def forward(self, states: Tensor, counts: Tensor) -> Tensor:
        last = torch.arange(states.shape[1], device=states.device)
        extra = last[:MAX_TOKENS]
        start = last[:, None] - extra
        first = start.clamp(min=0)
        opens, closes, inside = self.edges(states).chunk(3, dim=-1)
        through = inside.cumsum(1)
        tagged = (opens + inside - through)[:, first] + (closes + through)[:, :, None]
        ends = self.firsts(states)[:, first] + self.lasts(states)[:, :, None] + self.lengths(extra)
        scores: Tensor = tagged + self.whole(ends.relu())
        possible = (start >= 0) & (last < counts[:, None])[:, :, None]
        return scores.masked_fill(~possible[..., None], _IMPOSSIBLE).permute(0, 3, 1, 2)


def log_partition(scores: Tensor) -> Tensor:
    """Summed over windows and roles: the log weight of all sets of spans that do not overlap."""
    # The totals up to each of the latest tokens, newest first.
    totals = torch.zeros_like(scores[:, :, 0])
    for ending in scores.unbind(2):
        newest = torch.cat([totals[..., :1], totals + ending], -1).logsumexp(-1, keepdim=True)
        totals = torch.cat([newest, totals[..., :-1]], -1)
    return totals[..., 0].sum()


def probabilities(scores: Tensor) -> Tensor:
    """The marginal probabilities of the spans: the gradient of the log partition function."""
    with torch.enable_grad():
        scores = scores.detach().requires_grad_()
        return torch.autograd.grad(log_partition(scores), scores)[0]
