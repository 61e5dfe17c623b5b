"""Each piece of the deck-builder in a scenario. The kernels run as they are written."""

from collections import Counter

import pytest

import simulator.card_kit as kit
from simulator import OVER, Moves
from simulator.deck_builder.rules import Card, Rules, State, game, tie_break
from simulator.jit.records import new

USUAL = [
    Card(name="Straw", starting=25),
    Card(name="Penny", cost=0, type="treasure", effect="+1 coin", always=True, copies=9),
    Card(name="Silver", type="treasure", cost=3, effect="+2 coins", always=True, copies=9),
    Card(name="Gold", type="treasure", cost=6, effect="+3 coins", always=True, copies=9),
    Card(name="Curse", cost=0, points=-1, always=True, copies=2),
]


class Scene:
    """The first player is about to have a turn, with whatever the test deals."""

    def __init__(self, *cards, **rules):
        cards = [Card(name="It", copies=0, effect=c) if isinstance(c, str) else c for c in cards]
        self.settings = Rules(cards=(*USUAL, *cards), **{"rounds": 9} | rules)
        assert list(self.settings.conflicts()) == []
        self.names = [card.name for card in self.settings.cards]
        self.rules, self.state = game.packed(self.settings), new(State)
        self.table = self.state.table
        self.table.rounds = 1
        game.set_up(self.state, self.rules, 1)
        self.do(*["ends the turn"] * (self.settings.players - 1))
        for pile in ("hand", "discards"):
            kit.move_all(self.state, self.pile(pile), self.table.trash)

    def pile(self, name, seat=0):
        own = {"hand": self.state.seats[seat].hand, "deck": self.state.decks[seat]}
        if name in ("trash", "row", "piles"):
            return self.table[name]
        return own[name] if name in own else self.table[name][seat]

    def deal(self, *names, to="hand", seat=0):
        for name in names:
            kit.add_cards(self.state, self.pile(to, seat), self.names.index(name))
        return self

    def start(self, *hand):
        return self.deal(*hand).do("ends the turn")

    def options(self):
        moves, me = new(Moves), self.state.seats[self.table.to_move]
        game.legal_moves(self.table, me, self.rules, moves)
        listed = moves.items[: moves.length].tolist()
        return {game.describe_move(self.state, self.settings, move): move for move in listed}

    def do(self, *moves):
        for words in moves:
            game.apply(self.state, self.rules, self.options()[words])
        assert list(game.audit(self.state, self.settings)) == []
        return self

    def cards(self, name, seat=0):
        """Less the straw."""
        return [self.names[card] for card in kit.cards_in(self.pile(name, seat)) if card]

    def offered(self, verb):
        return {words.object for words in self.options() if words.startswith(verb)}

    def __getattr__(self, resource):
        return self.table[resource][0]


def card(name, effect="", **cells):
    return Card(name=name, effect=effect, **{"copies": 0, "cost": 0} | cells)


def test_a_turn_plays_buys_discards_and_draws():
    scene = Scene().start("Silver", "Penny", "Curse")
    assert (scene.coins, scene.cards("hand")) == (3, ["Curse"])
    assert scene.offered("buys") == {"Penny", "Silver", "Curse"}
    words = next(each for each in scene.options() if each == "buys Silver")
    assert (words.verb, words.object, words.takes) == ("buys", "Silver", True)
    scene.do("buys Silver", "ends the turn")
    assert Counter(scene.cards("discards")) == {"Silver": 2, "Penny": 1, "Curse": 1}
    assert (scene.coins, scene.pile("hand").length, scene.table.to_move) == (0, 5, 1)


def test_the_first_hand_is_the_first_players_alone_and_follows_the_hand_size():
    def hands(**rules):
        state = new(State)
        game.set_up(state, game.packed(Rules(cards=tuple(USUAL), players=3, **rules)), 1)
        return [state.seats[seat].hand.length for seat in range(3)]

    assert (hands(first_hand=3), hands(hand_size=6)) == ([3, 5, 5], [6, 6, 6])


