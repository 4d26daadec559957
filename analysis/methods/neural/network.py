"""The network: frozen lower and trainable upper encoder layers, and label, span and link heads."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from analysis.methods.neural.spans import SpanScorer
from analysis.methods.neural.windows import Window
from annotation.kinds.answers import NEGATIVE, NEUTRAL, POSITIVE, Span

# About 400 MB for a base-sized encoder.
_MAX_CACHED_TOKENS = 250_000

# The classes of a link between a phrase and a target. None means no link.
OUTCOMES = (None, POSITIVE, NEGATIVE, NEUTRAL)
_SIZE = 384
_LINK_SIZE = 192
_DISTANCES = (-16, -10, -7, -5, -3, -2, -1, 0, 1, 2, 3, 5, 7, 10, 16)


class Layers(nn.Module):
    """In training, the frozen layers' output is cached, so it is computed once for all epochs."""

    def __init__(self, encoder: Any, learning: int) -> None:
        super().__init__()
        layers = encoder.encoder.layer
        self.size: int = encoder.config.hidden_size
        self.embeddings = encoder.embeddings.requires_grad_(False)
        self.lower = layers[:-learning].requires_grad_(False)
        self.upper = layers[-learning:]
        self._cache: dict[tuple[int, ...], Tensor] = {}
        self._room = 0

    def train(self, mode: bool = True) -> "Layers":
        super().train(False)
        self.upper.train(mode)
        self._cache, self._room = {}, _MAX_CACHED_TOKENS if mode else 0
        return self

    def forward(self, windows: Sequence[Window]) -> tuple[Tensor, Tensor]:
        """Each token's hidden state, and the mask of tokens that are not padding."""
        rows = [tuple(window.ids) for window in windows]
        new = self._read([row for row in rows if row not in self._cache])
        for row, states in new.items():
            if len(row) <= self._room:
                self._cache[row], self._room = states.half(), self._room - len(row)
        below = [self._cache[row] if row in self._cache else new[row] for row in rows]
        states = pad_sequence([each.float() for each in below], batch_first=True)
        mask = self._padded(rows) >= 0
        is_rounded = self.upper.training and _has_native_bfloat16(states.device)
        with torch.autocast(states.device.type, torch.bfloat16, enabled=is_rounded):
            return _through(self.upper, states, mask).float(), mask

    def _read(self, rows: Sequence[tuple[int, ...]]) -> dict[tuple[int, ...], Tensor]:
        if not rows:
            return {}
        ids = self._padded(rows)
        states = _through(self.lower, self.embeddings(input_ids=ids.clamp(min=0)), ids >= 0)
        return {row: each[: len(row)] for row, each in zip(rows, states, strict=True)}

    def _padded(self, rows: Sequence[tuple[int, ...]]) -> Tensor:
        ids = pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=-1)
        return ids.to(next(self.parameters()).device)


def _has_native_bfloat16(device: torch.device) -> bool:
    """Native bfloat16 trains over twice as fast, but emulated bfloat16 is slower."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _through(layers: nn.ModuleList, states: Tensor, mask: Tensor) -> Tensor:
    for layer in layers:
        states = layer(states, attention_mask=mask[:, None, None])
    return states


class SpanLink(NamedTuple):
    """Spans are first and last tokens. `target` is None if implicit, and for opinion words."""

    window: int
    phrase: Span
    target: Span | None


class Encoded(NamedTuple):
    labels: Tensor
    states: Tensor
    counts: Tensor


class LinkScorer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.phrase = nn.Linear(3 * _SIZE, _LINK_SIZE)
        self.target = nn.Linear(3 * _SIZE, _LINK_SIZE)
        self.between = nn.Linear(_SIZE, _LINK_SIZE)
        self.distance = nn.Embedding(len(_DISTANCES) + 1, _LINK_SIZE)
        self.stated = nn.Linear(2 * _LINK_SIZE, len(OUTCOMES))
        self.implicit = nn.Linear(_LINK_SIZE, len(OUTCOMES))
        nn.init.normal_(self.distance.weight, std=0.3)

    def forward(self, states: Tensor, links: Sequence[SpanLink]) -> Tensor:
        rows = [(w, *phrase, *(target or phrase), bool(target)) for w, phrase, target in links]
        table = torch.tensor(rows, device=states.device)
        window, first, last, target_first, target_last, is_stated = table.unbind(1)
        before = nn.functional.pad(states.cumsum(1), (0, 0, 1, 0))

        def mean(start: Tensor, end: Tensor) -> Tensor:
            return (before[window, end + 1] - before[window, start]) / (end + 1 - start)[:, None]

        def describe(start: Tensor, end: Tensor) -> Tensor:
            return torch.cat([states[window, start], states[window, end], mean(start, end)], -1)

        phrase = self.phrase(describe(first, last))
        target = self.target(describe(target_first, target_last))
        left, right = last.minimum(target_last), first.maximum(target_first)
        gap = (right - left) * (first - target_first).sign()
        distance = self.distance(torch.bucketize(gap, gap.new_tensor(_DISTANCES)))
        between = self.between(mean(left.minimum(right), left.maximum(right)))
        together = [(phrase + target + between + distance).relu(), phrase.tanh() * target.tanh()]
        stated = self.stated(torch.cat(together, -1))
        return torch.where(is_stated.bool()[:, None], stated, self.implicit(phrase.relu()))


class Heads(nn.Module):
    def __init__(self, size: int, labels: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.2)
        self.label = nn.Linear(size, labels)
        self.direct = nn.Linear(size, _SIZE)
        self.context = nn.LSTM(size, _SIZE // 2, batch_first=True, bidirectional=True)
        self.spans = SpanScorer(_SIZE)
        self.links = LinkScorer()

    def mark_states(self, encoded: Tensor, counts: Tensor) -> Tensor:
        packed = pack_padded_sequence(
            encoded, counts.clamp(min=1).cpu(), batch_first=True, enforce_sorted=False
        )
        context, _ = pad_packed_sequence(
            self.context(packed)[0], batch_first=True, total_length=encoded.shape[1]
        )
        states: Tensor = self.dropout(context + nn.functional.gelu(self.direct(encoded)))
        return states


class Network(nn.Module):
    """`opening` is the number of special tokens before a window's text."""

    def __init__(self, layers: Layers, labels: int, opening: int) -> None:
        super().__init__()
        self.layers, self.heads, self._opening = layers, Heads(layers.size, labels), opening

    def forward(self, windows: Sequence[Window]) -> Encoded:
        encoded, mask = self.layers(windows)
        encoded = self.heads.dropout(encoded)
        pooled = (encoded * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        counts = torch.tensor([len(window.offsets) for window in windows], device=mask.device)
        return Encoded(self.heads.label(pooled), encoded[:, self._opening :], counts)
