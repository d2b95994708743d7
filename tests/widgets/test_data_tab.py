import fca_explore as fca

from explorers import rebuilt, tab, upload


def test_examples_uploads_and_scales():
    ex = fca.explore()
    data = tab(ex, "Data")
    data.content.act("example", "zoo")
    ex.attributes = ["legs", "hair"]
    data.content.act("scale", "legs", "ordinal")
    assert "legs: >= 4" in ex.lattice.attributes
    assert rebuilt(ex).lattice == ex.lattice
    upload(data, "mine.csv", b"name;a;b\nx;X;\ny;X;X\n")
    assert ex.lattice.intents == [("a",), ("a", "b")]
    upload(data, "mine.cxt", b"B\n\n2\n")
    assert "mine.cxt" in ex.notice.html
    ex.undo()
    assert "legs: >= 4" in ex.attributes
