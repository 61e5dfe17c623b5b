"""The questions that can be asked of any game."""

from experiments.questions.question import Question

GENERAL_QUESTIONS: tuple[Question, ...] = ()
