"""Stored playthroughs and signatures, which change only when the rules, luck or players do.

After such a change, run `python -m tests.support.golden` and read the difference before you commit.
"""

import hashlib
from functools import partial
from pathlib import Path

from experiments.cases import Case, Series
from experiments.plugin.roster import Roster
from experiments.running.replay import Replay
from reports.manifest import GAMES
from simulator.magic_city.settings import Card, Challenge
from tests.support.games import subject, tables_of

FOLDER = Path(__file__).parent

_CARDS = (
    ("Speech", "A", 1, "draw 2; play 1"),
    ("Rally", "A", 2, "score 1 per worker"),
    ("Smear", "A", 1, "take 2"),
    ("Mandate", "A", 3, "score 1 per politics; score 2 per challenge"),
    ("Riot", "B", 0, "evict 1; each opponent must discard 1"),
    ("Fair", "B", 0, "discount 2; gain 1"),
    ("Recess", "B", 0, "delay; swap 1"),
    ("Snap Poll", "B", 0, "advance 2"),
    ("Glamour", "C", 0, "in reserve: any letter"),
    ("Ward", "C", 0, "in reserve: immune; in reserve: reserve +1"),
    ("Hex", "C", 0, "knock 1; trash 1"),
    ("Hoard", "C", 0, "score 1 per reserve card; in reserve: hand +1"),
    ("Recruiter", "D", 0, "hire 1; place 1"),
    ("Runner", "D", 0, "move 1"),
    ("Clerk", "D", 0, "recall 1; gain 3"),
)
_CHALLENGES = ("AB", "AC", "AD", "BC", "BD", "CD", "AAA", "ABC", "BCD", "ABCD")
LISTS = {
    "cards": tuple(
        Card(name=name, type=letter, copies=8, points=points, effect=effect)
        for name, letter, points, effect in _CARDS
    ),
    "challenges": tuple(Challenge(letters=text, points=len(text)) for text in _CHALLENGES),
}

# Named, so that a new column leaves the signatures alone.
_COLUMNS = {
    "lost-cities": {
        "games": ["game_id", "score_0", "score_1", "win_0", "stalled", "turns"],
        "expeditions": ["game_id", "deal", "seat", "suit", "handshakes_played", "cards", "score"],
    },
    "magic-city": {
        "games": ["game_id", "score_0", "score_1", "win_0", "stalled", "rounds", "election_draw"],
        "challenges": ["game_id", "letters", "first_round", "rounds_open", "completed_by"],
        "points": ["game_id", "seat", "politics", "effects", "spot", "challenges", "taken"],
    },
}
_OTHER_CITY = {"size_spots": "while_present", "election_end": "finish_round", "discard_hand": True}
_SWEEPS = (
    ("lost-cities", "random", {}),
    ("lost-cities", "random", {"suits": 6, "deals": 3, "max_turns": 150}),
    ("lost-cities", "yardstick", {}),
    ("lost-cities", "yardstick", {"suits": 6, "hand_size": 6, "expedition_cost": 10, "deals": 3}),
    ("magic-city", "random", {"players": 2}),
    ("magic-city", "random", {"players": 3, "starting_workers": 2, **_OTHER_CITY}),
    ("magic-city", "random", {"players": 4, "starting_workers": 3}),
    ("lost-cities", "default", {}),
    ("lost-cities", "default", {"suits": 6, "hand_size": 6, "expedition_cost": 10, "deals": 3}),
    ("lost-cities", "learned", {}),
    ("magic-city", "default", {"players": 2}),
    ("magic-city", "default", {"players": 3, "starting_workers": 2, **_OTHER_CITY}),
    ("magic-city", "default", {"players": 4}),
    ("magic-city", "learned", {"players": 2}),
    ("magic-city", "learned", {"players": 4}),
)


def playthrough(game, seed, **rules):
    series = Series(GAMES, [Case(rules, ("random",))], 1, seed)
    return Replay(Roster(subject(game).source), series, point=0, game_id=0).lines()


def signatures():
    """A hash of the rows of 2,000 games, for each sweep."""
    for game, strategy, rules in _SWEEPS:
        lists = LISTS if game == "magic-city" else {}
        tables, digest = tables_of(game, (strategy,), 2000, **lists, **rules), hashlib.sha256()
        for table, columns in _COLUMNS[game].items():
            for _, column in tables.read(table)[columns].items():
                digest.update(_as_bytes(column))
        yield f"{digest.hexdigest()[:16]} {game} {strategy} {rules}"


def _as_bytes(column):
    if column.name in ("suit", "letters"):
        return " ".join(column.astype(str).tolist()).encode()
    return (column.astype("Float64").fillna(-1) * 60).round().to_numpy("<i8").tobytes()


FILES = {
    "lost-cities.txt": partial(playthrough, "lost-cities", 1, suits=3, hand_size=6, deals=2),
    "magic-city.txt": partial(
        playthrough,
        "magic-city",
        29,
        **LISTS,
        market_deck_size=44,
        draft_size=8,
        starting_workers=2,
    ),
    "signatures.txt": signatures,
}


def text_of(name):
    return "\n".join(FILES[name]()) + "\n"
