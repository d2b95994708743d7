"""The definitions, written for the reader and not for speed."""

from itertools import combinations, compress


def rows(ctx):
    """Each object's attributes."""
    return [frozenset(compress(ctx.attributes, marks)) for marks in ctx.to_dataframe().to_numpy()]


def concepts(ctx, mincount=0):
    """Each frequent intent with its count. The intents are the intersections of rows."""
    held = rows(ctx)
    intents = {frozenset(ctx.attributes)}
    for row in held:
        intents |= {intent & row for intent in intents}
    counts = {intent: sum(intent <= row for row in held) for intent in intents}
    return {intent: count for intent, count in counts.items() if count >= mincount}


def covers(intents):
    """The pairs (upper, lower) with no intent between them."""
    pairs = set()
    for upper in intents:
        below = [other for other in intents if upper < other]
        pairs |= {(upper, lower) for lower in below if not any(other < lower for other in below)}
    return pairs


def assert_lattice_of(lat, ctx, mincount=0):
    """``lat`` has the context's frequent concepts, each once and after its parents."""
    expected = concepts(ctx, mincount)
    intents = [frozenset(intent) for intent in lat.intents]
    assert len(intents) == len(expected)
    assert dict(zip(intents, lat.counts.tolist(), strict=True)) == expected
    edges = [(intents[upper], intents[lower]) for upper, lower in lat.edges]
    assert len(edges) == len(set(edges))
    assert set(edges) == covers(expected)
    assert all(upper < lower for upper, lower in lat.edges)


def subsets(items):
    """All subsets as tuples, the smallest first."""
    return (chosen for size in range(len(items) + 1) for chosen in combinations(items, size))


def count(ctx, attributes):
    return len(ctx.extension(attributes))


def itemsets(ctx, mincount=0):
    """Each frequent itemset with its count, the smallest first."""
    held = rows(ctx)
    counts = {s: sum(row.issuperset(s) for row in held) for s in subsets(ctx.attributes)}
    return {items: n for items, n in counts.items() if n >= mincount}


def keys(ctx, mincount=0):
    """The frequent itemsets that have fewer objects than each proper subset."""
    counts = itemsets(ctx, mincount)
    return [s for s in counts if all(counts[s[:i] + s[i + 1 :]] > counts[s] for i in range(len(s)))]
