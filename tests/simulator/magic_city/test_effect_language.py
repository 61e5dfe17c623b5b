"""Reading Magic City's texts: what is understood, what is refused, and how it is read back."""

import csv
import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.cards.reading import tidy
from simulator.cards.steps import MAX_STEPS, Assembled
from simulator.cards.vocabulary import Unreadable, actions_in
from simulator.magic_city import effects
from simulator.magic_city.effects import WORDS, in_english, read_agenda, read_effect, read_reward
from simulator.magic_city.packing import FLAT, PER_WORKER, is_plain, plain_steps
from tests.conftest import ROOT
from tests.support import drawn, drawn_texts


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("", []),
        ("None", []),
        (" – ", []),
        ("draw", [(effects.DRAW, 1, FLAT)]),
        ("  DRAW  +2.\r\nEvict1;;", [(effects.DRAW, 2, FLAT), (effects.EVICT, 1, FLAT)]),
        ("score 2 per workers", [(effects.SCORE, 2, PER_WORKER)]),
        ("score per politics", [(effects.SCORE, 1, 0)]),
        ("each opponent discards 2", [(effects.DISCARD, 2, FLAT)]),
        ("in reserve: hand +2; in reserve hand; In Reserve : reserve 1", []),
        ("Draw two cards.", [(effects.DRAW, 2, FLAT)]),
        ("not simulated: sing", []),
    ],
)
def test_plain_texts(text, steps):
    assert is_plain(text)
    assert plain_steps(read_effect(text)) == steps


@pytest.mark.parametrize(
    "text",
    ["you discard 1", "draw 1 per worker", "trash up to 2", "in reserve: discount 1", "draw;" * 9],
)
def test_texts_that_only_look_plain(text):
    assert not is_plain(text)


