"""Checks on seeded samples."""

import numpy as np
from scipy.stats import chisquare


def assert_mean_near(values, expected, slack):
    """Within four standard errors, and the slack that the expected figure was rounded by."""
    values = np.asarray(values, float)
    assert abs(values.mean() - expected) < slack + 4 * values.std() / len(values) ** 0.5


def assert_uniform(values, low, high):
    counts = np.bincount(np.asarray(values, int) - low)
    assert len(counts) == high - low + 1
    assert chisquare(counts).pvalue > 0.001