def test_a_row_is_refilled_and_piles_are_drawn_by_lot():
    wares = [card(name, copies=3) for name in ("Ant", "Bee", "Cat", "Dog")]
    scene = Scene(*wares, market_size=2).start()
    scene.do(f"buys {scene.cards('row')[0]}")
    assert (len(scene.cards("row")), scene.state.market_deck.length) == (2, 9)
    rules, drawn = game.packed(Rules(cards=(*USUAL, *wares), market="piles", market_size=2)), set()
    for luck in range(40):
        game.set_up(state := new(State), rules, luck)
        drawn.add(tuple(kit.cards_in(state.table.piles)))
    assert len(drawn) == 6 and all(each[:4] == (1, 2, 3, 4) and len(each) == 6 for each in drawn)


def test_actions_and_buys_are_limited_and_can_be_gained():
    camp, axe = card("Camp", "+1 action +1 buy", type="Action"), card("Axe", type="Action Attack")
    scene = Scene(camp, axe, actions=1, buys=1).start("Camp", "Axe", "Axe", "Penny")
    assert [*scene.options()] == ["goes on to buy", "plays Camp", "plays Axe"]
    scene.do("plays Camp", "plays Axe", "buys Penny", "buys Penny")
    assert ([*scene.options()], scene.cards("hand")) == (["ends the turn"], ["Axe"])


def test_the_last_player_alive_wins():
    scene = Scene("+3 damage, heal 2", life=5, rounds=0).start("It").do("ends the turn")
    assert list(scene.table.scores[:2]) == [7, 2]
    scene.start("It").do("ends the turn")
    assert (scene.table.to_move, scene.table.scores[1], scene.table.stalled) == (OVER, 0, False)


def test_of_three_a_rival_is_chosen_and_the_dead_have_no_turn():
    scene = Scene("+4 damage", life=3, players=3).start("It")
    scene.do("attacks opponent 1 clockwise", "ends the turn")
    assert (list(scene.table.scores[:3]), scene.table.to_move) == ([3, 0, 2], 2)


@pytest.mark.parametrize("end", [{"end_pile": "curse"}, {"empty_piles": 1}])
def test_the_game_ends_after_the_turn_in_which_a_pile_runs_out(end):
    scene = Scene(**end).start().do("buys Curse", "buys Curse")
    assert (scene.table.to_move, "Curse" in scene.offered("buys")) == (0, False)
    assert (scene.do("ends the turn").table.to_move, scene.table.scores[0]) == (OVER, -2)


