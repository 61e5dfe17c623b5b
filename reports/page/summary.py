"""A page's numbers for other programs, and its opening for the terminal."""

import json
import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from reports.page.headlines import headlines_of, topics_of
from reports.page.parts import TRUST, Page, Section
from reports.statistics.estimates import Interval

SUMMARY_FORMAT = 1
_WIDTH = 100


def summary_of(sections: Sequence[Section]) -> dict[str, Any]:
    """The sections' own keys, and every finding."""
    findings = [
        {
            "section": section.title,
            "text": finding.text,
            "verdict": finding.verdict or None,
            "watched": section.watched,
            "size": finding.interval,
            "trust": finding.trust or None,
            "action": finding.action or None,
            "stand_in": section.stand_in,
        }
        for section in sections
        for finding in section.findings
    ]
    own = {key: rows for section in sections for key, rows in section.summary.items()}
    trust = [row for section in sections for row in section.summary.get(TRUST, ())]
    return {"findings": findings} | own | {TRUST: trust}


def as_json(summary: Mapping[str, Any]) -> str:
    """Strict JSON with the format's version, a line for each top-level key."""
    lines = (
        f"{json.dumps(key)}: {json.dumps(_plain(value), ensure_ascii=False, allow_nan=False)}"
        for key, value in {"format": SUMMARY_FORMAT, **summary}.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return float(f"{value:.9g}") if math.isfinite(value) else None
    if isinstance(value, Interval):
        value = vars(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    return [_plain(each) for each in value] if isinstance(value, list | tuple) else value


def as_text(page: Page) -> str:
    """The title, the headlines and the notices."""
    lines = [page.title, *textwrap.wrap(page.subtitle, _WIDTH), ""]
    for each in headlines_of(page, [topic for c in page.chapters for topic in topics_of(c)]):
        finding, section = each.finding, each.section
        place = f"{each.topic.chapter}, " if len(page.chapters) > 1 else ""
        marks = [finding.verdict, "observed" * section.watched, "stand-in" * section.stand_in]
        labels = ", ".join(filter(None, marks))
        lines.append(bullet("*", place + each.topic.title + f" [{labels}]" * bool(labels)))
        told = (finding.text, finding.action and f"-> {finding.action}", finding.trust)
        lines += [*(bullet(" ", text) for text in told if text), ""]
    lines += [bullet("!", notice) for notice in page.notices]
    return "\n".join(lines).rstrip() + "\n"


def bullet(mark: str, text: str) -> str:
    """Wrapped for a terminal, and without any control codes from a user's text."""
    text = "".join(each if each.isprintable() else " " for each in text)
    return textwrap.fill(text, _WIDTH, initial_indent=f"{mark} ", subsequent_indent="  ")
