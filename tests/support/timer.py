"""Short games with a known length: if nobody buys, the mean is m - w/2 + 1 rounds."""

import tomllib

from click.testing import CliRunner

from experiments.commands import balance
from experiments.setup.experiment_file import Changes, ExperimentSource
from experiments.setup.reader import experiment_of

TIMER = """
game = "magic-city"
strategies = ["passive"]
questions = []
[rules]
draft_size = 1
market_deck_size = 24
"""


def exact_rounds(deck=24, players=2, draft=1, window=10):
    return deck - players * draft - 12 - window / 2 + 1


def timer(tables, **changes):
    text = TIMER + tables
    return experiment_of(
        ExperimentSource("timer", tomllib.loads(text), None, text), Changes(**changes)
    )


def command(*arguments, status=0):
    done = CliRunner().invoke(
        balance, [*map(str, arguments), "--jobs", "1"], catch_exceptions=False
    )
    assert done.exit_code == status, done.output
    return done
