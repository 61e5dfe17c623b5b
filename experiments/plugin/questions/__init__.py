"""Questions: experiments beside the plain games, each with a table of its own."""

from experiments.plugin.questions.general import GENERAL_QUESTIONS
from experiments.plugin.questions.question import Asking, Question

__all__ = ["GENERAL_QUESTIONS", "Asking", "Question"]
