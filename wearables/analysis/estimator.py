"""Regression whose errors are a slow wander plus one night's noise, averaged over how much there is of each.

Nightly HRV drifts for weeks at a time, which ordinary least squares mistakes for a trend.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr

Vector = NDArray[np.float64]

# Errors g days apart correlate by share * memory**g.
MEMORIES = (0.3, 0.6, 0.8, 0.9, 0.95, 0.98)
SHARES = (0.15, 0.3, 0.45, 0.65, 0.9)
GRID = np.array([(memory, share) for memory in MEMORIES for share in SHARES])


@dataclass(frozen=True)
class Coefficient:
    """A mixture of t distributions, one for each point of the grid."""

    weights: Vector
    centres: Vector
    errors: Vector
    degrees: int

    @property
    def estimate(self) -> float:
        return float(self.weights @ self.centres)

    @property
    def p_value(self) -> float:
        below_zero = self._share_below(0)
        return 2 * min(below_zero, 1 - below_zero)

    def interval(self) -> tuple[float, float]:
        return self._quantile(0.025), self._quantile(0.975)

    def _share_below(self, value: float) -> float:
        return float(self.weights @ stdtr(self.degrees, (value - self.centres) / self.errors))

    def _quantile(self, share: float) -> float:
        low, high = float(np.min(self.centres - 15 * self.errors)), float(np.max(self.centres + 15 * self.errors))
        for _ in range(32):
            middle = (low + high) / 2
            low, high = (middle, high) if self._share_below(middle) < share else (low, middle)
        return (low + high) / 2


def fit(days: Vector, values: Vector, columns: Vector, grid: Vector = GRID) -> list[Coefficient]:
    """One coefficient a column. `days` ascend, `columns` has full rank, and `values` are not fitted exactly."""
    count, width = columns.shape
    whitened, log_determinant = _whiten(days, np.column_stack([columns, values]), grid)
    x, y = whitened[..., :-1], whitened[..., -1:]
    transposed = x.transpose(0, 2, 1)
    information = transposed @ x
    covariance = np.linalg.inv(information)
    centres = covariance @ (transposed @ y)
    squares = np.sum((y - x @ centres) ** 2, axis=(1, 2))
    degrees = count - width
    # The restricted likelihood of each point of the grid.
    log_weights = -0.5 * (log_determinant + np.linalg.slogdet(information)[1] + degrees * np.log(squares))
    weights = np.exp(log_weights - log_weights.max())
    errors = np.sqrt(np.diagonal(covariance, axis1=1, axis2=2) * (squares / degrees)[:, None])
    return [Coefficient(weights / weights.sum(), centres[:, j, 0], errors[:, j], degrees) for j in range(width)]


def _whiten(days: Vector, table: Vector, grid: Vector) -> tuple[Vector, Vector]:
    """A scalar Kalman filter over every column and grid point at once, so the cost is linear in days."""
    memory, share = grid[:, :1], grid[:, 1:]
    noise = 1 - share
    carried = memory ** np.diff(days, prepend=days[0])[:, None, None]
    kept = carried**2
    renewed = share * (1 - kept)
    level, variance = np.zeros((len(grid), table.shape[1])), share
    surprises, spreads = np.empty((len(days), *level.shape)), np.empty_like(carried)
    for night, row in enumerate(table):
        level = level * carried[night]
        variance = variance * kept[night] + renewed[night]
        spreads[night] = spread = variance + noise
        surprises[night] = surprise = row - level
        gain = variance / spread
        level += gain * surprise
        variance = gain * noise
    return (surprises / np.sqrt(spreads)).transpose(1, 0, 2), np.log(spreads).sum(axis=(0, 2))


def holm(p_values: list[float]) -> list[float]:
    """Adjusted so that asking several things at once is no likelier to give a false finding."""
    adjusted, highest = [0.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = highest = min(1.0, max(highest, p_values[index] * (len(p_values) - rank)))
    return adjusted
