"""Demand curves: the share of a class's offers that are completed, against what it pays."""

from reports.analysis.answers import Answers, needs_every_case
from reports.magic_city.challenges import CHALLENGE_VALUES
from reports.magic_city.figures import class_words
from reports.magic_city.questions.demand import demand_of
from reports.page import charts
from reports.page.parts import Section
from reports.page.words import PERCENT, SHARE
from reports.statistics.estimates import rate


@needs_every_case
def section(answers: Answers) -> Section:
    demand = demand_of(answers)
    points = demand.by_class(demand.prices)
    completed = rate(demand.members @ demand.completed, demand.members @ demand.offers)
    curves = {
        name: [(points[case, place], completed[case, place].interval()) for case in cases]
        for place, name in enumerate(demand.classes)
        for cases in [answers.where(curve=name)]
    }
    chart = charts.curves(
        "What each class must pay to be completed",
        {class_words(name): curve for name, curve in curves.items()},
        "Points paid",
        "Offers completed",
        SHARE,
        reference=demand.share,
        note=f"The dashed line is the aim of {PERCENT.number(demand.share)}.",
    )
    rows = [
        {"class": name, "points": price, "completed": share}
        for name, curve in curves.items()
        for price, share in curve
    ]
    method = (
        "One class's prices are changed at a time, while the others have their fair ones. "
        + answers.account
    )
    return Section(CHALLENGE_VALUES, [], [chart], [], method, summary={"challenge_curves": rows})
