"""The findings that open a page, or the terminal's summary of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from reports.page.parts import Chapter, Chart, Finding, Page, Section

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
