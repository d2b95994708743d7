import io
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fca_explore as fca


def random_table(n_rows, n_columns, n_values, seed):
    rng = np.random.default_rng(seed)
    cells = rng.integers(0, rng.integers(1, n_values + 1, n_columns) + 1, (n_rows, n_columns))
    return pd.DataFrame(cells, columns=[f"c{k}" for k in range(n_columns)])


tables = st.builds(
    random_table, st.integers(0, 24), st.integers(0, 7), st.integers(1, 5), st.integers(0, 2**16)
)


def column_sets(table):
    return [chosen for k in range(table.shape[1] + 1) for chosen in combinations(table, k)]


def rows_to_remove(rows, premise, conclusion):
    groups = defaultdict(Counter)
    for row in rows:
        groups[tuple(row[column] for column in premise)][row[conclusion]] += 1
    return sum(group.total() - max(group.values()) for group in groups.values())


def brute_force(table, tolerance=0):
    rows, found = table.to_dict("records"), []
    for premise in column_sets(table):
        for column in table.columns.drop(list(premise)):
            if not any(c == (column,) and set(p) < set(premise) for p, c, _ in found):
                error = rows_to_remove(rows, premise, column)
                found += [(premise, (column,), len(table) - error)] * (error <= tolerance)
    return found


def closure(table, premise):
    rows = table.to_dict("records")
    return tuple(column for column in table if not rows_to_remove(rows, premise, column))


def listed(rules):
    return [(rule.premise, rule.conclusion, rule.count) for rule in rules]


@pytest.mark.parametrize("algorithm", ["auto", "titanic"])
@settings(max_examples=120)
@given(tables)
def test_dependencies_equal_brute_force(algorithm, table):
    assert listed(fca.functional_dependencies(table, algorithm=algorithm)) == brute_force(table)


@settings(max_examples=120)
@given(tables, st.sampled_from(["0.05", "0.1", "0.25", "0.5", "1"]))
def test_approximate_dependencies_equal_brute_force(table, share):
    rules = fca.functional_dependencies(table, float(share))
    assert listed(rules) == brute_force(table, Fraction(share) * len(table))
    for rule in list(rules)[-3:]:
        rest = table.drop(rule.exceptions().index)
        assert len(rest) == rule.count
        assert rows_to_remove(rest.to_dict("records"), rule.premise, *rule.conclusion) == 0


@given(tables)
def test_keys_and_closed_sets_equal_brute_force(table):
    closures = {chosen: closure(table, chosen) for chosen in column_sets(table)}
    keys = [chosen for chosen, closed in closures.items() if closed == tuple(table)]
    assert fca.candidate_keys(table) == [k for k in keys if not any({*o} < {*k} for o in keys)]
    lat = fca.dependency_lattice(table)
    assert sorted(lat.intents) == sorted(set(closures.values()))
    for pair in lat.context.objects:
        first, second = (table.iloc[int(row)] for row in pair.split(" ~ "))
        assert lat.context.intension(pair) == tuple(table.columns[first == second])


def test_more_columns_than_a_word_has_bits():
    table = random_table(5, 70, 4, seed=1)
    differ = [(table.iloc[a] != table.iloc[b]).to_numpy() for a, b in combinations(range(5), 2)]
    aim = 68
    must_hit = [sum(1 << int(k) for k in np.flatnonzero(row)) for row in differ if row[aim]]
    minimal = {0}
    for edge in must_hit:  # Berge's algorithm
        members = [1 << k for k in range(70) if edge >> k & 1 and k != aim]
        kept = {chosen for chosen in minimal if chosen & edge}
        grown = {chosen | member for chosen in minimal - kept for member in members}
        minimal = kept | {g for g in grown if not any(k & g == k for k in kept)}
    found = fca.functional_dependencies(table).filter(conclusion=f"c{aim}")
    assert len(minimal) > 50
    assert sorted(sum(1 << int(c[1:]) for c in rule.premise) for rule in found) == sorted(minimal)


def test_more_difference_sets_than_the_first_buffer_holds():
    # One row for each set of 9 among 18 columns makes each set of 10 a key.
    rows = np.zeros((48_621, 18), np.int64)
    for number, chosen in enumerate(combinations(range(18), 9), 1):
        rows[number, chosen] = number
    keys = fca.candidate_keys(pd.DataFrame(rows))
    assert keys == list(combinations(map(str, range(18)), 10))


