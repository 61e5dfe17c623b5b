"""What to try about a dominant move."""

import re

from reports.analysis.answers import Answers
from reports.moves.catalogue import Kind, cells_of
from reports.shell import pasteable

_PRICE = re.compile(r"cost|price", re.IGNORECASE)


def advice(answers: Answers, case: int, kind: Kind) -> str:
    manifest, stored = answers.manifest, answers.cases()[case]
    cells = cells_of(manifest, stored, kind)
    for rule, columns in manifest.cell_rules.items():
        column = columns.get(kind.sheet, "")
        if _PRICE.search(column) and type(now := cells[column]) is int:
            dearest = max(row[column] for row in manifest.rows_of(stored, kind.sheet))
            step = max(1, round((dearest - now) / 3))
            values = ",".join(str(now + step * times) for times in (1, 2, 3))
            option = pasteable("--vary", f"{rule}.{kind.card}={values}")
            advice = f"Try a higher {column} than {now}: add {option} to your command"
            if kind.card in manifest.rules_of(stored)[rule]:
                return f"{advice}, in place of any --set or --vary for that cell."
            return f"{advice}."
    if kind.card:
        return f"Try making {kind.card} dearer or weaker, then run again and compare."
    return "Try making it dearer or weaker, or its peers stronger; then run again and compare."
