import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import fca_explore as fca
from fca_explore.core.progress import Progress
from fca_explore.streaming import parquet_stream, patterns

import naive
from scans import assert_same, mixed_table, small_batches  # noqa: F401
from strategies import contexts

pytestmark = pytest.mark.usefixtures("small_batches")
with_fixtures = settings(suppress_health_check=list(HealthCheck))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "rows.parquet"


@pytest.fixture
def both(path):
    def write_and_read(table, scales=None, group=100, memory=1 << 20, **options):
        table.to_parquet(path, row_group_size=group)
        scan = fca.scan(path, scales, memory=memory, **options)
        return scan, fca.read_context(path, scales=scales, **options)

    return write_and_read


def words(n_rows=1000, n_columns=6):
    cells = np.random.default_rng(0).choice(
        list("abcd"), (n_rows, n_columns), p=[0.6, 0.3, 0.09, 0.01]
    )
    cells[:4] = np.array(list("abcd"))[:, None]
    return pd.DataFrame(cells).add_prefix("c")


@with_fixtures
@given(ctx=contexts(), mincount=st.integers(0, 4), memory=st.sampled_from([0, 100, 10**6]))
def test_scans_follow_the_definition(both, ctx, mincount, memory):
    if ctx.attributes:
        scan, _ = both(ctx.to_dataframe(), group=3, memory=memory)
        naive.assert_lattice_of(scan.lattice(mincount=mincount), ctx, mincount)


@pytest.mark.parametrize("memory", [0, 1 << 20])
@pytest.mark.parametrize("group", [37, 128, 10_000])
def test_every_kind_of_column(both, group, memory):
    table = mixed_table().assign(
        small=np.linspace(0, 1, 600, dtype=np.float32),
        wait=pd.to_timedelta(np.arange(600) ** 2, "s"),
        day=lambda t: t["seen"].dt.date,
        zoned=lambda t: t["seen"].dt.tz_localize("Asia/Tokyo"),
        iso=lambda t: t["seen"].astype(str),
        flag=pd.array([True, False, None] * 200),
        count=pd.array([1, 2, None, 5] * 150),
        basket=[["tea"], ["tea", "milk"], [], None] * 150,
        nothing=None,
    )
    scan, ctx = both(table, group=group, memory=memory)
    assert_same(scan, ctx, 0.25)
    assert scan.scales.to_json() == ctx.scales.to_json()
    assert scan.columns == ctx.columns


@pytest.mark.parametrize(
    "scales",
    [
        {"weight": fca.scales.bins(quantiles=7), "seen": "weekday", "swims": "dichotomic"},
        {"weight": "interordinal", "seen": "month", "cap color": "contranominal"},
        {"weight": fca.scales.ordinal([10, 20]), "seen": "dichotomic", "id": "bins"},
        {"seen": "year", "tags": "ignore", "remark": fca.scales.multi_valued("x")},
        {"weight": "biordinal", "legs": fca.Context([[1], [1], [0]], [0, 2, 4], ["few"])},
    ],
)
def test_scales_are_fixed_over_all_rows(both, scales):
    assert_same(*both(mixed_table(), scales), 0.3)


@settings(with_fixtures, max_examples=30)
@given(seed=st.integers(0, 2**16), quantiles=st.sampled_from([None, 2, 3, 10]))
def test_cuts_are_those_of_the_whole_column(both, seed, quantiles):
    rng = np.random.default_rng(seed)
    spread = rng.standard_cauchy(400) * 10.0 ** rng.integers(-3, 9) + rng.choice([0, 1e9])
    ties = rng.choice([0.0, -0.0, np.inf, np.nan, *spread[:2]], rng.choice([0, 50, 500]))
    table = pd.DataFrame({"x": rng.permutation(np.append(spread, ties))})
    scan, ctx = both(table, fca.scales.bins(quantiles=quantiles))
    assert scan.attribute_counts.equals(ctx.attribute_counts)


def test_the_scales_of_other_rows(both):
    table = mixed_table()
    scales = fca.Context.from_dataframe(table[:200].drop(columns="answer")).scales
    assert_same(*both(table, scales))
    with pytest.raises(ValueError, match="no column 'age'"):
        both(table.drop(columns="age"), scales)


