"""Names that earlier versions had, and that stored experiments, runs and weights may still hold."""

REMOVED_QUESTIONS = {
    "challenge_ceilings": "challenge_values",
    "challenges_by_player": "other_players",
    "challenges_by_reading": "open_readings",
}
"""Each has the question that stands in for it."""

REMOVED_WEIGHTS = frozenset(
    ("quest_slack", "quest_early", "quest_prize", "quest_pick", "quest_letter", "quest_spot")
)
"""They steered Magic City's heuristic in those questions alone."""