@pytest.mark.parametrize(
    "texts",
    [
        ("draw 2; play 1", "Draw 2 cards, then play another card.", "+2 Cards<br>+1 play"),
        ("draw 2; play 1", "draw 2\\nplay 1", "draw 2 and play 1"),
        ("if behind: score 3", "If you are behind, score 3 points.", "score 3 if behind"),
        ("if at least 1 event played: draw 1", "If you played an Event, draw 1"),
        ("if at least 3 workers: draw", "if more than 2 workers, draw", "if 3+ workers then draw"),
        ("if no challenges: draw", "if you have completed fewer than 1 challenge: draw"),
        (
            "choose one: draw or hire or take",
            "Choose one: draw, hire, or take",
            "draw or hire or take",
        ),
        ("choose one: draw or hire", "Choose one: draw; or hire."),
        ("pay 2 cards: score 4", "You may discard 2 cards to score 4 points."),
        ("you draw 2; you discard 1", "You draw 2 cards and discard a card."),
        ("you discard 1", "Discard a card from your hand.", "Discard a card.", "discard 1 card"),
        ("draw 1; score 2", "Draw 1 card. Then score 2 points.", "Draw 1. Then, score 2"),
        ("when trashed: draw 1 and score 2", "When trashed: Draw 1 card. Then score 2 points."),
        ("score 2; when trashed: draw 1", "When trashed: Draw 1. When played: Score 2."),
        ("if behind: draw; hire", "If you are behind, draw a card. Hire a worker."),
        ("an opponent discards 1", "Target opponent discards 1 card."),
        ("draw 2", "{Draw 2 cards}", "{Draw 2 cards.}", "<b>Draw</b> [2] {cards}", "**Draw 2**"),
        ("(if behind: draw) and hire", "{If behind: draw} and hire"),
        (
            "each player scores 1 per their workers",
            "Each player scores 1 point for each worker they have on the board.",
            "Each player scores 1 point per worker they have",
        ),
        (
            "each opponent must discard 1; each opponent loses 1",
            "Each opponent discards a card and loses 1 point.",
        ),
        ("each opponent discards 1; draw 1", "Each opponent discards a card, then draw a card."),
        ("if ahead: draw; otherwise: hire", "If ahead, draw, otherwise hire."),
    ],
)
def test_other_wordings_say_the_same(texts):
    assert len({read_effect(text) for text in texts}) == 1


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("", "No effect."),
        (
            "Draw 2.\nEach opponent discards 1.",
            "Draw 2 cards. Then each opponent discards 1 card from their hand (an attack).",
        ),
        ("Gain 2", "Take one market card, without paying, from the cheapest 2 rows."),
        (
            "if behind: score 3 and draw 1; hire 1",
            "If an opponent has more points than you, score 3 points, then draw 1 card. Then hire"
            " 1 worker.",
        ),
        (
            "each opponent loses 1 per 2 magic you own",
            "Each opponent loses 1 point for every full 2 of your Magic cards owned (an attack).",
        ),
        (
            "when you buy: score 1",
            "For the rest of the round that it is played, whenever you buy any card: score 1 "
            "point.",
        ),
        (
            "if ahead: (roll 4+: draw); otherwise: hire",
            "If you have more points than every opponent, (if a six-sided die shows 4 or more, "
            "draw 1 card); otherwise, hire 1 worker.",
        ),
        (
            "when you buy: may trash. If you do, draw",
            "For the rest of the round that it is played, whenever you buy any card: (you may "
            "trash 1 card from your hand), then if that was done, draw 1 card.",
        ),
    ],
)
def test_a_text_is_read_back(text, meaning):
    assert in_english(read_effect(text)) == meaning


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("drwa 2", "cannot read 'drwa' in 'drwa 2'; did you mean 'draw'"),
        ("score 1 per wroker", "did you mean 'worker'"),
        ("in reserve: imune", "did you mean 'immune'"),
        ("draw 2; juggle 3", "'juggle' in 'juggle 3'; begin a step with .* 'not simulated:'"),
        ("draw 2 evict 1", "'evict' .* after 'draw 2' can come: ','"),
        ("look at 3", "stops short; go on with"),
        ("draw -1", "cannot read '-'"),
        ("draw 1.5", "cannot read '.'"),
        ("draw 0", "from 1 to 20"),
        ("draw 21", "from 1 to 20"),
        ("gain 4", "from 1 to 3"),
        ("roll 7+: draw", "from 1 to 6"),
        ("score 11 per worker", "from 1 to 10"),
        ("score 1 per 0 workers", "from 1 to 1000"),
        ("in reserve: hand 21", "from 1 to 20"),
        ("draw;" * 25, "at most 24 steps"),
        ("when gained: draw;" * 5, "at most 4 triggers"),
        ("may:" * 11 + "draw", "at most 10 colons"),
        (" " * 301, "at most 300 characters"),
        ("each opponent plays 1", "only you can 'play'"),
        ("trash this per worker", "no number here to scale"),
        ("gain up to 2", "not how often"),
        ("pay up to 2 cards: draw", "paid in full"),
        ("otherwise: draw", "straight after a condition"),
        ("if you do: draw", "straight after the step"),
        ("draw 2 and score that many", "straight after a step with 'up to'"),
        ("in reserve: draw 1", "say when it happens, as in 'each round:'"),
        ("in reserve: when gained: draw", "works wherever the card is"),
        ("hand +1", "put 'stays;' or 'in reserve:' before it"),
        ("at the election: draw 1", "use only 'score' and 'lose'"),
        ("at the election: pay 1 card: score 1", "nobody decides anything"),
    ],
)
def test_mistakes_are_explained(text, message):
    with pytest.raises(ValueError, match=message):
        read_effect(text)


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("Draw 2 cards, then discards a card.", "put 'you' or 'each opponent' before it"),
        ("If behind, draw 1. Then score 2.", "join them with a comma if it does, or put brackets"),
        ("score 1 per card in their hand", "need another player who acts"),
        ("if no cards in their hand: draw", "about your own things"),
        ("all opponents draw 1 and score 1", "not clear who is to 'score'"),
        ("each opponent discards 1 or loses 1", "not clear who is to 'loses'"),
        ("each opponent discards 1 from your hand", "'your' does not fit"),
        ("may trash 1 and draw 1", r"'may: A and B' for all, or '\(may A\) and B'"),
        ("gain a card", "'draw 1', or 'gain 1'"),
        ("gain 2 cards", "'draw 2', or 'gain 2'"),
        ("Pay 2 cards. Score 4.", "a colon and what it buys"),
        ("score 1 per card in your deck", "'cards owned'"),
        ("score 1 per magic card", "where they are"),
        ("if you have 2 or more magic: draw", "say which of your cards"),
        ("if ahead: roll 4+: draw; otherwise: hire", "could belong to 2 conditions"),
        ("each round: score 1", "put 'stays;' or 'in reserve:' before it"),
        ("stays; if behind: discount 1", "with a fixed number and no condition"),
        ("choose one: draw, hire or take", "cannot read 'or'"),
        ("draw 1 and score 1 if behind", "cannot read 'if'"),
    ],
)
def test_what_could_mean_two_things_is_refused(text, cure):
    with pytest.raises(ValueError, match=cure):
        read_effect(text)


