"""The manifest: all that is needed to repeat a run (`docs/run-folder.md`)."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from simulator.jit.hashes import source_signature, text_signature

RUN_FORMAT = 3
MANIFEST = "manifest.json"
GAMES = "games"
REPEAT = "@"  # in the name of a series, between its question and what it is repeated with
_TEXTS = ("effect", "reward", "card_effect")  # the columns and the rule with Magic City's texts


class _Stored(BaseModel):
    model_config = ConfigDict(strict=True)


class StoredFile(_Stored):
    """A user's Python file, with the text of each file beside it that it imports, by name."""

    path: str
    source: str
    helpers: dict[str, str] = {}


class Source(_Stored):
    name: str
    file: StoredFile | None


class Outcome(_Stored):
    """A game's way to win (`docs/ways-to-win.md`). With none of these, the highest score wins."""

    is_judged: bool = False
    """The scores alone do not tell who won, so the rows' own columns must."""
    lowest_wins: bool = False
    cooperative: bool = False
    payoffs: bool = False
    teams: list[str] = []
    factions: list[str] = []
    chosen: list[str] | None = Field(default=None, exclude_if=lambda kinds: kinds is None)
    """Of "team" and "faction", those that the moves decide. Release 2 did not record it."""

    def is_dealt(self, kind: str) -> bool:
        """Where that is not known, a team is taken to go by the seat, and a faction may not."""
        return kind == "team" if self.chosen is None else kind not in self.chosen

    @property
    def direction(self) -> int:
        """What a point is worth."""
        return -1 if self.lowest_wins else 1

    @property
    def is_contest(self) -> bool:
        """Whether players try to win against each other."""
        return not (self.cooperative or self.payoffs)


class Recorded(_Stored):
    """One of a game's own tables: its columns of numbers, and the labels of its others."""

    table: str
    numbers: list[str]
    labels: dict[str, list[str]]


class Reported(_Stored):
    """What decides the figures that a game has."""

    length: str
    outcome: Outcome = Field(Outcome(), exclude_if=lambda outcome: outcome == Outcome())
    recorded: list[Recorded] = Field([], exclude_if=lambda tables: not tables)


class StoredGame(Reported):
    name: str
    title: str
    source: Source
    signature: str


class Result(BaseModel):
    """What one seat got among rivals, each mean with its standard error."""

    rival: str
    games: int
    win: float
    win_error: float
    score: float
    score_error: float
    trained: int = 0
    """On a learning curve, the games that it had trained on by then."""


class Gain(BaseModel):
    """What one seat got beyond another player in its place, in wins or in payoff."""

    value: float = 0
    error: float = 0
    scale: float = 1
    """The payoff that counts as one win."""

    @property
    def low(self) -> float:
        return self.value - 1.96 * self.error

    @property
    def high(self) -> float:
        return self.value + 1.96 * self.error

    @property
    def share(self) -> float:
        return self.value / self.scale


ALWAYS = 1000  # as a pursuit's `times`
PLANS, PRICES = "plans", "prices"  # questions


class StoredPursuit(BaseModel):
    """What a copy of `learned` was made to do in training, and how it fared."""

    move: str
    """A kind of move, or else the value of `column` whose cards it takes."""
    times: int
    is_late: bool = False
    column: str = ""
    keys: list[int]
    """Of its moves, as in a catalogue."""
    rules: str
    """The key of the rules that it trained under."""
    gain: Gain = Gain()
    games: int = 0
    is_open: bool = False
    """It may have been level, or was still catching up, when it was stopped."""

    @property
    def words(self) -> str:
        move = f"takes cards whose {self.column} is {self.move}" if self.column else self.move
        often = {
            1: "once, in mid-game" if self.is_late else "once, early",
            ALWAYS: "whenever it can",
        }.get(self.times)
        return f"{move} {often or f'{self.times} times, early'}"


class StoredTraining(BaseModel):
    """How a `learned` was trained, and how good it became."""

    effort: float
    games: int
    earlier_games: int
    """Behind the weights that it started from."""
    covers: list[str]
    mixing: float
    """1 if a reply could exploit it when it kept to its best moves."""
    players: int = Field(ge=1)
    payoffs: bool
    score: float
    """Its mean among its equals."""
    win: float | None = None
    """The same, in a game where that is not simply an even share."""
    together: bool = False
    """Nobody has a rival, so each rung of the ladder is a whole table of that player."""
    dragged: float = 0
    """The share of its games that went on for many times as long as random play's."""
    curve: list[Result] = Field(min_length=1)
    ladder: list[Result]
    earlier: list[Result] = []
    """Each player that a better plan replaced, against the finished one."""
    searched: bool = False
    """It trained long enough to look for other plans."""
    adopted: list[StoredPursuit] = []
    """What led to each of those replacements."""
    tried: list[StoredPursuit] = []
    """The pursuits that followed the last of them."""
    adaptation: dict[str, Gain] = {}
    """By varied rule, what it gains by knowing the value."""


