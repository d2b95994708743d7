"""The canonical basis beside odis, and association rules beside pyfim and mlxtend, on one thread.

Every time runs from a ready-made input to the result, mining included, and results are compared
rule by rule. Against pyfim both sides give conclusions of one attribute; "as a table" adds
``to_dataframe``, which makes Python objects as the peers do. Each file given gets its canonical
basis. odis is not run on whole Mushroom. Mining for a name is timed from a ready lattice.
"""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

import fca_explore as fca
from benchmarks.harness import best_of, ms, print_table, random_context, ratio
from benchmarks.odis_peer import numbered, odis_context


def _basis(name: str, context: fca.Context, with_peer: bool = True) -> list[Any]:
    ours, basis = best_of(context.canonical_basis)
    as_table = best_of(lambda: context.canonical_basis().to_dataframe())[0]
    row = [name, len(basis), ms(ours), ms(as_table)]
    if not with_peer:
        return [*row, "", ""]
    peer, implications = best_of(odis_context(context).canonical_basis_optimised, runs=2)
    assert {(frozenset(i.premise), frozenset(i.conclusion)) for i in implications} == {
        (numbered(context, r.premise), numbered(context, r.premise + r.conclusion)) for r in basis
    }, f"odis finds another basis on {name}"
    return [*row, ms(peer), ratio(peer, ours)]


def _rules(name: str, job: Callable[[], fca.Rules], peer: float) -> list[Any]:
    ours, rules = best_of(job)
    as_table = best_of(lambda: job().to_dataframe(), 2)[0]
    times = ms(ours), ms(as_table), ms(peer)
    return [name, len(rules), *times, ratio(peer, ours), ratio(peer, as_table)]


def _beside_pyfim(context: fca.Context, count: int) -> list[Any]:
    import fim

    def job() -> fca.Rules:
        return context.lattice(mincount=count).rules(0.9, max_conclusion=1)

    rows = [context.intension(name) for name in context.objects]
    # Mode "o" takes the support of the whole rule, not of its premise; 2 is the least size.
    peer, found = best_of(lambda: fim.arules(rows, -count, 90, 2, report="a", mode="o"), runs=2)
    table = job().to_dataframe()
    ours = zip(table["conclusion"], table["premise"], table["count"].tolist(), strict=True)
    assert np.array_equal(
        np.sort([hash((head, frozenset(body), n)) for head, body, n in found]),
        np.sort([hash((head, frozenset(body), n)) for (head,), body, n in ours]),
    ), "pyfim finds other rules"
    del found, table, ours
    return _rules(f"pyfim, count {count:,}", job, peer)


def _beside_mlxtend(context: fca.Context, minsupp: float) -> list[Any]:
    from mlxtend.frequent_patterns import association_rules, fpgrowth

    def job() -> fca.Rules:
        return context.lattice(minsupp).rules(0.9)

    crosses = context.to_dataframe()
    mine = partial(fpgrowth, crosses, minsupp, use_colnames=True)
    with np.errstate(invalid="ignore"):  # mlxtend divides 0 by 0, and then discards the result
        peer, found = best_of(lambda: association_rules(mine(), min_threshold=0.9))
    sides = ["antecedents", "consequents"]
    both = job().to_mlxtend().merge(found, "outer", sides, suffixes=("", " (peer)"))
    # mlxtend divides rounded supports, and so can miss a rule of exactly the least confidence.
    both = both[both["confidence (peer)"].notna() | (both["confidence"] != 0.9)]
    for name in found.columns.drop(sides):
        assert np.allclose(both[name], both[f"{name} (peer)"]), f"mlxtend has another {name}"
    return _rules(f"mlxtend, minsupp {minsupp}", job, peer)


def _for_a_name(lattice: fca.Lattice, side: str, name: str) -> list[Any]:
    def filtered() -> fca.Rules:
        sized = lattice.rules(0.9, max_conclusion=1 if side == "conclusion" else None)
        return sized.filter(conclusion=name) if side == "conclusion" else sized.filter(premise=name)

    asked: dict[str, Any] = {side: name}
    ours, rules = best_of(lambda: lattice.rules(0.9, **asked))
    afterwards, expected = best_of(filtered, runs=2)
    assert rules == expected, f"filtering finds other rules for {name}"
    pruning, kept = best_of(rules.prune)
    times = ms(ours), ms(afterwards), ratio(afterwards, ours)
    return [f"{side} {name}", len(rules), *times, len(kept), ms(pruning)]


def run(files: list[Path]) -> None:
    fca.set_threads(1)
    mushroom = fca.datasets.load("mushroom")
    iceberg = mushroom.lattice(0.25)
    header = ["Mushroom at 25 %", "rules", "time", "by filtering", "vs filtering"]
    print_table(
        [*header, "pruned", "time to prune"],
        [_for_a_name(iceberg, "conclusion", "class"), _for_a_name(iceberg, "premise", "habitat")],
    )
    if missing := [name for name in ("odis", "fim", "mlxtend") if not find_spec(name)]:
        print(f"Not installed: {', '.join(missing)}. Use pip install --group peers")
        return
    workloads: list[Any] = [("random 50 x 50, 0.3", random_context(50, 50, 0.3))]
    workloads += [(path.name, fca.read_context(path)) for path in files]
    print_table(
        ["canonical basis", "implications", "time", "as a table", "odis", "vs odis"],
        (_basis(*workload) for workload in [*workloads, ("Mushroom", mushroom, False)]),
    )
    header = ["Mushroom's rules at 90 %", "rules", "time", "as a table", "peer"]
    print_table(
        [*header, "vs peer", "table vs peer"],
        [_beside_pyfim(mushroom, 842), _beside_mlxtend(mushroom, 0.3)],
    )
