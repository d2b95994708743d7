import inspect

import pytest

import fca_explore as fca
from fca_explore.cli import main


@pytest.fixture
def draw(tmp_path, capsys):
    def run(text, *flags):
        (path := tmp_path / "data.csv").write_text(text)
        status = main(["draw", str(path), "-o", str(tmp_path / "out.dot"), *flags])
        return status, "".join(capsys.readouterr())

    return run


def test_every_option_of_reading_is_a_flag(capsys):
    with pytest.raises(SystemExit):
        main(["draw", "--help"])
    text = capsys.readouterr().out
    _, *options = inspect.signature(fca.read_context).parameters
    assert [option for option in options if f"--{option} " not in text] == []


def test_messages_ask_for_flags_that_work(draw):
    text = "id,day\nu,01/02/2024\nv,03/04/2024\n"
    status, said = draw(text)
    assert (status, "Pass --dayfirst True or False" in said) == (1, True)
    assert draw(text, "--dayfirst", "True")[0] == 0


def test_order_lines_missing_codes_and_scales(draw):
    text = "who,what,land\nu,tea,Peru\nu,-1,Peru\nv,jam,Chad\n"
    flags = "--objects who --items what --missing -1 --scales land=nominal --notes"
    status, said = draw(text, *flags.split(), "--attributes", "tea", "land")
    assert status == 0
    assert "1 row without 'what'. See --items" in said
    assert "4 concepts, 2 objects" in said