class StoredStrategy(Source):
    weights: dict[str, Any]
    about: str
    signature: str
    caveats: list[str]

    @property
    def training(self) -> StoredTraining | None:
        account = None if self.file else self.weights.get("training")
        return None if account is None else StoredTraining.model_validate(account)

    @model_validator(mode="after")
    def _has_its_network(self) -> Self:
        if self.training:
            for key in ("rows", "point"):
                _require(self.weights.get("network") or {}, key, "weights.network")
        return self


class StoredList(_Stored):
    stand_in: bool
    rows: list[dict[str, Any]]


class StoredCase(_Stored):
    values: dict[str, bool | int | float | str]
    rules: dict[str, Any]
    """Those that differ from the manifest's own, which are the first point's."""
    strategies: list[str] = Field(min_length=1)
    weights: dict[str, dict[str, Any]]
    fork_settings: list[int]
    deals: int = Field(0, exclude_if=lambda deals: not deals)
    notes: dict[str, Any] = Field({}, exclude_if=lambda notes: not notes)
    games_per_deal: int = Field(ge=1)
    packed: int | None = Field(default=None, exclude_if=lambda checksum: checksum is None)
    """A checksum of what a user's `pack` gave: it may read files, which no signature can follow."""


class StoredSeries(_Stored):
    about: str
    games: int
    seed: int
    mirrored: bool
    tables: list[str] = Field(min_length=1)
    cases: list[StoredCase]


class RetiredSeries(StoredSeries):
    """The games of a question that is no longer asked in that way."""

    holds: str
    """What its rows are, in words."""
    version: str
    """The one that could last report on them."""
    successor: str
    """The question to ask today."""


class FormatHeader(_Stored):
    format: int = RUN_FORMAT
    kind: str
    title: str
    command: str
    versions: dict[str, str]

    @model_validator(mode="after")
    def _names_its_writer(self) -> Self:
        _require(self.versions, "balance-sim", "versions")
        return self


class StudyManifest(FormatHeader):
    parts: list[str]


