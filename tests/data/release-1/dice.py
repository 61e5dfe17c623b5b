"""A dice game with every optional part of a `Game`, written with every name of `simulator`."""

from simulator import (
    OVER,
    Array,
    Detail,
    Game,
    Ledger,
    Moves,
    Record,
    Settings,
    Stream,
    Table,
    add_move,
    array,
    count_bits,
    highest_bit,
    lowest_bit,
    parameter,
    random_below,
    random_fraction,
    random_word,
    scratch,
    shuffle,
    start_stream,
    write_row,
)  # fmt: skip


class Rules(Settings):
    players: int = parameter(2, "players", 2, 3)
    length: int = parameter(default=4, about="rounds in a game", low=1, high=20)
    dice: str = parameter("d6", "the die")

    def conflicts(self):
        if self.dice not in ("d6", "d8"):
            yield "dice", "it must be d6 or d8"


class Packed(Record):
    players: int
    length: int
    sides: int


class Board(Table):
    rerolls: int


class Cup(Record):
    faces: int  # a bit for each number rolled


class State(Record):
    table: Board
    seats: Array[Cup] = array(3)
    order: Array[int] = array(3)
    rng: Stream


class Weights(Record):
    enough: float = 4.5


def pack(settings):
    packed = scratch(Packed)
    packed.players, packed.length = settings.players, settings.length
    packed.sides = int(settings.dice[1:])
    return packed


def roll(state, rules, seat):
    state.seats[seat].faces = 0
    for _ in range(2):
        state.seats[seat].faces |= 2 << random_below(state.rng, rules.sides)


def set_up(state, rules, luck):
    start_stream(state.rng, luck, 0)
    for seat in range(rules.players):
        state.order[seat] = seat
    shuffle(state.order, rules.players, state.rng)
    for place in range(rules.players):
        roll(state, rules, state.order[place])


def is_legal(table, me, rules, move):
    return move == 0 or (move == 1 and count_bits(me.faces) == 2)


def legal_moves(table, me, rules, moves: Moves):
    for move in range(2):
        if is_legal(table, me, rules, move):
            add_move(moves, move)


def random_move(table, me, rules, rng):
    return 1 if is_legal(table, me, rules, 1) and random_fraction(rng) < 0.3 else 0


def apply(state, rules, move):
    table, seat = state.table, state.table.to_move
    if move == 1:
        table.rerolls += 1
        table.scores[seat] += lowest_bit(state.seats[seat].faces) - 2
        roll(state, rules, seat)
    table.scores[seat] += highest_bit(state.seats[seat].faces)
    roll(state, rules, seat)
    table.to_move = (seat + 1) % rules.players
    if table.turns == rules.length * rules.players:
        table.to_move, table.stalled = OVER, False
    elif table.to_move == 0:
        table.rounds += 1


def imagine(world, rules, rng):
    start_stream(world.rng, random_word(rng), 0)
    for seat in range(rules.players):
        if seat != world.table.to_move:
            roll(world, rules, seat)


def record(state, rules, ledger: Ledger):
    write_row(ledger, 0, (state.table.rerolls,))
    for seat in range(rules.players):
        write_row(ledger, 1, (seat, highest_bit(state.seats[seat].faces) - 3))
    write_row(ledger, 2, (state.table.turns,))


def audit(state, settings):
    if state.table.rerolls > state.table.turns:
        yield "more rerolls than turns"


def careful(table, me, rules, rng, weights: Weights):
    """Rolls again unless its best die is enough."""
    return 1 if is_legal(table, me, rules, 1) and highest_bit(me.faces) < weights.enough else 0


game = Game(
    name="dice",
    title="Dice",
    settings=Rules,
    state=State,
    set_up=set_up,
    legal_moves=legal_moves,
    apply=apply,
    imagine=imagine,
    describe_move=lambda state, settings, move: ("keeps", "rolls again")[move],
    narrate=lambda before, after, settings: ["the dice are cast"] if before is None else [],
    audit=audit,
    record=record,
    details=[
        Detail("games", ["rerolls"]),
        Detail(
            name="cups",
            columns=["player", "spare"],
            labels=lambda settings: {"player": ["first", "second", "third"]},
            blank_if_negative=["spare"],
        ),
        Detail("unasked", ["turns"], on_request=True),
    ],
    is_legal=is_legal,
    random_move=random_move,
    rules=Packed,
    pack=pack,
    columns={"turns": "throws"},
)
