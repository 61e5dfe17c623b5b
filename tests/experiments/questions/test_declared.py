"""A question is one object: its cases, its sections and its figures."""

import subprocess
import sys
from dataclasses import replace

import pytest

from experiments.plugin.plugin import GameSource
from experiments.questions.question import Question
from experiments.sweeping.report import part_of
from reports.analysis.figures import FigureList
from reports.page.parts import Finding, Section
from reports.page.words import PLAIN
from tests.support.asking import ask


def test_a_new_question_brings_its_section_and_its_figure(monkeypatch):
    figures = FigureList()

    @figures.add("Pace", PLAIN, 1.0)
    def pace(answers):
        """Turns in a game of the question."""
        return answers.games.length[0]

    def section(answers):
        return Section("Pace", [Finding(f"{answers.played} games")])

    plugin = GameSource("lost-cities").plugin
    question = Question("pace", "", lambda context: [context.base], 8)
    question = replace(question, sections=[section], figures=figures)
    monkeypatch.setitem(plugin.questions, "pace", question)
    run = ask("pace", 8).run
    part = part_of(run)
    assert [each.findings[0].text for each in part.sections if each.title == "Pace"] == ["8 games"]
    assert part.figures["pace"].of(run).value == [run.tables.read("pace").turns.mean()]
    assert plugin.figures()["pace"].about == "turns in a game of the question"


@pytest.mark.slow
def test_a_plugin_names_its_sections_without_loading_what_they_need():
    code = (
        "import sys, experiments.running.worker, experiments.lost_cities, experiments.magic_city;"
        "print(*{'pandas', 'matplotlib', 'scipy.special', 'jinja2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