def test_names_are_no_attributes(both):
    table = words(100)
    assert_same(*both(table.set_axis([f"row {k}" for k in range(100)]).assign(id=range(100))))
    assert_same(*both(table.assign(name=[f"n{k}" for k in range(100)])))
    for objects in "c1", False:
        assert_same(*both(table.assign(id=range(100)), objects=objects))
    for n_users in 60, 70:
        users = pd.DataFrame({"user_id": np.arange(100) % n_users})
        assert_same(*both(users.join(table)))


def test_one_pass_serves_every_threshold_projection_and_having(both):
    scan, ctx = both(words())
    for minsupp in 0.5, 0.05, 0:
        assert scan.lattice(minsupp).intents == ctx.lattice(minsupp).intents
    assert_same(scan.project(["c1", "c3: a"]), ctx.project(["c1", "c3: a"]), 0)
    assert_same(scan.select(having=["c0: a", "c2: b"]), ctx.select(having=["c0: a", "c2: b"]))
    assert scan.largest_iceberg(40) == ctx.largest_iceberg(40)
    assert scan.passes == 1
    chosen = scan.select("c0 != c1")
    for minsupp in 0.5, 0.05:
        assert_same(chosen, ctx.select("c0 != c1"), minsupp)
    assert scan.passes == 2


def test_only_frequent_attributes_need_to_fit(both):
    scan, ctx = both(words(), memory=64 * 24)
    assert_same(scan, ctx, 0.5)
    assert_same(scan, ctx, 0.55)
    assert scan.passes == 2


def test_without_memory_each_level_is_a_pass(both):
    scan, ctx = both(words(), memory=0)
    assert_same(scan, ctx, 0.05)
    assert scan.passes == ctx.titanic(0.05).passes
    assert scan.largest_iceberg(40) == ctx.largest_iceberg(40)


@pytest.mark.parametrize("memory", [0, 1 << 22])
def test_more_attributes_than_are_kept_to_spare(both, monkeypatch, memory):
    monkeypatch.setattr(patterns, "_LOOKUP_WORDS", 100)
    monkeypatch.setattr(patterns, "_CHUNK_WORDS", 200)
    cells = np.random.default_rng(0).integers(0, 130, (500, 3))
    scan, ctx = both(pd.DataFrame(cells).add_prefix("c"), "nominal", memory=memory)
    assert_same(scan, ctx, 0.004)
    assert_same(scan.select("c0 < 60"), ctx.select("c0 < 60"), 0.005)


@pytest.mark.parametrize("memory", [0, 1 << 20])
@pytest.mark.parametrize(
    "where",
    [
        "`cap color` == 'red' and age > 10",
        "`cap color` != 'red' or weight.isna()",
        "size >= 'M' and kind in ['a'] and swims",
        "`age: < 10` or `legs: 2`",
        "seen.dt.year == 2021 and tags.str.contains('p') and abs(age - 9) < 4",
        "age > @limit and legs in @some",
        "age > 1000",
    ],
)
def test_selections_equal_those_in_memory(both, where, memory):
    limit, some = 20, [2, 4]  # noqa: F841
    scan, ctx = both(mixed_table(), memory=memory)
    scan, ctx = scan.select(where), ctx.select(where)
    assert_same(scan, ctx, 0.3)
    kept = ["legs", "size", "swims"]
    assert_same(scan.project(kept).select(having="swims"), ctx.project(kept).select(having="swims"))


@pytest.mark.parametrize(
    "where",
    [
        "age > age.mean()",
        "index < 5",
        "age in legs",
        "age.isin(legs)",
        "`cap color`.duplicated()",
        "age > age.median()",
    ],
)
def test_conditions_across_rows_are_refused(both, where):
    with pytest.raises(ValueError, match="one batch of rows at a time"):
        both(mixed_table(50))[0].select(where)


def test_a_bad_condition_fails_at_once_and_leaves_the_scan_usable(both):
    scan, ctx = both(words())
    with pytest.raises(ValueError, match="no column 'c9'"):
        scan.select("c9 == 'a'")
    with pytest.raises(ValueError, match="having="):
        scan.select(["c0: a"])
    assert_same(scan, ctx)


