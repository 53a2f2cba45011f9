"""Vorontsov's Figure 1: what connectivity and splitting each do to the growth of Q."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from gmpy2 import mpq

from exactbounds.exact.rationals import at_least
from exactbounds.exact.splits import Splits
from exactbounds.experiments.keeping import kept_results
from exactbounds.experiments.result import Experiment
from exactbounds.matrices.error_matrix import Bits
from exactbounds.output_files import AnyPath
from exactbounds.plots import Math, q_against
from exactbounds.printing.tables import Cell, Table

if TYPE_CHECKING:
    from concurrent.futures import Executor

_SPLITS, _EPS, _LENGTH = Splits(200, 100), mpq(1, 20), 500
_STARTS = (10, 50)
_KINDS = ("+C+S", "-C+S", "+C-S", "-C-S")
_TABULATED = (1, 10, 50, 100, 500)
_SPLITS_DRAWN = 1000


class _Repeat(NamedTuple):
    seed: int
    number: int


def four_sequences(
    *,
    repeats: int = 60,
    seed: int = 0,
    keep: AnyPath | None = None,
    executor: Executor | None = None,
) -> Experiment:
    """Q of the first D algorithms of four random sequences (Vorontsov 2009, Figure 1), sampled.

    In +C+S each vector is the last with one entry flipped; in +C-S a 0 and a 1 are flipped in turn.
    Shuffling each vector by itself gives -C+S and -C-S. Finished repeats are kept in `keep`.
    """
    seed, repeats = at_least(0, seed, "seed"), at_least(2, repeats, "repeats")
    parts = [_Repeat(seed, number) for number in range(repeats)]
    shares = np.array(kept_results(_overfitted, parts, executor, "sequences", keep)) / _SPLITS_DRAWN
    means, margins = shares.mean(axis=0), 2 * shares.std(axis=0, ddof=1) / np.sqrt(repeats)
    shown = [D - 1 for D in _TABULATED]
    rows: list[list[Cell]] = [
        [
            m,
            kind,
            *means[i, j, shown].round(3).tolist(),
            round(float(margins[i, j, shown].max()), 3),
        ]
        for i, m in enumerate(_STARTS)
        for j, kind in enumerate(_KINDS)
    ]
    labels = [Math(kind.replace("+", "${+}$").replace("-", "${-}$")) for kind in _KINDS]
    charts = [
        q_against(
            "D",
            range(1, _LENGTH + 1),
            dict(zip(labels, curves, strict=True)),
            title=Math(f"$m = {m}$"),
        )
        for m, curves in zip(_STARTS, means.tolist(), strict=True)
    ]
    caption = (
        "Vorontsov 2009, Figure 1: Q of the first D vectors; L = 200, ell = 100, eps = 0.05.\n"
        f"Pessimistic method. Sampled: {repeats} repeats of {_SPLITS_DRAWN} splits, "
        f"seed {seed}.\nThe margin is two standard errors, the largest in its row."
    )
    columns = ["m", "sequence", *(f"D={D}" for D in _TABULATED), "margin"]
    return Experiment(caption, Table(columns, rows), charts, digits=3)


def _overfitted(repeat: _Repeat) -> list[list[list[int]]]:
    """For each m, kind and D: on how many of the random splits the first D vectors overfit."""
    random = np.random.default_rng(list(repeat))
    one_split = np.arange(_SPLITS.L) < _SPLITS.ell
    trainings = random.permuted(np.tile(one_split, (_SPLITS_DRAWN, 1)), axis=1)
    counts = []
    for m in _STARTS:
        chains = [_chain(m, splitting, random) for splitting in (True, False)]
        kinds = [each for chain in chains for each in (chain, random.permuted(chain, axis=1))]
        counts.append([overfitted_prefixes(vectors, trainings, _EPS) for vectors in kinds])
    return counts


def _chain(m: int, splitting: bool, random: np.random.Generator) -> Bits:
    vectors = np.tile(np.arange(_SPLITS.L) < m, (_LENGTH, 1))
    for d, pick in enumerate(random.random(_LENGTH - 1), 1):
        last = vectors[d - 1]
        free = np.flatnonzero(splitting | (last == (d % 2 == 0)))
        vectors[d] = last
        vectors[d, free[int(pick * len(free))]] ^= True
    return vectors


def overfitted_prefixes(vectors: Bits, trainings: Bits, eps: mpq) -> list[int]:
    """For each D: on how many training sets the pessimistic choice from D vectors overfits.

    The least code wins: 2 (training errors (L + 1) - all errors) + [it overfits].
    """
    splits = Splits(vectors.shape[1], int(trainings[0].sum()))
    errors = vectors.sum(axis=1, dtype=np.int32)[:, np.newaxis]
    thresholds = np.array([[splits.threshold(m, eps)] for m in errors.ravel().tolist()], np.int32)
    train = (vectors.astype(np.float32) @ trainings.T.astype(np.float32)).astype(np.int32)
    codes = 2 * (train * (splits.L + 1) - errors) + (train <= thresholds)
    return list((np.minimum.accumulate(codes, axis=0) & 1).sum(axis=1).tolist())