def test_the_last_round_is_played_out_and_then_cards_score():
    scene = Scene("score 1. At the end: score 1 per 3 cards owned", rounds=2).start("It", "It")
    assert scene.do("ends the turn").table.scores[0] == 2
    assert (scene.do("ends the turn").table.to_move, scene.table.scores[0]) == (
        OVER,
        2 + 2 * (17 // 3),
    )


def test_a_tie_can_go_to_the_player_with_fewer_turns():
    scene = Scene(fewer_turns_wins_ties=True).start()
    assert [tie_break(scene.state, scene.rules, seat) for seat in (0, 1)] == [0, 1]


def test_a_base_acts_each_turn_and_guards_fall_first():
    farm, wall = card("Farm", "+1 coin", defense=2), card("Wall", defense=3, guard=True)
    scene = Scene(farm, wall, "+6 damage", life=9).start("Farm", "Wall").do("ends the turn")
    assert scene.start().coins == 1
    scene.deal("It", seat=1).do("ends the turn")
    assert scene.offered("attacks") == {"Wall"}
    scene.do("attacks Wall", "attacks Farm", "ends the turn")
    assert (scene.life, sorted(scene.cards("discards"))) == (8, ["Farm", "Wall"])


def test_a_guard_keeps_damage_from_its_owner():
    scene = Scene(card("Wall", defense=3, guard=True), "+2 damage", life=9)
    scene.deal("Wall", to="staying", seat=1).start("It").do("ends the turn")
    assert scene.table.life[1] == 9


@pytest.mark.parametrize(
    "texts",
    [
        {"effect": "+1 coin", "ally": "+2 coins. +1 damage", "scrap": "+4 coins"},
        {"effect": "+1 coin. Ally: +2 coins. +1 damage. Scrap: +4 coins"},
    ],
)
def test_allies_act_once_a_turn_and_a_card_can_be_scrapped(texts):
    cards = card("Imp", faction="Ember", **texts), card("Elf", faction="Grove, ember.")
    assert Scene(*cards).start("Imp").coins == 1
    scene = Scene(*cards).start("Imp", "Elf", "Elf")
    assert (scene.coins, scene.damage) == (3, 1)
    assert (scene.do("scraps Imp").coins, scene.cards("trash")) == (7, ["Imp"])


def test_cards_play_themselves_in_the_best_order_unless_that_is_open():
    cards = card("Tally", "+1 damage per treasure in play", cost=9), card("Map", "draw 1")
    scene = Scene(*cards, "may trash a card").deal("Gold", to="deck")
    scene.start("Tally", "It", "Map", "Penny").do("chooses to trash 1 card from your hand (It)")
    assert scene.offered("trashes") == {"Gold", "Penny", "Tally"}
    assert scene.do("trashes Penny from hand").damage == 1
    scene = Scene("trash a card").start("It", "Penny")
    assert [*scene.options()] == ["goes on to buy", "plays It"]
    assert "plays It" in scene.do("goes on to buy").options()
    assert Scene("trash a card", dearest_first=True).start("It", "Gold").cards("trash") == []


def test_trashing_up_to_some_cards_can_stop():
    scene = Scene("trash up to 4 cards from your hand, then draw that many")
    scene.start("It", "Curse", "Curse", "Penny")
    scene.do("trashes Curse from hand", "trashes Curse from hand", "stops trashing")
    assert (scene.cards("trash"), scene.pile("hand").length) == (["Curse"] * 2, 2)
    assert scene.table.scores[0] == 2  # Dealing them here took no points away.


def test_a_pick_can_span_two_zones_and_is_not_offered_with_none():
    text = "may trash a Curse from your hand or discards. If you don't, +1 coin"
    scene = Scene(text).deal("Curse", to="discards").start("It", "Curse")
    scene.do("chooses to trash 1 Curse card from your hand or your discards (It)")
    assert [*scene.options()] == ["trashes Curse from hand", "trashes Curse from discards"]
    assert Scene(text).start("It").coins == 1


@pytest.mark.parametrize(
    ("text", "pile", "cards"),
    [
        ("put a card from your discards on your deck", "deck", ["Gold", "Silver"]),
        ("put a card from your discards on the bottom of your deck", "deck", ["Silver", "Gold"]),
        ("put your deck in your discards", "discards", ["Silver", "Gold"]),
        ("gain a Silver to your hand", "played", ["It", "Silver"]),
        ("gain 3 Curses", "discards", ["Silver", "Curse", "Curse"]),
        ("gain all treasures from the market", "discards", ["Silver", "Gold", "Silver", "Penny"]),
        ("trash this", "trash", ["It"]),
        ("put this on your deck", "deck", ["Gold", "It"]),
        ("trash the top card of your deck. Gain a copy of it", "discards", ["Silver", "Gold"]),
        ("reveal the top 2 cards of your deck", "deck", ["Gold"]),
        ("look at 3 and keep 1 of them", "revealed", ["Gold"]),
        ("reveal cards from your deck until you reveal a Silver. Trash it", "trash", ["Silver"]),
    ],
)
def test_cards_move_between_zones(text, pile, cards):
    scene = Scene(text, dearest_first=True).deal("Silver", to="discards").deal("Gold", to="deck")
    assert scene.start("It").cards(pile) == cards


def test_the_market_is_refilled_when_a_card_is_trashed_from_it():
    scene = Scene("trash a card from the market", card("Ant", copies=6), market_size=2).start("It")
    assert scene.offered("trashes") == {"Ant", "Penny", "Silver", "Gold", "Curse"}
    scene.do("trashes Ant from market")
    assert (scene.cards("row"), scene.cards("trash")) == (["Ant", "Ant"], ["Ant"])


def test_a_gain_goes_by_kind_and_cost():
    assert Scene("gain a card costing up to 4").start("It").offered("gains") == {
        *("Penny", "Silver", "Curse")
    }
    scene = Scene("trash a treasure. Gain a treasure costing up to 3 more than it")
    assert scene.start("It", "Penny").do("plays It").offered("gains") == {"Penny", "Silver"}
    assert scene.do("gains Silver").cards("discards") == ["Silver"]


@pytest.mark.parametrize(
    ("text", "damage"),
    [
        ("+1 damage per Ember card in play", 3),
        ("+1 damage per other Ember card in play", 2),
        ("+1 damage per Ember base in play", 2),
        ("+1 damage per non-Ember card played this turn", 2),
        ("+1 damage per differently named card in play", 3),
        ("+1 damage per treasure or base owned", 5),
        ("if you have at least 2 bases in play: +5 damage", 5),
        ("if you have at least 3 bases in play: +5 damage", 0),
        ("if an opponent controls a base: +5 damage", 0),
        ("discard the top card of your deck. +1 damage per coin it costs", 6),
    ],
)
def test_cards_are_counted_by_their_kinds(text, damage):
    cards = card("It", text, faction="Ember"), card("Fort", faction="Ember", defense=1)
    scene = Scene(*cards).deal("Fort", "Fort", to="staying").deal("Gold", to="deck")
    scene.start("It", "Penny", "Penny")
    assert (scene.do("plays It") if "plays It" in scene.options() else scene).damage == damage


@pytest.mark.parametrize("who", ["opponent", "target opponent"])
def test_the_chosen_opponent_picks_what_to_discard(who):
    scene = Scene(f"{who} discards a card", players=3).deal("Curse", seat=1).do("ends the turn")
    scene.do("ends the turn", "ends the turn").deal("Gold", seat=1).start("It")
    scene.do("aims It at opponent 1 clockwise")
    assert scene.table.to_move == 1
    assert "Gold" in scene.do("discards Gold from hand").cards("discards", 1)
    assert scene.table.to_move == 0


def test_attacks_reach_each_opponent():
    text = "each opponent discards down to 3 cards. Each opponent gains a Curse"
    scene = Scene(text, players=3).start("It").do(*["discards Straw from hand"] * 4)
    assert [scene.pile("hand", seat).length for seat in (1, 2)] == [3, 3]
    assert list(scene.table.scores[:3]) == [0, -1, -1]


def test_a_text_destroys_a_guard_first():
    cards = card("Farm", defense=9), card("Wall", defense=9, guard=True), "destroy a base"
    scene = Scene(*cards).deal("Farm", "Wall", to="staying", seat=1).do("ends the turn")
    assert scene.do("ends the turn").start("It").cards("staying", 1) == ["Farm"]


def attacked(reaction, text="each opponent gains a Curse; each opponent gains a Curse"):
    scene = Scene(text, card("Shield", reaction), card("Farm", defense=9))
    return scene.deal("Farm", to="staying", seat=1).deal(*["Shield"] * 5, to="deck", seat=1)


def test_a_reaction_cancels_all_of_one_cards_attack():
    scene = attacked("when attacked: reveal this to cancel").start("It")
    assert (scene.table.scores[1], scene.cards("hand", 1)) == (0, ["Shield"] * 5)
    scene = attacked("when attacked: discard this to cancel").start("It")
    assert scene.do("takes the attack").table.scores[1] == -2
    scene = attacked("when attacked: discard this to cancel and score 1", "destroy a base")
    scene.start("It").do("cancels the attack with Shield")
    assert (scene.cards("staying", 1), scene.cards("discards", 1)) == (["Farm"], ["Shield"])
    assert (scene.table.scores[1], scene.table.to_move) == (1, 0)


def test_a_card_played_twice_resolves_before_what_waits():
    echo = card("Echo", "play an action from your hand twice", type="action")
    cards = echo, card("Map", "draw 1", type="action"), card("Axe", "+1 damage", type="action")
    scene = Scene(*cards, actions=1).deal("Axe", to="deck").start("Echo", "Echo", "Map")
    scene.do("plays Echo", "picks Echo from hand to play")
    assert (scene.damage, scene.pile("hand").length) == (2, 1)


@pytest.mark.parametrize(("top", "coins", "deck"), [("Gold", 3, []), ("Curse", 0, ["Curse"])])
def test_a_revealed_card_is_tested_and_else_goes_back(top, coins, deck):
    scene = Scene("reveal the top card of your deck. If it is a treasure, put it in your hand")
    scene.deal(top, to="deck").start("It").do("plays It")
    assert (scene.coins, scene.cards("deck")) == (coins, deck)


def test_a_card_can_be_taken_from_those_that_an_opponent_reveals():
    text = "each opponent reveals the top 2 cards of their deck; "
    scene = Scene(text + "gain a treasure that an opponent revealed")
    scene.deal("Curse", "Gold", *["Straw"] * 5, to="deck", seat=1).start("It")
    assert (scene.cards("discards"), scene.cards("deck", 1)) == (["Gold"], ["Curse"])


def test_the_table_does_not_name_a_card_that_goes_from_a_hand_to_a_deck():
    def table_after(name):
        scene = Scene("put a card on your deck", card("Ant"), card("Bee"), dearest_first=True)
        return scene.start("It", "Ant", "Bee").do(f"moves {name} from hand to deck").table

    assert table_after("Ant") == table_after("Bee")


def test_a_card_that_stays_waits_for_its_event():
    scene = Scene("stays; +1 coin; when you buy a treasure: heal 1", life=5)
    scene.start("It").do("buys Penny", "buys Curse", "ends the turn").start().do("buys Penny")
    assert (scene.life, scene.coins) == (7, 0)


@pytest.mark.parametrize(
    ("text", "coins"),
    [
        ("stays; each turn: +1 coin", [0, 1, 1]),
        ("Once per turn, gain 1 coin.", [1, 1, 1]),
        ("Now and at the start of your next turn: +2 coins", [2, 2, 0]),
        ("when you play a treasure: +1 coin", [1, 0, 0]),
    ],
)
def test_what_lasts_acts_in_the_right_turns(text, coins):
    scene = Scene(text, card("Bead", type="treasure", faction="Sea"), hand_size=1)
    found = [scene.start("It", "Bead").coins]
    found += [scene.do("ends the turn", "ends the turn").coins for _ in range(2)]
    assert found == coins


@pytest.mark.parametrize(("text", "lasts"), [("{} this turn", False), ("stays; {}", True)])
def test_cards_can_cost_less(text, lasts):
    scene = Scene(text.format("cards cost 3 less")).start("It")
    assert "Silver" in scene.offered("buys") and "Gold" not in scene.offered("buys")
    assert "Silver" not in scene.do("ends the turn").offered("buys")
    assert ("Silver" in scene.do("ends the turn").offered("buys")) == lasts


def test_the_next_card_bought_goes_on_the_deck():
    scene = Scene("put the next card that you buy on your deck").start("It")
    scene.do("buys Penny", "buys Curse")
    assert (scene.cards("deck"), scene.cards("discards")) == (["Penny"], ["Curse"])


def test_a_card_can_act_when_it_is_bought_or_trashed():
    gift = card("Gift", "when bought: trash it. When trashed: score 2", always=True, copies=2)
    scene = Scene(gift).start().do("buys Gift")
    assert (scene.cards("trash"), scene.table.scores[0]) == (["Gift"], 2)


def test_a_card_can_copy_one_that_was_played():
    scene = Scene("copy a treasure played this turn").start("It", "Gold")
    assert scene.do("goes on to buy", "plays It").coins == 6


def test_an_endless_combination_ends():
    scene = Scene("+1 coin; put this in your hand", dearest_first=True).start("It")
    assert scene.coins == 200


def ogre(**cells):
    reward = "Reward: +2 coins. Score 3."
    return card("Ogre", reward, **{"monster": True, "cost": 3, "copies": 2, "always": True} | cells)


def test_a_monster_is_defeated_with_damage_for_its_reward():
    text = "+4 damage; cards cost 2 less; when you defeat a monster: +1 token"
    scene = Scene(text, ogre()).start("It")
    before = scene.scores
    assert "Ogre" not in scene.offered("buys")
    scene.do("defeats Ogre")
    assert (scene.damage, scene.coins, scene.tokens, scene.scores - before) == (1, 2, 1, 3)
    assert (scene.cards("trash"), scene.offered("defeats")) == (["Ogre"], set())


def test_a_text_defeats_only_monsters_and_gains_none():
    scene = Scene("defeat a card; gain a card costing up to 3", ogre()).start("It")
    assert scene.offered("gains") == {"Penny", "Silver", "Curse"}
    assert (scene.do("gains Curse").coins, scene.cards("trash")) == (2, ["Ogre"])


def test_what_was_gained_and_defeated_this_turn_is_counted():
    text = "+3 damage; at the end of your turn: +1 token per card gained this turn"
    text += ", +10 tokens per card defeated this turn"
    scene = Scene(text, ogre()).start("It")
    scene.do("defeats Ogre", "buys Penny", "buys Penny", "ends the turn")
    assert (scene.tokens, scene.table.to_move, scene.cards("played")) == (12, 1, [])


def test_a_card_can_leave_play_at_the_end_of_the_turn():
    scene = Scene("at the end of your turn: put this on your deck").start("It")
    assert scene.do("ends the turn").cards("hand") == ["It"]


def test_tokens_are_kept_and_pay_a_second_price():
    gem = card("Gem", token_cost=2, copies=2, always=True)
    scene = Scene("+1 token", gem).start("It")
    assert "Gem" not in scene.offered("buys")
    scene.do("ends the turn").start("It")
    assert (scene.tokens, scene.do("buys Gem").tokens) == (2, 0)


def test_tokens_can_make_up_for_coins():
    assert "Silver" not in Scene("+3 tokens").start("It", "Penny").offered("buys")
    scene = Scene("+3 tokens", tokens_are_coins=True).start("It", "Penny").do("buys Silver")
    assert (scene.coins, scene.tokens) == (0, 1)


def test_each_opponent_is_tested_in_turn():
    scene = Scene("Each opponent with a Gold in hand gains a Curse.", players=3)
    scene.deal("Gold", seat=1).deal("It").deal("Gold", to="deck", seat=2)
    scene.do("ends the turn")
    assert [scene.cards("discards", seat).count("Curse") for seat in range(3)] == [0, 1, 1]
    scene = Scene("Each opponent with a Gold in hand gains a Curse.").start("It", "Gold")
    assert scene.cards("discards", 1) == []


def test_an_opponent_makes_a_choice_of_their_own_unless_they_react():
    text = "Each opponent may discard a card. If they don't, they gain a Curse."
    scene = Scene(text).start("It")
    assert scene.table.to_move == 1
    scene.do(next(words for words in scene.options() if words.startswith("declines")))
    assert (scene.cards("discards", 1), scene.table.to_move) == (["Curse"], 0)
    wall = card("Wall", "when attacked: reveal this to cancel")
    scene = Scene(text, wall).deal("Wall", to="deck", seat=1).start("It")
    assert (scene.cards("discards", 1), scene.table.to_move) == ([], 0)


def test_the_market_deck_gives_its_top_card():
    text = "gain the top card of the main deck; add the top card of the market deck to the row"
    scene = Scene(text, card("Ant", copies=9), market_size=2).start("It")
    assert (scene.cards("discards"), scene.cards("row")) == (["Ant"], ["Ant"] * 3)
    assert scene.state.market_deck.length == 5


def test_a_card_acts_as_it_refills_the_row():
    omen = card("Omen", "when this enters the row: +1 token", copies=3)
    scene = Scene(omen, market_size=2).start()
    assert [scene.tokens, scene.do("buys Omen").tokens, scene.do("buys Omen").tokens] == [0, 1, 1]


def test_cards_are_set_aside_and_come_back():
    text = "set aside a Curse; at the start of your next turn: put your set-aside cards in hand"
    scene = Scene(text).start("It", "Curse").do("plays It", "ends the turn")
    assert scene.cards("aside") == ["Curse"]
    assert (scene.do("ends the turn").cards("hand"), scene.cards("aside")) == (["Curse"], [])


def test_two_different_options_are_chosen():
    scene = Scene("choose two: +1 coin, +2 damage, or +3 tokens").start("It")
    assert len(scene.options()) == 3
    scene.do([*scene.options()][1])
    assert (scene.coins, scene.damage, scene.tokens) == (1, 0, 3)


def test_a_card_that_only_acts_next_turn_is_played():
    scene = Scene("at the start of your next turn: +2 coins").start("It")
    assert scene.do("ends the turn", "ends the turn").coins == 2


def test_only_the_first_card_of_a_turn_sets_off_a_first_time():
    text = "gain 2 Curses; the first time you gain a Curse this turn, +1 token"
    assert Scene(text).start("It").tokens == 1
    text = "the first time you play a treasure each turn, +1 token"
    assert Scene(text).start("It", "Penny", "Silver").tokens == 1