class Manifest(FormatHeader):
    name: str
    game: StoredGame
    seed: int
    games: int
    sample: int | None
    targets: dict[str, list[int | float | None]]
    precision: dict[str, int | float]
    questions: dict[str, int]
    rules: dict[str, Any]
    lists: dict[str, dict[str, StoredList]]
    cell_rules: dict[str, dict[str, str]] = Field({}, exclude_if=lambda rules: not rules)
    """For a game that declares sheets: each rule that sets cells, and its column in each list."""
    strategies: dict[str, StoredStrategy]
    series: dict[str, StoredSeries]
    retired: dict[str, RetiredSeries] = Field({}, exclude_if=lambda series: not series)
    """Their tables can be read, but no section reads them."""
    kept_weights: dict[str, dict[str, int]] = Field({}, exclude_if=lambda labels: not labels)
    """By label, the weights that switch off what a player has gained since the run began."""
    pending: list[str] = Field([], exclude_if=lambda names: not names)
    """Series that wait for the answer to another, and so cannot be planned yet."""
    experiment: dict[str, Any] = Field({}, exclude_if=lambda keys: not keys)
    """Of a sweep: the keys of an experiment that gives it again, with a list by its label."""
    today: dict[str, Any] = Field({}, exclude_if=lambda values: not values)
    """What each varied rule would be if it were not varied, where that is one value."""

    def rules_of(self, case: StoredCase) -> dict[str, Any]:
        """Every rule value of a case, with each list's rows in place of its label."""
        rules = self.rules | case.rules
        return rules | {name: by_label[rules[name]].rows for name, by_label in self.lists.items()}

    def rows_of(self, case: StoredCase, name: str) -> list[dict[str, Any]]:
        """A list's rows, with the cells that the `cell_rules` set in this case."""
        rules = self.rules_of(case)
        cells = {by[name]: rules[rule] for rule, by in self.cell_rules.items() if name in by}
        return [
            row | {column: by[row["name"]] for column, by in cells.items() if row["name"] in by}
            for row in rules[name]
        ]

    @model_validator(mode="after")
    def _holds_what_it_names(self) -> Self:
        _require(self.series, GAMES, "series")
        for case in (case for series in self.series.values() for case in series.cases):
            seats = len(case.strategies)
            if (self.rules | case.rules).get("players", seats) != seats:
                raise ValueError("series: a case does not name one strategy for each player")
            for label in case.strategies:
                _require(self.strategies, label, "strategies")
            for name, by_label in self.lists.items():
                _require(self.rules, name, "rules")
                _require(by_label, (self.rules | case.rules)[name], f"lists.{name}")
        return self

    @model_validator(mode="after")
    def _migrated(self) -> Self:
        """What needs the game is done by `read_manifest`, which then sets the format."""
        if self.format <= 2:  # Its signature leaves out some of what a game declares.
            self.game.signature = ""
        if self.format == 1:  # Its signatures cover our own code and depend on the Python.
            for strategy in self.strategies.values():
                strategy.signature = ""
        if self.format <= 2 and self.game.name == "magic-city":
            self._clarify_texts()
        return self

    def _clarify_texts(self) -> None:
        """Wordings that are now refused as unclear are made to say what was played."""
        from simulator.cards.reading import clarified  # Few runs need the card language.
        from simulator.magic_city.effects import read_effect

        def clarify(value: Any, is_text: bool = False) -> Any:
            if isinstance(value, dict):
                return {
                    key: clarify(each, is_text or key.partition(".")[0] in _TEXTS)
                    for key, each in value.items()
                }
            if isinstance(value, list):
                return [clarify(each, is_text) for each in value]
            return clarified(read_effect, value) if is_text and isinstance(value, str) else value

        self.rules, self.experiment = clarify(self.rules), clarify(self.experiment)
        for listed in (each for by_label in self.lists.values() for each in by_label.values()):
            listed.rows = clarify(listed.rows)
        for case in (case for series in self.series.values() for case in series.cases):
            case.rules = clarify(case.rules)


def _require(table: Mapping[str, Any], key: Any, place: str) -> None:
    if not isinstance(key, str) or key not in table:
        raise ValueError(f"{place}.{key}: a value is missing here")


Coded = StoredGame | StoredStrategy


def code_versions(old: Coded, new: Coded) -> tuple[str, str]:
    """Two hashes of a game or a strategy, which differ if a user's code in it has changed."""
    if old.signature and new.signature:
        return old.signature, new.signature
    return _by_text(old), _by_text(new)


def _by_text(coded: Coded) -> str:
    source = coded.source if isinstance(coded, StoredGame) else coded
    if not source.file:
        return ""
    helpers = map(text_signature, source.file.helpers.values())
    return "".join([source_signature(source.file.source, source.name), *helpers])


# Notable games written out move by move, as a run folder keeps them (`docs/playing.md`).


PLAYTHROUGH_FORMAT = 1

Rows = list[list[str]]  # A row is a label and its cells, or one line alone.


class StoredStep(BaseModel):
    """A move, and the table after it. A game's first step is its set-up, which has no seat."""

    seat: int | None = None
    words: str = ""
    why: str = ""
    others: list[str] = []
    """The other moves that the player weighed; `why` leads into them."""
    lead: str = ""
    events: list[str] = []
    table: Rows
    seats: list[Rows]


class Playthrough(BaseModel):
    point: int
    game_id: int
    players: list[str]
    steps: list[StoredStep]
    chances: dict[int, list[float]]
    """After some of the steps, each seat's chance to win, from the view of the seat to move."""
    playouts: int
    """Behind each of those."""
    wins: list[float]
    result: str

    @model_validator(mode="after")
    def _fits_together(self) -> "Playthrough":
        by_seat = [self.wins, *self.chances.values()]
        if not self.players or any(len(each) != len(self.players) for each in by_seat):
            raise ValueError("it needs a chance for each player")
        if not all(0 <= step < len(self.steps) - 1 for step in self.chances):
            raise ValueError("it has a chance for a step that it lacks")
        if len(self.steps) < 2 or (self.chances and self.playouts < 1):
            raise ValueError("it needs moves, and playouts behind its chances")
        return self


class Playthroughs(BaseModel):
    format: int = PLAYTHROUGH_FORMAT
    run: int
    """A checksum of what was played, by which a file left by another run is known."""
    games: list[Playthrough]