def test_mushroom(mushroom):
    rules = fca.functional_dependencies(mushroom)
    assert len(rules) == 3584
    assert str(rules[0]) == "{} -> {veil type}"
    fca.set_threads(1)
    try:
        assert listed(fca.functional_dependencies(mushroom.table)) == listed(rules)
    finally:
        fca.set_threads(None)


def test_missing_values_are_equal_unless_asked():
    table = pd.DataFrame({"a": [None, np.nan, "x"], "b": [1, 2, 3], "c": [pd.NA, pd.NA, 5]})
    assert fca.candidate_keys(table) == [("b",)]
    assert "{a} -> {c}" in map(str, fca.functional_dependencies(table))
    assert fca.candidate_keys(table, missing="distinct") == [("a",), ("b",), ("c",)]


def test_the_error_is_read_as_typed():
    table = pd.DataFrame({"a": [0] * 71 + list(range(1, 30))})  # 0.29 * 100 is 28.999...
    assert len(fca.functional_dependencies(table, 0.29)) == 1
    assert len(fca.functional_dependencies(table, 0.28)) == 0


def test_later_changes_to_the_table_do_not_reach_the_rules():
    table = pd.DataFrame({"a": [1, 1, 1, 2]})
    rule = fca.functional_dependencies(table, 0.25)[0]
    table.loc[3, "a"] = 9
    assert rule.exceptions()["a"].tolist() == [2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"max_error": 5}, "max_error=0.05"),
        ({"max_error": 0.1, "algorithm": "titanic"}, "exact dependencies only"),
        ({"algorithm": "titanik"}, "Did you mean 'titanic'"),
        ({"missing": "same"}, "'equal', 'distinct'"),
        ({"max_results": 0}, "from 1"),
        ({"max_results": 5}, "more than 5 dependencies"),
        ({"max_results": 5, "algorithm": "titanic"}, "more than 5"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(ValueError, match=message):
        fca.functional_dependencies(random_table(8, 7, 4, seed=0), **arguments)


def test_cells_that_cannot_be_compared():
    with pytest.raises(ValueError, match="column 'tags'"):
        fca.functional_dependencies(pd.DataFrame({"tags": [[1], [2]]}))


STAFF = "id,team,room\n1,web,11\n2,web,11\n3,data,20\n4,data,21\n"


def test_the_column_of_names_counts(tmp_path):
    (path := tmp_path / "staff.csv").write_text(STAFF)
    frame = pd.read_csv(path)
    expected = list(map(str, fca.functional_dependencies(frame)))
    for table in path, io.StringIO(STAFF), fca.read_context(path), fca.as_context(frame):
        assert fca.candidate_keys(table) == [("id",)]
        assert list(map(str, fca.functional_dependencies(table))) == expected
    assert fca.candidate_keys(io.StringIO("id,p,q\n1,X,\n2,x,\n3,,X\n")) == [("id",)]
    assert fca.candidate_keys(io.StringIO(",p,q\nu,X,\nv,x,\nw,,X\n")) == [("p",), ("q",)]


def test_a_projection_has_only_the_columns_that_it_kept():
    ctx = fca.read_context(io.StringIO(STAFF))
    assert fca.candidate_keys(ctx.project("team")) == [("team",)]
    assert fca.candidate_keys(ctx.project("team").select("room > 11")) == [()]
    assert fca.candidate_keys(ctx.select("room > 11")) == [("id",), ("room",)]


def test_no_cell_of_a_file_is_lost_to_its_type():
    rows = [f"{code},{code}x\n" for code in [*range(100, 140), "85123A", "POST"]]
    table = io.StringIO("code,item\n" + "".join(rows))
    assert fca.candidate_keys(table) == [("code",), ("item",)]


def test_advice_on_reading_says_where_its_option_goes():
    with pytest.raises(ValueError, match=r"dayfirst=.*fca\.read_context"):
        fca.candidate_keys(io.StringIO("day,n\n01/02/2024,5\n03/04/2024,7\n"))


def test_files_without_a_table(tmp_path):
    ctx = fca.datasets.load("planets")
    ctx.write(tmp_path / "planets.cxt")
    assert fca.candidate_keys(tmp_path / "planets.cxt") == fca.candidate_keys(ctx.to_dataframe())
