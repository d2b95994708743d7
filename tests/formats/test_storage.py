import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fca_explore as fca
from fca_explore.formats import table_arrow

import naive
from strategies import contexts, subsets

SAVED = Path(__file__).parents[1] / "saved"
PETS = pd.DataFrame(
    {
        "name": ["Rex", "007", 'R&D "x"', "Мурка", "Nemo"],
        "kind": ["dog", "dog", "cat", "cat", None],
        "age": [3.5, 11.0, np.nan, 7.25, 1.0],
        "tame": [True, True, False, True, False],
        "seen": pd.to_datetime(["2020-01-01", "2021-06-30", None, "2020-03-03", "2022-02-02"]),
    }
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("saved") / "lattice.fca"


def reloaded(lat, path, **options):
    lat.save(path, **options)
    return fca.load_lattice(path)


@given(contexts(), st.integers(0, 4), st.booleans(), st.data())
def test_a_loaded_lattice_projects_and_selects(path, ctx, mincount, objects, data):
    lat = reloaded(ctx.lattice(mincount=mincount), path, objects=objects)
    naive.assert_lattice_of(lat, ctx, mincount)
    assert lat.context == (ctx if objects else None)
    kept = data.draw(subsets(lat.attributes))
    naive.assert_lattice_of(lat.project(kept), ctx.project(kept), mincount)
    if len(lat):
        having = data.draw(st.sampled_from(lat.intents))
        naive.assert_lattice_of(lat.select(having=having), ctx.select(having=having), mincount)


@given(contexts())
def test_a_whole_lattice_gives_its_rows_back(path, ctx):
    rows = naive.rows(reloaded(ctx.lattice(), path, objects=False).to_context())
    assert sorted(map(sorted, rows)) == sorted(map(sorted, naive.rows(ctx)))


def test_the_table_and_its_scales_come_along(path):
    ctx = fca.Context.from_dataframe(PETS.assign(note=[1, "a", None, 2.5, "a"]))
    lat = reloaded(ctx.lattice(1 / 5), path)
    assert (lat.minsupp, lat.columns) == (0.2, ctx.columns)
    assert lat.context.scales.to_json() == ctx.scales.to_json()
    pd.testing.assert_frame_equal(lat.context.table, ctx.table, check_column_type=False)
    assert lat.select("age > 5") == ctx.select("age > 5").lattice(1 / 5)


def test_patterns_without_the_data(mushroom, path):
    whole = mushroom.lattice(0.55)
    lat = reloaded(whole, path, objects=False)
    with zipfile.ZipFile(path) as archive:
        assert b"odor" not in b"".join(map(archive.read, archive.namelist()))
    assert lat.draw(0.95).keys == whole.draw(0.95).keys
    assert list(lat.luxenburger_basis(0.95)) == list(whole.luxenburger_basis(0.95))
    assert len(lat.iceberg(0.7)) == 12
    assert lat.support(["veil color: white", "gill spacing: close"]) == 6632 / 8416
    with pytest.raises(ValueError, match=r"minsupp=0.5958\) would be exact"):
        lat.select(having="ring number: one")
    exact = lat.select(having="ring number: one", minsupp=0.5958)
    assert exact == mushroom.select(having="ring number: one").lattice(0.5958)


def test_version_1_opens():
    ctx = fca.Context.from_dataframe(PETS, {"age": fca.scales.bins([5]), "seen": "year"})
    lat = fca.load_lattice(SAVED / "version-1.fca")
    naive.assert_lattice_of(lat, ctx, 1)
    assert (lat.context, lat.minsupp) == (ctx, 0.2)
    assert lat.context.scales["age"].name == "bins"
    assert lat.select("age > 5").top.extent == ("007", "Мурка")
    assert fca.load_lattice(SAVED / "version-1-no-objects.fca") == lat


def pets_of_version_2():
    table = PETS.assign(
        w=[1.5, 2, 1, 0.25, 3], mood=["Agree", "Disagree", "Agree", None, "Neutral"]
    )
    ctx = fca.Context.from_dataframe(table, {"seen": "year"}, weights="w")
    return ctx.project(["kind", "tame", "mood"]).lattice(0.2)


def test_version_2_opens():
    lat, expected = fca.load_lattice(SAVED / "version-2.fca"), pets_of_version_2()
    assert (lat, lat.context, lat.minsupp) == (expected, expected.context, 0.2)
    assert "The column 'name' names the objects." in lat.context.notes[1]
    assert lat.context.select("`seen: 2020`").objects == ("Rex", "Мурка")
    assert lat.context.select("mood >= 'Neutral'").objects == ("Rex", 'R&D "x"', "Nemo")
    for found in lat, fca.load_lattice(SAVED / "version-2-no-objects.fca"):
        supports = {concept.intent: concept.support for concept in found}
        assert supports == pytest.approx({c.intent: c.support for c in expected})
        assert supports["tame",] == pytest.approx(3.75 / 7.75)


@pytest.mark.parametrize("version", [1, 2])
def test_stored_scales_open(version):
    stored = json.loads((SAVED / f"scales-{version}.json").read_text(encoding="utf-8"))
    ctx = fca.Context.from_dataframe(PETS.assign(mood="Agree"), fca.scales.Scales.from_json(stored))
    mood = ("mood: >= Neutral", "mood: >= Agree") if version == 2 else ()
    assert ctx.intension("007") == ("kind: dog", "age: >= 5", "tame", "seen: 2021", *mood)


def test_a_stored_exploration_opens(tmp_path):
    (path := tmp_path / "numbers.json").write_bytes((SAVED / "exploration-1.json").read_bytes())
    ex = fca.Exploration.load(path)
    assert (ex.context.objects, ex.context.intension("3")) == (("1", "3"), ("prime",))
    assert [(r.premise, r.conclusion) for r in ex.implications] == [(("two",), ("even", "prime"))]
    ex.redo()
    assert len(ex.implications) == 2


def test_every_truncation_and_damaged_byte_is_refused_or_harmless(path):
    lat = fca.datasets.load("planets").lattice()
    lat.save(path)
    content = path.read_bytes()
    for size in range(len(content)):
        with pytest.raises(ValueError, match=r"truncated|not a saved lattice"):
            fca.load_lattice(io.BytesIO(content[:size]))
        damaged = bytearray(content)
        damaged[size] ^= 0x55
        try:
            loaded = fca.load_lattice(io.BytesIO(damaged))
        except ValueError:
            continue
        assert (loaded, loaded.context) == (lat, lat.context)


def test_foreign_and_newer_files(path):
    path.write_text("a,b\n1,2\n")
    with pytest.raises(ValueError, match="not a saved lattice"):
        fca.load_lattice(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(
            "lattice.json", json.dumps({"format": "fca-explore lattice", "version": 3})
        )
    with pytest.raises(ValueError, match=r"version 3.*Upgrade"):
        fca.read(path)


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    lat, path = fca.datasets.load("planets").lattice(), tmp_path / "a.fca"
    lat.save(path)
    monkeypatch.setattr(zipfile.ZipFile, "writestr", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        lat.iceberg(0.5).save(path)
    assert (fca.load_lattice(path), list(tmp_path.iterdir())) == (lat, [path])


def test_a_lattice_never_replaces_a_table(tmp_path):
    (tmp_path / "data.CSV").write_text("mine")
    with pytest.raises(ValueError, match=r"name it \.fca"):
        fca.datasets.load("planets").lattice().save(tmp_path / "data.CSV")
    assert (tmp_path / "data.CSV").read_text() == "mine"


def test_a_file_that_would_not_open_replaces_nothing(tmp_path, monkeypatch):
    lat, path = fca.Context.from_dataframe(PETS).lattice(), tmp_path / "a.fca"
    path.write_text("older")
    monkeypatch.setattr(table_arrow, "to_bytes", lambda _: b"nonsense")
    with pytest.raises(ValueError, match="would not open again"):
        lat.save(path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("older", [path])


def test_notes_and_weights_come_along(path):
    data = fca.Context.from_dataframe(PETS)._data
    data = replace(data, notes=("Read as a table.",), weights=np.array([1, 0.1, 2, 3, 1e-9]))
    loaded = reloaded(fca.Context._of(data).lattice(), path).context
    assert tuple(loaded.notes) == data.notes
    assert loaded._data.weights.tolist() == data.weights.tolist()


def test_a_projection_remembers_what_it_left_out(path):
    kinds = fca.scales.ordinal(["dog", "cat"])
    ctx = fca.Context.from_dataframe(PETS, {"kind": kinds}).project("tame")
    loaded = reloaded(ctx.lattice(), path).context
    assert loaded.select("kind >= 'cat'").objects == ctx.select("kind == 'cat'").objects
    assert fca.candidate_keys(loaded) == [("tame",)]
