"""Inner loops of the semantic distance: match words, reorder the shorter text, then edit.

Costs are integer hundredths, so that ties are exact and the distance is symmetric.
"""

import numpy as np

from analysis.methods.clustering.similarity import SAME
from analysis.methods.compiled import kernel

Array = np.ndarray

MAX_WORDS = 100

# ISD_I's weights: λ, ω1, ω2, γ2 and θ. Its γ1 is 2·ω1, so replacing a content word never costs
# less than deleting one word and inserting another, and needs no step of its own.
MOVE, ADD_CONTENT, ADD_OTHER, REPLACE_OTHER, SYNONYM = 4, 27, 5, 9, 1
# Costs are multiplied by this. The remainder counts near-synonyms, which is all that ISD_II needs.
_SCALE = 128


@kernel
def compare(
    text: int,
    others: Array,
    words: Array,
    starts: Array,
    content: Array,
    class_starts: Array,
    classes: Array,
    member_starts: Array,
    members: Array,
    strengths: Array,
    table: Array,
    only_synonyms: bool,
) -> Array:
    """DIS from one text to each of the others. `table` is all zeros, before and after."""
    own = words[starts[text] : starts[text + 1]]
    spans, alike = _index(own, class_starts, classes, member_starts, members, strengths, table)
    distances = np.empty(len(others), np.float32)
    pairs = np.empty((4, MAX_WORDS * MAX_WORDS), np.int32)
    scratch = np.empty((5, max(MAX_WORDS, SAME + 1)), np.int32)
    for number in range(len(others)):
        other = words[starts[others[number]] : starts[others[number] + 1]]
        own_leads = _leads(own, other)
        count = _alike_pairs(other, own_leads, spans, alike, pairs)
        longer, shorter = (own, other) if own_leads else (other, own)
        taken_by, partner = scratch[1, : len(longer)], scratch[2, : len(shorter)]
        _match(pairs, count, taken_by, partner, scratch[4])
        moves = _reorder(taken_by, partner, scratch[0], scratch[3])
        cost = _edit(longer, shorter, content, pairs, count, scratch)
        hundredths = MOVE * moves + cost // _SCALE
        distances[number] = cost % _SCALE if only_synonyms else hundredths / 100
    return distances


@kernel
def _index(
    own: Array,
    class_starts: Array,
    classes: Array,
    member_starts: Array,
    members: Array,
    strengths: Array,
    table: Array,
) -> tuple[Array, Array]:
    """For each vocabulary word, a range of (strength, position of a similar word in `own`)."""
    spans = np.zeros(len(table) + 1, np.int32)
    for place in range(len(own)):
        for shared in classes[class_starts[own[place]] : class_starts[own[place] + 1]]:
            for word in members[member_starts[shared] : member_starts[shared + 1]]:
                spans[word + 1] += table[word, place] == 0
                table[word, place] = max(table[word, place], strengths[shared])
    alike = np.empty((spans.sum(), 2), np.uint8)
    end = 0
    for word in range(len(table)):
        for place in range(len(own) if spans[word + 1] else 0):
            if table[word, place]:
                alike[end, 0], alike[end, 1] = table[word, place], place
                table[word, place] = 0
                end += 1
        spans[word + 1] = end
    return spans, alike


@kernel(inline="always")
def _leads(own: Array, other: Array) -> bool:
    """Whether `own` is treated as the longer text. Ties go to the one that sorts later."""
    if len(own) != len(other):
        return len(own) > len(other)
    for place in range(len(own)):
        if own[place] != other[place]:
            return bool(own[place] > other[place])
    return True


@kernel(inline="always")
def _alike_pairs(other: Array, own_leads: bool, spans: Array, alike: Array, pairs: Array) -> int:
    """Fill `pairs` with strengths, positions in the longer text and positions in the shorter."""
    count = 0
    for there in range(len(other)):
        for entry in range(spans[other[there]], spans[other[there] + 1]):
            pairs[0, count] = alike[entry, 0]
            pairs[1, count] = alike[entry, 1] if own_leads else there
            pairs[2, count] = there if own_leads else alike[entry, 1]
            count += 1
    return count


@kernel(inline="always")
def _match(pairs: Array, count: int, taken_by: Array, partner: Array, first: Array) -> None:
    """Match positions in the longer and the shorter text. Unmatched ones get -1.

    The most similar words are matched first. In a tie each word takes the earliest free position,
    so the matching is the same from either text.
    """
    taken_by[:] = -1
    partner[:] = -1
    # A counting sort, with a linked list of pairs for each strength.
    first[:] = -1
    for pair in range(count - 1, -1, -1):
        pairs[3, pair], first[pairs[0, pair]] = first[pairs[0, pair]], pair
    for strength in range(SAME, 0, -1):
        pair = first[strength]
        while pair >= 0:
            there, here = pairs[1, pair], pairs[2, pair]
            if taken_by[there] < 0 and partner[here] < 0:
                taken_by[there], partner[here] = here, there
            pair = pairs[3, pair]


@kernel(inline="always")
def _reorder(taken_by: Array, partner: Array, moved_to: Array, tails: Array) -> int:
    """Put matched words in their partners' order, and return the number of moves."""
    for place in range(len(partner)):
        moved_to[place] = place
    matched = rising = slot = 0
    for here in taken_by:
        if here >= 0:
            while partner[slot] < 0:
                slot += 1
            moved_to[here] = slot
            slot += 1
            matched += 1
            end = rising
            while end and tails[end - 1] > here:
                end -= 1
            tails[end] = here
            rising = max(rising, end + 1)
    return matched - rising


@kernel(inline="always")
def _edit(
    longer: Array, shorter: Array, content: Array, pairs: Array, count: int, scratch: Array
) -> int:
    """The minimum edit cost: deleting and inserting every word, minus the best savings."""
    moved_to, plain, gains, best, first = scratch[0], scratch[1], scratch[2], scratch[3], scratch[4]
    total = 0
    for place in range(len(shorter)):
        total += _cost_of_adding(content[shorter[place]])
        plain[moved_to[place]] = 0 if content[shorter[place]] else 2 * ADD_OTHER - REPLACE_OTHER
        best[place] = gains[place] = 0
    # Make a linked list of each row's pairs.
    first[: len(longer)] = -1
    for pair in range(count):
        pairs[3, pair], first[pairs[1, pair]] = first[pairs[1, pair]], pair

    saved = 0
    for row in range(len(longer)):
        is_content = content[longer[row]]
        total += _cost_of_adding(is_content)
        if is_content and first[row] < 0:
            continue
        scale = 0 if is_content else _SCALE
        pair = first[row]
        while pair >= 0:
            place = pairs[2, pair]
            both = _cost_of_adding(is_content) + _cost_of_adding(content[shorter[place]])
            gains[moved_to[place]] = both - (0 if pairs[0, pair] == SAME else SYNONYM * _SCALE + 1)
            pair = pairs[3, pair]
        saved = diagonal = 0
        for column in range(len(shorter)):
            above, gain = best[column], max(gains[column], plain[column] * scale)
            saved = max(saved, max(above, diagonal + gain))
            best[column], gains[column], diagonal = saved, 0, above
    return total - saved


@kernel(inline="always")
def _cost_of_adding(is_content: bool) -> int:
    return _SCALE * (ADD_CONTENT if is_content else ADD_OTHER)
