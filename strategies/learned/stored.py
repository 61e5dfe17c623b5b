"""A network as text, for weights files and manifests."""

import hashlib
import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping
from functools import lru_cache
from operator import index
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulator.jit.records import as_numpy
from simulator.jit.vectors import WIDTH
from simulator.settings import FOR_KEY, Settings
from strategies.learned.network import FIXED_ROWS, MAX_ROWS, SLOTS, UNKNOWN, Network

_SLOT, _WEIGHT = "<i4", "<f2"


def rows_of(vectors: Any) -> NDArray[np.float32]:
    return as_numpy(vectors)["of"]


def slots_of(network: Network) -> NDArray[np.intp]:
    """In the order of their rows."""
    row_of = as_numpy(network.row_of)
    slots = np.flatnonzero(row_of != UNKNOWN)
    return slots[np.argsort(row_of[slots])]


def network_text(network: Network, usual_rules: Mapping[str, float]) -> dict[str, Any]:
    slots = slots_of(network)
    rows = rows_of(network.rows)[: FIXED_ROWS + len(slots)]
    return {
        "point": float(network.point),
        "usual_rules": dict(usual_rules),
        "slots": _encoded(slots, _SLOT),
        "rows": _encoded(rows, _WEIGHT),
    }


def read_network(text: Mapping[str, Any], network: Network) -> None:
    """Fills a network of zeros. Raises ValueError if the text is damaged."""
    try:
        slots, rows = _decoded(text["slots"], text["rows"])
        network.point = float(text["point"])
        sound = network.point > 0 and isinstance(text["usual_rules"], dict)
        sound &= 0 <= index(text.get("patience", 0)) < 1 << 62
    except (KeyError, TypeError, zlib.error) as error:
        raise ValueError(f"{error} is missing or damaged") from None
    if not sound:
        raise ValueError("its point or its rules are damaged")
    as_numpy(network.row_of)[slots] = np.arange(FIXED_ROWS, len(rows))
    rows_of(network.rows)[: len(rows)] = rows


def stated_rules(settings: Settings) -> dict[str, Any]:
    """The rules in force, less any at its default: a rule added later leaves them as they are."""
    stated = settings.model_dump(
        mode="json", exclude_defaults=True, exclude={*settings.only_reported}, context=FOR_KEY
    )
    plain = settings.model_dump(mode="json", exclude=set(stated))
    worked_out = settings.resolved(leave_out=set(stated))
    return stated | {name: v for name, v in worked_out.items() if v != plain.get(name)}


def rules_key(settings: Settings) -> str:
    """The same for the same rule values and lists, on any machine."""
    text = json.dumps(stated_rules(settings), sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def _encoded(numbers: NDArray[Any], kind: str) -> str:
    return b64encode(zlib.compress(numbers.astype(kind).tobytes())).decode()


@lru_cache(maxsize=16)
def _decoded(slot_text: str, row_text: str) -> tuple[NDArray[Any], NDArray[Any]]:
    slots = np.frombuffer(zlib.decompress(b64decode(slot_text)), _SLOT)
    rows = np.frombuffer(zlib.decompress(b64decode(row_text)), _WEIGHT).reshape(-1, WIDTH)
    fits = len(rows) == FIXED_ROWS + len(slots) <= MAX_ROWS and np.isfinite(rows).all()
    if not fits or not ((slots >= 0) & (slots < SLOTS)).all():
        raise ValueError("its rows do not fit its slots")
    return slots, rows.astype(np.float32)
