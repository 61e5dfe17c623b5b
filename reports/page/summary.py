"""The findings that open a page, for the page, the terminal and other programs."""

import json
import math
import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from reports.page.parts import TRUST, Chapter, Chart, Finding, Page, Section
from reports.statistics.estimates import Interval

# The findings that open a page, or the terminal's summary of it.


_FEWEST, _MOST = 3, 6
_WEIGHTY_RANK = 30
_MOST_FROM_ONE_TOPIC, _HANDICAP = 2, 45
_FIRST_SENTENCE = re.compile(r".*?[.?!](?= |$)|.*", re.DOTALL)


@dataclass(frozen=True, eq=False)
class Topic:
    """The sections that share a title."""

    title: str
    chapter: str
    sections: Sequence[Section]


@dataclass(frozen=True, eq=False)
class Headline:
    finding: Finding
    topic: Topic
    section: Section

    @property
    def chart(self) -> Chart | None:
        return self.finding.chart

    @property
    def claim(self) -> str:
        """The finding's first sentence."""
        return _FIRST_SENTENCE.findall(self.finding.text)[0]  # type: ignore[no-any-return]

    @property
    def rest(self) -> str:
        return self.finding.text.removeprefix(self.claim).strip()


Ranked = tuple[float, Headline]


def topics_of(chapter: Chapter) -> list[Topic]:
    by_title: dict[str, list[Section]] = {}
    for section in chapter.sections:
        by_title.setdefault(section.title, []).append(section)
    return [
        Topic(title, chapter.title, sorted(sections, key=lambda section: section.watched))
        for title, sections in by_title.items()
    ]


def headlines_of(page: Page, topics: Sequence[Topic]) -> list[Headline]:
    """The few findings that matter most, each with a chart of its own or none.

    A topic's second one counts for less, unless the page is about targets.
    """
    most, handicap = (None, 0) if page.of_targets else (_MOST_FROM_ONE_TOPIC, _HANDICAP)
    ranked = [
        (each.finding.rank - handicap * place, each)
        for topic in topics
        for place, each in enumerate(_candidates(topic)[:most])
    ]
    ranked = _one_for_each_chart(sorted(ranked, key=lambda pair: -pair[0]))
    weighty = sum(rank >= _WEIGHTY_RANK for rank, _ in ranked)
    return [each for _, each in ranked[: min(max(weighty, _FEWEST), _MOST)]]


def _one_for_each_chart(ranked: Sequence[Ranked]) -> list[Ranked]:
    by_chart: dict[object, Ranked] = {}
    for rank, each in ranked:
        by_chart.setdefault(each.chart or each, (rank, each))
    return list(by_chart.values())


def _candidates(topic: Topic) -> list[Headline]:
    """What was only observed gives way to what an experiment found."""
    found = [
        Headline(finding, topic, section)
        for section in topic.sections
        for finding in section.findings
        if finding.rank > 0
    ]
    found = [each for each in found if not each.section.watched] or found
    return sorted(found, key=lambda each: -each.finding.rank)


# A page's numbers for other programs, and its opening for the terminal.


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
            "command": finding.command or None,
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


def as_text(page: Page, folder: str = ".") -> str:
    """The title, the headlines and the notices. The page lies in `folder`."""
    lines = [page.title, *textwrap.wrap(page.subtitle, _WIDTH), ""]
    for each in headlines_of(page, [topic for c in page.chapters for topic in topics_of(c)]):
        finding, section = each.finding, each.section
        place = f"{each.topic.chapter}, " if len(page.chapters) > 1 else ""
        marks = [
            finding.verdict,
            "observed" if section.watched else "",
            "stand-in" if section.stand_in else "",
        ]
        labels = ", ".join(filter(None, marks))
        lines.append(bullet("*", place + each.topic.title + (f" [{labels}]" if labels else "")))
        told = (finding.text, finding.action and f"-> {finding.action}")
        lines += [bullet(" ", text) for text in told if text]
        if finding.command:  # It is not wrapped, so that it can be pasted.
            lines += [
                bullet(" ", f"In the folder {folder}, run:"),
                f"    {_printable(finding.command)}",
            ]
        lines += [bullet(" ", finding.trust), ""] if finding.trust else [""]
    lines += [bullet("!", notice) for notice in page.notices]
    return "\n".join(lines).rstrip() + "\n"


def bullet(mark: str, text: str) -> str:
    """Wrapped for a terminal."""
    return textwrap.fill(
        _printable(text), _WIDTH, initial_indent=f"{mark} ", subsequent_indent="  "
    )


def _printable(text: str) -> str:
    """Without any control codes from a user's text."""
    return "".join(each if each.isprintable() else " " for each in text)