def test_patterns_folders_and_lists(tmp_path):
    table = words(300)
    for k in range(3):
        table[100 * k : 100 * k + 100].iloc[:, :: -1 if k else 1].to_parquet(tmp_path / f"{k}.pq")
    table[:0].to_parquet(tmp_path / "3.pq")
    (tmp_path / "_SUCCESS").touch()
    files = sorted(tmp_path.glob("*.pq"))
    for source in tmp_path, str(tmp_path / "*.pq"), [*files, files[0]]:
        assert_same(fca.scan(source), fca.Context.from_dataframe(table))
    table.drop(columns="c2").to_parquet(tmp_path / "4.pq")
    with pytest.raises(ValueError, match=r"4\.pq differ in their columns, such as 'c2'"):
        fca.scan(tmp_path)


def test_folders_that_name_a_column(tmp_path):
    table = words(300).assign(year=[2023, 2024, 2024] * 100)
    pq.write_to_dataset(pa.Table.from_pandas(table), tmp_path, partition_cols=["year"])
    scan, ctx = fca.scan(tmp_path), fca.Context.from_dataframe(table)
    assert_same(scan, ctx)
    assert_same(scan.select("year > 2023"), ctx.select("year > 2023"))


def test_a_file_that_changes_is_noticed(both, path):
    scan, _ = both(words(), memory=0)
    words(999).to_parquet(path)
    with pytest.raises(ValueError, match="has changed"):
        scan.lattice(0.1)


def test_bad_input(both, path, tmp_path):
    scan, _ = both(words())
    with pytest.raises(fca.LimitError, match="more than 10 concepts"):
        scan.lattice(max_concepts=10)
    for arguments, message in [
        ({"scales": {"c9": "nominal"}}, "no column 'c9'"),
        ({"scales": {"c0": "yes/no"}}, "does not fit the column 'c0'"),
        ({"objects": "who"}, "no column 'who'"),
        ({"memory": "1GB"}, "number of bytes"),
        ({"separator": ";"}, "for CSV files"),
        ({"sep": ";"}, "Did you mean 'separator'"),
    ]:
        with pytest.raises(ValueError, match=message):
            fca.scan(path, **arguments)
    path.write_bytes(path.read_bytes()[:-20])
    for source, message in [
        (path, "intact Parquet"),
        (tmp_path / "*.csv", "no file"),
        ([], "empty"),
        (words(), "from_dataframe"),
        (fca.datasets.path("planets"), "read_context"),
    ]:
        with pytest.raises(ValueError, match=message):
            fca.scan(source)


def test_exploring_a_scan(both):
    scan, ctx = both(words())
    explorer = fca.explore(scan, minsupp=0.3)
    explorer.minsupp = 0.2
    assert explorer.lattice == ctx.lattice(0.2)
    explorer.where, explorer.attributes = "c0 == 'b'", ["c1", "c2"]
    assert explorer.lattice == ctx.select("c0 == 'b'").project(["c1", "c2"]).lattice(0.2)
    assert scan.passes == 2


def test_counts_beyond_32_bits(both):
    scan, ctx = both(words())
    rows, times = scan._rows, 10**8
    kept, (n_rows, counts) = rows._patterns, rows.totals
    rows._patterns = patterns.Patterns(kept.rows, kept.weights * times, kept.attributes)
    rows.totals = n_rows * times, counts * times
    assert (scan.lattice(0.05).counts == ctx.lattice(0.05).counts * times).all()
    assert scan.select(having="c0: a").shape[0] == ctx.attribute_counts["c0: a"] * times


@pytest.mark.parametrize("memory", [0, 1 << 20])
def test_an_interrupted_pass_leaves_the_scan_usable(both, monkeypatch, memory):
    scan, ctx = both(words(), memory=memory)
    chosen = scan.select("c0 != c1")

    def interrupt(progress, done):
        if done > 300:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Progress, "update", interrupt)
        with pytest.raises(KeyboardInterrupt):
            chosen.lattice(0.1)
    assert_same(chosen, ctx.select("c0 != c1"), 0.1)


@pytest.mark.parametrize(("n_files", "n_batches"), [(1, 16), (32, 32)])
def test_the_bar_moves_in_steps_of_the_whole_scan(tmp_path, monkeypatch, n_files, n_batches):
    monkeypatch.setattr(parquet_stream, "_LEAST_BATCH", 1)
    files = [tmp_path / f"{number}.parquet" for number in range(n_files)]
    for file in files:
        pd.DataFrame({"a": range(32)}).to_parquet(file)
    sizes = []
    stream = parquet_stream.ParquetStream(files, None)
    stream.run("Reading", ["a"], lambda batch: batch.n_rows, sizes.append)
    assert sizes == [32 * n_files // n_batches] * n_batches
