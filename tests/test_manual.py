"""The manual's links lead somewhere."""

import re

import pytest

from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


def links(page):
    """Each one's file, and the heading in it."""
    targets = (each.partition("#") for each in re.findall(r"\]\((?!http)(.*?)\)", prose(page)))
    return [((page.parent / file).resolve() if file else page, at) for file, _, at in targets]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    broken = [
        (f.name, at) for f, at in links(page) if not f.exists() or (at and at not in anchors(f))
    ]
    assert broken == []
