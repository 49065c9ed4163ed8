"""One list that covers several, and how long a list may get before it loses its order."""

from skilllint.engine import limits
from skilllint.engine.domain.values import Items, Stretch, elements, join, many


def join_items(sequences: list[Items]) -> Items:
    """One list for several, which shares their common start: a command line grows by optional parts."""
    first = min(sequences, key=len)
    shared = len(first)
    for other in sequences:
        if other[:shared] != first[:shared]:
            shared = next(index for index in range(shared) if first[index] != other[index])
    tails = tuple(dict.fromkeys([sequence[shared:] for sequence in sequences]))
    if len(tails) == 1:
        return first
    return bounded((*first[:shared], Stretch(tails, weight=sum(map(weight, tails)))))


def unordered(sequences: list[Items]) -> Items:
    """One list for several, which keeps only their common start in order."""
    first = min(sequences, key=len)
    shared = next(
        (index for index, item in enumerate(first) if any(other[index] != item for other in sequences)), len(first)
    )
    rest = {id(item): item for sequence in sequences for item in sequence[shared:]}
    return (*first[:shared], many(join(elements(tuple(rest.values()))))) if rest else first


def bounded(items: Items) -> Items:
    """A list that was built up past any command line's length keeps its start and forgets the order of the rest."""
    if weight(items) <= 2 * limits.OPTIONS:
        return items
    kept = next(
        count
        for count in range(min(len(items), limits.OPTIONS // 2), -1, -1)
        if weight(items[:count]) <= limits.OPTIONS // 2
    )
    return (*items[:kept], many(join(elements(items[kept:]))))


def weight(items: Items) -> int:
    total = len(items)
    for item in items:
        if type(item) is Stretch:
            total += item.weight
    return total
