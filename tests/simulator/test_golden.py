import pytest

from tests.support.golden import FILES, FOLDER, text_of


@pytest.mark.parametrize("name", FILES)
def test_the_same_seed_gives_the_stored_games(name):
    stored = (FOLDER / name).read_text(encoding="utf-8")
    assert text_of(name) == stored, "if the change is meant, run `python -m tests.support.golden`"
