"""Finds the costs that give the probes their times, with the least squares of relative error."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls

_NOISE = 1500  # microseconds: a timer's interrupt may fall in any probe
_RIDGE = 0.003  # shares a cost out among terms that always come together
_OUTLIER = 0.25  # a probe that is further off than this counts for less


class Probe(NamedTuple):
    label: str
    terms: Mapping[str, int]
    microseconds: int

    def error(self, costs: Mapping[str, float]) -> float:
        estimate = sum(costs[term] * count for term, count in self.terms.items())
        return (estimate - self.microseconds) / (self.microseconds + _NOISE)


def fit(probes: Sequence[Probe]) -> dict[str, float]:
    """Microseconds by term. None is negative."""
    names = sorted({term for probe in probes for term in probe.terms})
    counts = np.array([[probe.terms.get(name, 0) for name in names] for probe in probes], float)
    times = np.array([probe.microseconds for probe in probes], float)
    scales = (counts / (times + _NOISE)[:, None]).max(axis=0)
    counts, estimates = counts / scales, times
    for _ in range(4):
        # Errors relative to the times alone would favour costs that are too low.
        sizes = (times + 3 * estimates) / 4 + _NOISE
        weights = np.sqrt(_OUTLIER / np.maximum(abs(estimates - times) / sizes, _OUTLIER)) / sizes
        rows = np.vstack([counts * weights[:, None], _RIDGE * np.eye(len(names))])
        wanted = np.concatenate([times * weights, np.zeros(len(names))])
        square, triangle = np.linalg.qr(rows)
        costs = nnls(triangle, square.T @ wanted, maxiter=50 * len(names))[0]
        estimates = counts @ costs
    return dict(zip(names, (costs / scales).tolist(), strict=True))
