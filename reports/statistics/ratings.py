"""From match-ups to ratings, and to the mix of strategies that cannot be exploited."""

import numpy as np
import scipy

from reports.statistics.estimates import FOLDS, Estimate, Floats, jackknife

ELO = 400 / np.log(10)
_PRIOR_GAMES = 1.0  # an even game in each match-up keeps an unbeaten player's rating finite
_RESAMPLES = 200


def ratings(wins: Floats, games: Floats, players: float) -> Estimate:
    """Elo ratings that average 0, from fold sums by (lone strategy, field).

    Luce's model: a seat's chance to win is its strength over the sum of all seats' strengths.
    """

    def fitted(_: Floats, wins: Floats, games: Floats) -> Floats:
        wins, games = (each.reshape(count, count, -1) for each in (wins, games))
        return np.asarray(ELO * _log_strengths(wins, games, players))

    count = len(wins)
    seen = (games.sum(axis=0) + games.sum(axis=1))[:, None]
    estimate = jackknife(lambda *sums: fitted(*sums)[:, None], seen, wins, games)
    return estimate[:, 0].where(seen.any(axis=(1, 2)))


def _log_strengths(wins: Floats, games: Floats, players: float) -> Floats:
    """By Newton's method, for each column of the last axis at once."""
    prior = _PRIOR_GAMES * (games.max(axis=-1, keepdims=True) > 0)
    wins, games = (np.moveaxis(each, -1, 0) for each in (wins + prior / players, games + prior))
    logs, identity = np.zeros(games.shape[:2]), np.eye(games.shape[1])
    for _ in range(50):
        chance = 1 / (1 + (players - 1) * np.exp(logs[:, None, :] - logs[:, :, None]))
        surprise, weight = wins - games * chance, games * chance * (1 - chance)
        weight = weight + weight.swapaxes(1, 2)
        curvature = identity * (weight.sum(axis=2)[..., None] + 1e-6) - weight
        slope = surprise.sum(axis=2) - surprise.sum(axis=1)
        logs += np.clip(np.linalg.solve(curvature, slope[..., None])[..., 0], -1, 1)
    return (logs - logs.mean(axis=1, keepdims=True)).T  # type: ignore[no-any-return]


def equilibrium(wins: Floats, games: Floats) -> Floats:
    """From two-player fold sums, each match-up told both ways: every strategy's share of the mix,
    and the 2.5th and 97.5th percentiles of that share over resamples of the folds."""
    draws = np.random.default_rng(0).multinomial(FOLDS, np.full(FOLDS, 1 / FOLDS), _RESAMPLES)
    mixes = [_mix(wins @ times, games @ times) for times in (np.ones(FOLDS), *draws)]
    return np.array([mixes[0], *np.percentile(mixes, [2.5, 97.5], axis=0)])


def _mix(wins: Floats, games: Floats) -> Floats:
    """The game is symmetric, so the equilibrium is any mix that no strategy beats."""
    edge, count = (wins - games / 2) / np.maximum(games, 1), len(wins)
    found = scipy.optimize.linprog(np.zeros(count), edge, np.zeros(count), np.ones((1, count)), [1])
    return np.asarray(found.x)
