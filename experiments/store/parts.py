"""Parts: the games that one worker plays in one go, and that one Parquet file holds."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq

_NAME = re.compile(r"p(\d+)-(\d+)_g(\d+)-(\d+)_([0-9a-f]{8})\.parquet")


@dataclass(frozen=True, order=True)
class Part:
    """The same game ids at some neighbouring points. Each range stops before its end."""

    first_point: int
    first_game: int
    end_point: int
    end_game: int

    @property
    def points(self) -> range:
        return range(self.first_point, self.end_point)

    @property
    def game_ids(self) -> range:
        return range(self.first_game, self.end_game)

    @property
    def games(self) -> int:
        return len(self.points) * len(self.game_ids)

    def overlaps(self, other: "Part") -> bool:
        pairs = (self.points, other.points), (self.game_ids, other.game_ids)
        return all(one.start < two.stop and two.start < one.stop for one, two in pairs)

    def file_name(self, data: bytes) -> str:
        """It says what the file holds and gives its checksum, so a run folder needs no index."""
        points = f"p{self.first_point:05}-{self.end_point - 1:05}"
        games = f"g{self.first_game:010}-{self.end_game - 1:010}"
        return f"{points}_{games}_{zlib.crc32(data):08x}.parquet"

    @classmethod
    def named(cls, file_name: str) -> "Part | None":
        found = _NAME.fullmatch(file_name)
        return found and cls(int(found[1]), int(found[3]), int(found[2]) + 1, int(found[4]) + 1)


def without_overlap(parts: Iterable[Part]) -> Iterator[Part]:
    """Taken from the first game on, so that of two whole sets of parts one stays whole."""
    ends: dict[int, int] = {}  # by point
    for part in sorted(parts, key=lambda part: (part.first_game, part.first_point, -part.games)):
        if all(ends.get(point, 0) <= part.first_game for point in part.points):
            ends |= dict.fromkeys(part.points, part.end_game)
            yield part


def gaps(finished: Iterable[Part], points: int, wanted: range) -> list[list[range]]:
    """For each point, the wanted game ids that no finished part holds."""
    held: list[list[range]] = [[] for _ in range(points)]
    for part in finished:
        for point in part.points:
            held[point].append(part.game_ids)
    return [list(_between(ranges, wanted)) for ranges in held]


def _between(held: Sequence[range], wanted: range) -> Iterator[range]:
    start = wanted.start
    for ids in [*sorted(held, key=lambda ids: ids.start), range(wanted.stop, wanted.stop)]:
        if gap := range(start, min(ids.start, wanted.stop)):
            yield gap
        start = max(start, ids.stop)


def encode(table: pa.Table) -> bytes:
    """Bit-packed differences are the quickest small form for whole numbers; text reads as text."""
    whole = [field.name for field in table.schema if pa.types.is_integer(field.type)]
    sink = pa.BufferOutputStream()
    pq.write_table(
        table,
        sink,
        compression="zstd",
        use_dictionary=[name for name in table.column_names if name not in whole],
        column_encoding=dict.fromkeys(whole, "DELTA_BINARY_PACKED"),
        write_statistics=False,
        store_schema=False,
    )
    return bytes(sink.getvalue())
