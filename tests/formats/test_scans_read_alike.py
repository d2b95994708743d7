"""A scan of a CSV file takes the same steps as reading it whole."""

import pytest

import fca_explore as fca

from scans import assert_same, small_batches  # noqa: F401

pytestmark = pytest.mark.usefixtures("small_batches")
SURVEY = "id,How?,,,Also,Age,Town,Vote\n,Bus,Bike,Other (please specify),Response,,,\n"
ANSWERS = [
    'Bus,Bike,,"1,2",NA,NA,-1',
    ',Bike,on foot,"2,3",3,Ulm,1',
    ",,,1,4,ulm,2",
    "Bus,,,,5,Ulm,2",
]


@pytest.mark.parametrize("options", [{}, {"missing": [-1]}, {"footer": 1}])
def test_a_survey(tmp_path, options):
    path = tmp_path / "survey.csv"
    path.write_text(SURVEY + "".join(f"r{i},{ANSWERS[i % 4]}\n" for i in range(400)))
    ctx = fca.read_context(path, **options)
    assert list(ctx.columns) == ["How?", "Also", "Age", "Town", "Vote"]
    assert_same(fca.scan(path, **options), ctx)
    where = "not `How?: Bus`"
    assert fca.scan(path, **options).select(where).shape == ctx.select(where).shape


def test_order_lines_are_refused(tmp_path):
    path = tmp_path / "lines.csv"
    path.write_text("order_id,product,n\n1,tea,2\n1,jam,1\n2,tea,1\n")
    with pytest.raises(ValueError, match=r"order lines.*kind='table'"):
        fca.scan(path)
    assert_same(fca.scan(path, kind="table"), fca.read_context(path, kind="table"))
