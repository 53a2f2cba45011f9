"""Frey's table: the bounds on linear classifiers near a logistic regression, on real data."""

from __future__ import annotations

from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from exactbounds import bounds
from exactbounds.errors import InputError, import_extra
from exactbounds.exact.rationals import at_least
from exactbounds.experiments.keeping import kept_results
from exactbounds.experiments.result import Experiment
from exactbounds.laws.matrix.sampling import sample
from exactbounds.matrices.data import Dataset, logistic_regression, read_dataset, walk
from exactbounds.matrices.data.points import scaled
from exactbounds.matrices.error_matrix import Bits, Floats
from exactbounds.output_files import AnyPath, as_path
from exactbounds.plots import Chart, q_against
from exactbounds.printing.tables import Cell, Table

if TYPE_CHECKING:
    from concurrent.futures import Executor

_FOLDS = 5
_SPLITS_DRAWN = 10_000
_BOUNDS = {"union": "union", "SC": "sc", "cluster": "cluster", "ES": "es"}
_COLUMNS = ("truth", "low", "high", *_BOUNDS, "rivals", "EOF", "margin", "DI", "DD")

# Frey 2013, with ES from his thesis; by the name of the data set and its number of objects.
_PUBLISHED_COLUMNS = ("EOF", "union", "SC", "cluster", "ES", "DI", "DD")
_PUBLISHED = {
    ("glass", 214): (0.067, 0.191, 0.127, 0.106, 0.124, 1.268, 0.740),
    ("liver", 345): (0.046, 0.249, 0.192, 0.161, 0.146, 1.207, 1.067),
    ("ionosphere", 351): (0.042, 0.138, 0.099, 0.084, 0.087, 1.219, 1.149),
    ("australian", 690): (0.023, 0.130, 0.101, 0.086, 0.081, 1.145, 0.678),
    ("pima", 768): (0.021, 0.151, 0.117, 0.098, 0.090, 0.971, 0.749),
    ("faults", 1941): (0.008, 0.091, 0.070, 0.060, 0.046, 1.110, 1.054),
    ("statlog", 2310): (0.008, 0.072, 0.060, 0.051, 0.043, 1.102, 0.746),
    ("wine", 4898): (0.003, 0.061, 0.047, 0.040, 0.032, 0.776, 0.637),
    ("waveform", 5000): (0.003, 0.043, 0.033, 0.023, 0.023, 0.561, 0.354),
    ("pageblocks", 5473): (0.003, 0.030, 0.022, 0.018, 0.016, 0.739, 0.186),
    ("optdigits", 5620): (0.003, 0.043, 0.034, 0.026, 0.023, 1.068, 0.604),
}


class _Fold(NamedTuple):
    """The L objects of one training part, and the settings."""

    X: Floats
    y: Bits
    size: int
    effort: float
    seed: int


def uci_table(
    folder: AnyPath,
    *,
    label: str | int = -1,
    repeats: int = 1,
    size: int = 2048,
    effort: float = 1,
    seed: int = 0,
    keep: AnyPath | None = None,
    executor: Executor | None = None,
) -> Experiment:
    """The bounds on the median of delta for each CSV file in a folder, beside Frey's figures.

    Each training part of `repeats` stratified 5-fold splits gives L objects, `size` classifiers
    from `walk`, and ell = 0.8 L. `effort` is that of `rivals`. Finished folds are kept in `keep`.
    """
    seed, repeats = at_least(0, seed, "seed"), at_least(1, repeats, "repeats")
    datasets = sorted(_datasets(folder, label).items(), key=lambda named: len(named[1].y))
    folds = [
        _Fold(scaled(data.X)[rows], data.y[rows], size, effort, seed * 2**32 + number)
        for _, data in datasets
        for number, rows in enumerate(_training_parts(data, repeats, seed))
    ]
    results = kept_results(_figures, folds, executor, "folds", keep)
    count, rows, means = _FOLDS * repeats, list[list[Cell]](), []
    for position, (name, data) in enumerate(datasets):
        own = results[position * count : (position + 1) * count]
        means.append({column: fmean(fold[column] for fold in own) for column in own[0]})
        rows.append([name, round(means[-1]["L"]), *(round(means[-1][c], 4) for c in _COLUMNS)])
        if printed := _PUBLISHED.get((name.lower(), len(data.y))):
            figures = dict(zip(_PUBLISHED_COLUMNS, printed, strict=True))
            rows.append([f"{name} (published)", None, *map(figures.get, _COLUMNS)])
    caption = (
        f"Frey 2013: means over {count} folds; {size} classifiers, pessimistic, seed {seed}.\n"
        f"truth: the median of delta at ell = 0.8 L, from {_SPLITS_DRAWN:,} random splits a fold;\n"
        "low, high: the mean ends of its 95% intervals; union to rivals: bounds on it.\n"
        "EOF: the mean of delta at ell = L/2, sampled likewise, within +-margin.\n"
        "DI, DD: bounds on the error rate, in floating point.\n"
        "The published cluster figure (SS) comes from a heuristic that is not a bound."
    )
    return Experiment(caption, Table(["data", "L", *_COLUMNS], rows), [_chart(means)], digits=4)


def _datasets(folder: AnyPath, label: str | int) -> dict[str, Dataset]:
    paths = sorted(as_path(folder).glob("[!.]*.[cC][sS][vV]"))
    if not paths:
        raise InputError(f"{folder} is not a folder with CSV files in it")
    datasets = {path.stem: read_dataset(path, label) for path in paths}
    for name, data in datasets.items():
        if min(data.y.sum(), (~data.y).sum()) < _FOLDS:
            raise InputError(
                f"{name} needs at least {_FOLDS} objects of each class, one for a fold"
            )
    return datasets


def _training_parts(data: Dataset, repeats: int, seed: int) -> list[Any]:
    splitter = import_extra("sklearn.model_selection", "data").RepeatedStratifiedKFold(
        n_splits=_FOLDS,
        n_repeats=repeats,
        random_state=np.random.RandomState(np.random.MT19937(seed)),
    )
    return [rows for rows, _ in splitter.split(data.X, data.y)]


def _figures(fold: _Fold) -> dict[str, float]:
    weights = logistic_regression(fold.X, fold.y)
    matrix = walk(fold.X, fold.y, weights=weights, size=fold.size, seed=fold.seed)
    ell = round(0.8 * matrix.L)
    found = {column: getattr(bounds, name)(matrix, ell) for column, name in _BOUNDS.items()}
    found["rivals"] = bounds.rivals(matrix, ell, effort=fold.effort)
    figures = {column: bound.quantile("1/2") for column, bound in found.items()}
    median = sample(matrix, ell, splits=_SPLITS_DRAWN, seed=fold.seed).quantile("1/2")
    mean = sample(matrix, matrix.L // 2, splits=_SPLITS_DRAWN, seed=fold.seed).eof()
    figures |= {"L": matrix.L, "truth": median.value, "low": median.low, "high": median.high}
    figures |= {"EOF": mean.value, "margin": (mean.high - mean.low) / 2}
    figures |= bounds.pac_bayes(fold.X, fold.y, weights)._asdict()
    return {column: float(value) for column, value in figures.items()}


def _chart(means: list[dict[str, float]]) -> Chart:
    drawn = ("truth", "rivals", "ES", "SC", "union")
    medians = {column: [mean[column] for mean in means] for column in drawn}
    return q_against("L", [mean["L"] for mean in means], medians, quantity="median", log=True)
