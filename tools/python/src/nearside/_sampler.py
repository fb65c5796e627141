"""An Optuna sampler for a few dozen runs of a deterministic model.

Times, energies and powers are close to power laws of the hardware, so a Gaussian process with a
smooth trend, on their logarithms, learns them from few runs. Optuna's own GPSampler needs PyTorch,
and its TPESampler missed the best point of small grids about one time in four.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import optuna
from numpy.typing import NDArray
from optuna.distributions import BaseDistribution
from optuna.trial import FrozenTrial, TrialState
from scipy.spatial.distance import cdist
from scipy.stats import norm, qmc

from ._space import Axis, Design

Array = NDArray[np.float64]

_MOST_CANDIDATES = 4000
_SAMPLES = 64


def distributions_of(axes: Sequence[Axis]) -> dict[str, BaseDistribution]:
    """A parameter is the place of a value in its axis."""
    return {
        axis.name: optuna.distributions.IntDistribution(0, len(axis) - 1)
        if axis.is_ordered
        else optuna.distributions.CategoricalDistribution(range(len(axis)))
        for axis in axes
    }


def _covariance(squared_distance: Array, product: Array) -> Array:
    """Matérn 3/2 on a quadratic trend. Fitting these weights to so few runs did worse."""
    reach = np.sqrt(3 * squared_distance)
    covariance: Array = 0.3 * (1 + reach) * np.exp(-reach) + 3 * (1 + product) + 2 * product**2
    return covariance


def _predict(known: Array, values: Array, wanted: Array) -> tuple[Array, Array]:
    """The mean and the deviation at the `wanted` points."""
    among, towards = (
        _covariance(cdist(known, x, "sqeuclidean"), known @ x.T) for x in (known, wanted)
    )
    weights = np.linalg.solve(among + 1e-5 * np.eye(len(known)), towards)
    prior = _covariance(np.zeros(len(wanted)), (wanted**2).sum(axis=1))
    variance = np.maximum(prior - (towards * weights).sum(axis=0), 0)
    mean = values.mean() + (values - values.mean()) @ weights
    return mean, values.std() * np.sqrt(variance) + 1e-9


class SurrogateSampler(optuna.samplers.BaseSampler):
    """Takes the untried design with the highest expected improvement within the limits.

    Its choice depends only on the seed and the trials, so a resumed search goes the same way.
    """

    def __init__(self, axes: Sequence[Axis], seed: int) -> None:
        self._axes = axes
        self._sizes = np.array([len(axis) for axis in axes])
        self._seed = seed
        self._ranking: tuple[int, list[Design]] = (-1, [])

    def infer_relative_search_space(
        self, study: optuna.Study, trial: FrozenTrial
    ) -> dict[str, BaseDistribution]:
        return distributions_of(self._axes)

    def sample_relative(
        self, study: optuna.Study, trial: FrozenTrial, search_space: dict[str, BaseDistribution]
    ) -> dict[str, Any]:
        others = [each for each in study.get_trials(deepcopy=False) if each.number != trial.number]
        finished = [each for each in others if each.state.is_finished()]
        if self._ranking[0] != len(finished):
            self._ranking = (len(finished), self._ranked(study, finished))
        tried = {self._design_of(each) for each in others if each.params}
        design = next(each for each in self._ranking[1] if each not in tried)
        return {axis.name: place for axis, place in zip(self._axes, design, strict=True)}

    def sample_independent(
        self, study: optuna.Study, trial: FrozenTrial, param_name: str, param_distribution: Any
    ) -> Any:
        raise NotImplementedError("every parameter is sampled with the others")

    def _design_of(self, trial: FrozenTrial) -> Design:
        return tuple(trial.params[axis.name] for axis in self._axes)

    def _spread(self, count: int, seed: int) -> list[Design]:
        shares = qmc.LatinHypercube(len(self._sizes), seed=seed).random(count)
        return [tuple(row) for row in (shares * self._sizes).astype(int).tolist()]

    def _candidates(self, finished: list[FrozenTrial], best: list[FrozenTrial]) -> list[Design]:
        """All designs, or of too many a sample, with those that differ from the best in one key."""
        if math.prod(map(len, self._axes)) <= _MOST_CANDIDATES + len(finished):
            return list(itertools.product(*map(range, self._sizes)))
        near = [
            (*design[:axis], place, *design[axis + 1 :])
            for design in map(self._design_of, best[-8:])
            for axis, size in enumerate(self._sizes)
            for place in range(0, size, 1 + size // 500)
        ]
        return near + self._spread(_MOST_CANDIDATES, self._seed + len(finished))

    def _features(self, designs: list[Design]) -> Array:
        places = np.array(designs)
        return np.hstack(
            [
                places[:, [n]] / max(len(axis) - 1, 1) - 0.5
                if axis.is_ordered or len(axis) <= 2
                else 0.7 * np.eye(len(axis))[places[:, n]]
                for n, axis in enumerate(self._axes)
            ]
        )

    def _ranked(self, study: optuna.Study, finished: list[FrozenTrial]) -> list[Design]:
        ran = [each for each in finished if each.state == TrialState.COMPLETE]
        best = study.best_trials
        candidates = self._candidates(finished, best)
        opening = max(4, len(self._axes) + 2)
        if len(finished) < opening or len(ran) < 2:
            order = np.random.default_rng(self._seed).permutation(len(candidates))
            return self._spread(opening, self._seed) + [candidates[n] for n in order]

        wanted = self._features(candidates)
        known = self._features([self._design_of(each) for each in ran])
        failures = np.array([1.0 if each.state == TrialState.FAIL else -1.0 for each in finished])
        excesses = [
            _predict(self._features(list(map(self._design_of, finished))), failures, wanted)
        ]
        for name in ran[0].constraints:
            excess = np.array([each.constraints[name] for each in ran])
            excesses.append(_predict(known, excess, wanted))
        score = np.sum([norm.logcdf(-mean / deviation) for mean, deviation in excesses], axis=0)
        if best:
            costs = _costs(study, ran)
            numbers = {each.number for each in best}
            front = np.unique(costs[[each.number in numbers for each in ran]], axis=0)
            score += _log_improvement([_predict(known, each, wanted) for each in costs.T], front)
        return [candidates[n] for n in np.argsort(-score, kind="stable")]


def _costs(study: optuna.Study, ran: list[FrozenTrial]) -> Array:
    """A column for each objective, in which less is better and the deviation is 1."""
    values = np.array([each.values for each in ran], dtype=float)
    are_positive = (values > 0).all(axis=0)
    values[:, are_positive] = np.log(values[:, are_positive])
    signs = [-1 if each == optuna.study.StudyDirection.MAXIMIZE else 1 for each in study.directions]
    costs: Array = values * signs / np.maximum(values.std(axis=0), 1e-12)
    return costs


def _log_improvement(predictions: list[tuple[Array, Array]], front: Array) -> Array:
    """Expected maximin improvement: by how far a design should pass the whole front.

    With one objective, that is the usual expected improvement.
    """
    means, deviations = np.array(predictions).transpose(1, 2, 0)
    normals = norm.ppf(
        qmc.LatinHypercube(len(predictions), scramble=False, seed=1).random(_SAMPLES)
    )
    samples = means + normals[:, None, :] * deviations
    gain = np.full(samples.shape[:2], np.inf)
    for point in front:
        gain = np.minimum(gain, (point - samples).max(axis=2))
    # The soft floor still ranks the designs when no sample improves.
    softness = 0.002
    logarithms: Array = np.log(np.logaddexp(0, gain / softness).mean(axis=0) + 1e-300)
    return logarithms
