"""The other headers that designers give to the columns that many games have."""

_USUAL = {
    "copies": ("qty", "quantity", "count", "number of copies", "num copies", "card count"),
    "points": ("point", "pts", "vp", "vps", "victory points"),
    "type": ("card type", "kind"),
    "effect": ("effects", "card effect", "effect code"),
}


def usual_headers(column: str) -> tuple[str, ...]:
    return _USUAL.get(column, ())


def name_headers(thing: str) -> tuple[str, ...]:
    return f"{thing} name", "title", f"{thing} title", thing