@pytest.mark.parametrize("text", ["stays", "trash this", "in reserve: immune", "when gained: draw"])
def test_only_a_card_can_speak_of_itself(text):
    with pytest.raises(ValueError, match="only a card can"):
        read_reward(text)


def test_an_agenda_is_scored_at_the_election_whether_it_says_so_or_not():
    assert read_agenda("score 1 per worker") == read_agenda("At the Election: score 1 per worker")
    with pytest.raises(ValueError, match="nobody decides"):
        read_agenda("draw 1")


def is_readable(text):
    with suppress(ValueError):
        return bool(read_effect(text))


def test_cards_that_were_written_without_sight_of_the_language():
    with (ROOT / "tests/data/blind-cards.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    as_written = [row for row in rows if is_readable(row["first written"])]
    expressed = [row for row in rows if row["expressed"]]
    assert (len(rows), len(expressed), len(as_written)) == (40, 35, 26)
    assert all(not read_effect(row["expressed"]).not_simulated for row in expressed)
    assert all(read_effect(r["first written"]) == read_effect(r["expressed"]) for r in as_written)


def check_any_text(text):
    """It is read within the limits and can be read back, or it is refused in our own words."""
    try:
        read = read_effect(text)
    except Unreadable as error:
        assert len(str(error)) > 20
        return
    assert len(tidy(text)) > 300 or read_effect(tidy(text)) == read
    assert in_english(read).endswith(".") and "{" not in in_english(read).partition("Not sim")[0]
    steps = Assembled(WORDS, read).steps
    assert all(place < step.get("jump", place + 1) <= MAX_STEPS for place, step in enumerate(steps))


def garbled(rng):
    """A sound text with a few words dropped, doubled or taken from another."""
    words, others = (drawn_texts.Writer(rng).card().split() or ["draw"] for _ in range(2))
    others += [*"():;,.+", "or", "and", "may", "otherwise", "you", "0", "9" * 30, "İ", "²", "٣"]
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(words) + 1)
        words[at : at + rng.randint(0, 2)] = rng.choices(others, k=rng.randint(0, 2))
    return " ".join(words)


@settings(max_examples=150)
@given(st.text() | st.randoms(use_true_random=True).map(garbled))
def test_any_text_is_read_or_refused(text):
    check_any_text(text)


@given(
    st.lists(st.tuples(st.sampled_from(drawn.VERBS), st.integers(1, 3)), max_size=8),
    st.sampled_from([";", " ; ", "\n", ".\r\n", ". "]),
    st.sampled_from([str.lower, str.upper, str.title]),
)
def test_steps_are_read_in_any_case_and_layout(steps, separator, case):
    text = case(separator.join(f"{verb} {amount}" for verb, amount in steps))
    expected = [(drawn.VERBS.index(verb), amount, FLAT) for verb, amount in steps]
    assert plain_steps(read_effect(text)) == expected


def test_drawn_texts_use_every_verb_and_event():
    texts = [read_effect(drawn_texts.card_text(random.Random(seed))) for seed in range(400)]
    verbs = {action.verb for text in texts for action in actions_in(*text.bodies)}
    verbs |= {each.action.verb for text in texts for each in text.standing}
    assert verbs == set(WORDS.verbs)
    assert {trigger.event for text in texts for trigger in text.triggers} == set(WORDS.events)
