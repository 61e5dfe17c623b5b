"""Lost Cities moves, by name."""

from simulator.lost_cities.notation import move_name, read_move


def after(match, *moves):
    for move in moves:
        match.apply(read_move(move))
    return match


def offers(match, start=""):
    return {name for name in map(move_name, match.legal_moves()) if name.startswith(start)}
