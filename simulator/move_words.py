"""A move's words, with its verb and its object told apart."""

from typing import Self

PLACE = "{}"


class MoveWords(str):
    """What `describe_move` may return: `MoveWords("buys", "Hex", "for 3")` is "buys Hex for 3".

    Moves with one verb and one object are one kind, whatever the `rest` says. A verb may show
    where its object goes, as in "puts {} on the deck". `takes` says whether the move is the way
    to get the card that is its object; without it, the report goes by the verb.
    """

    verb: str
    object: str
    takes: bool | None
    kind: str
    """The words without the rest."""

    def __new__(
        cls, verb: str, object: str | int = "", rest: str = "", *, takes: bool | None = None
    ) -> Self:
        if not isinstance(verb, str) or not verb.strip():
            raise TypeError('MoveWords needs a verb, as in MoveWords("buys", card.name)')
        whole = verb.replace(PLACE, str(object)) if PLACE in verb else f"{verb} {object}"
        kind = " ".join(whole.split())
        words = super().__new__(cls, f"{kind} {rest}".strip())
        words.verb, words.object, words.takes, words.kind = verb, str(object), takes, kind
        return words
