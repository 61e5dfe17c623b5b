import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.magic_city import effects as e
from simulator.magic_city.effects import Effect, Step, read_effect

WORDS = [*e.VERBS, *e.COUNTED, *e.IN_RESERVE, "in reserve", "per", "none", "s", "İ", "²", "٣"]
PIECES = [*WORDS, *" ;:+-.,\n\t", " ", " ", "; ", "0", "1", "3", "20", "21", "9" * 50]


@pytest.mark.parametrize(
    ("text", "effect"),
    [
        ("", Effect()),
        ("None", Effect()),
        (" – ", Effect()),
        ("draw", Effect((Step(e.DRAW, 1),))),
        ("  DRAW  +2.\r\nEvict1;;", Effect((Step(e.DRAW, 2), Step(e.EVICT, 1)))),
        ("score 2 per workers", Effect((Step(e.SCORE, 2, e.PER_WORKER),))),
        ("score per politics", Effect((Step(e.SCORE, 1, 0),))),
        ("in reserve: hand +2; in reserve hand", Effect(extra_hand=3)),
        ("In Reserve: reserve 1", Effect(extra_reserve=1)),
        ("in reserve: immune; in reserve: any letter", Effect(any_letter=True, immune=True)),
    ],
)
def test_ordinary_forms(text, effect):
    assert read_effect(text) == effect


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("drwa 2", "did you mean 'draw'"),
        ("score 1 per wroker", "did you mean 'worker'"),
        ("in reserve: imune", "did you mean 'immune'"),
        ("draw 2, evict 1", "';' before the next step"),
        ("draw 1 per worker", "cannot read"),
        ("draw -1", "cannot read"),
        ("draw 1.5", "cannot read"),
        ("draw 0", "from 1 to 20"),
        ("draw 21", "from 1 to 20"),
        ("gain 4", "from 1 to 3"),
        ("score 11 per worker", "from 1 to 10"),
        ("in reserve: hand 21", "from 1 to 20"),
        ("draw;" * 9, "at most 8 steps"),
        (" " * 301, "at most 300 characters"),
    ],
)
def test_mistakes_are_explained(text, message):
    with pytest.raises(ValueError, match=message):
        read_effect(text)


@settings(max_examples=600)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_text_gives_an_effect_within_the_limits_or_our_own_error(text):
    try:
        effect = read_effect(text)
    except ValueError as error:
        assert any(
            words in str(error) for words in ("is not a", "cannot read", "takes a", "at most")
        )
    else:
        assert len(effect.steps) <= e.MAX_STEPS
        assert all(1 <= step.amount <= e.MAX_AMOUNT for step in effect.steps)


@given(
    st.lists(st.tuples(st.sampled_from(e.VERBS), st.integers(1, 3)), max_size=e.MAX_STEPS),
    st.sampled_from([";", " ; ", "\n", ".\r\n"]),
    st.sampled_from([str.lower, str.upper, str.title]),
)
def test_steps_read_back_in_any_case_and_layout(steps, separator, case):
    text = case(separator.join(f"{verb} {amount}" for verb, amount in steps))
    assert read_effect(text).steps == tuple(Step(e.VERBS.index(v), amount) for v, amount in steps)


def test_each_verbs_constant_leads_to_its_own_entry():
    constants = {word: getattr(e, word.upper()) for word in e.VERBS}
    assert constants == {verb.word: code for code, verb in e.VERB_TABLE.items()}
