"""What is suggested when a file is missing, or of the wrong kind."""

import pytest

from experiments.files.errors import BadInput
from experiments.files.text import read_text
from experiments.setup.experiment_file import ExperimentSource


@pytest.mark.parametrize(
    ("name", "text", "command"),
    [
        ("no-challenge.csv", "name,type,points,effect", 'magic-city --set "?cards='),
        ("goals.TSV", "letters\tpoints", 'magic-city --set "?challenges='),
        ("mine.ods", "what,else", 'GAME --set "?LIST='),
    ],
)
def test_a_sheet_given_as_an_experiment_is_pointed_to_set(tmp_path, name, text, command):
    (tmp_path / name).write_text(text)
    with pytest.raises(BadInput, match=command):
        ExperimentSource.read(tmp_path / name)


def test_only_a_close_neighbour_is_offered(tmp_path):
    (tmp_path / "cards.csv").touch()
    with pytest.raises(BadInput, match=r"did you mean 'cards\.csv'"):
        read_text(tmp_path / "crads.csv")
    with pytest.raises(BadInput, match=r"no such file$"):
        read_text(tmp_path / "dice.csv")
