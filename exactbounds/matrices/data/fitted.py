"""Classifiers fitted by scikit-learn."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from exactbounds.errors import InputError, import_extra, of_type
from exactbounds.matrices.data.points import labelled_points, scaled
from exactbounds.matrices.error_matrix import ErrorMatrix, Floats

_INVERSE_PENALTY = 1e8  # Leaves an optimum all but unmoved, and makes one where classes separate.


def from_classifiers(models: Iterable[Any] | Mapping[Any, Any], X: Any, y: Any) -> ErrorMatrix:
    """The error matrix of fitted classifiers on objects that none of them was fitted on.

    A model is anything with `predict`; there may be any number of classes. Column j is model j,
    and a mapping's keys name the columns.

    >>> from sklearn.dummy import DummyClassifier
    >>> models = [DummyClassifier().fit([[0]], [label]) for label in "ab"]
    >>> from_classifiers(models, [[1], [2], [3]], ["a", "a", "b"]).errors.tolist()
    [1, 2]
    """
    if hasattr(models, "predict"):
        raise InputError("give a list of fitted classifiers, not one classifier")
    of_type(models, Iterable, "models", "a list of fitted classifiers")
    named = dict(models.items() if isinstance(models, Mapping) else enumerate(models))
    if not named:
        raise InputError("the list of classifiers is empty")
    predictions = [_predictions(model, name, X, np.size(y)) for name, model in named.items()]
    return ErrorMatrix.from_predictions(np.column_stack(predictions), y, named)


def _predictions(model: Any, name: object, X: Any, L: int) -> Any:
    if not hasattr(model, "predict"):
        raise InputError(f"model {name!r} is a {type(model).__name__}, which has no predict")
    tags = getattr(model, "__sklearn_tags__", None)
    if tags and tags().estimator_type == "regressor":
        raise InputError(f"model {name!r} is a regressor, not a classifier")
    try:
        answers = np.asarray(model.predict(X), object)
    except ValueError as error:
        raise InputError(f"model {name!r} cannot predict: {error}") from error
    if answers.shape not in ((L,), (L, 1)):
        raise InputError(
            f"there are {L} labels, but the predictions of model {name!r} have the shape "
            f"{answers.shape}; it must give one class for each object"
        )
    return answers


def logistic_regression(X: ArrayLike, y: ArrayLike) -> Floats:
    """The weights of logistic regression with next to no penalty; the intercept comes last.

    >>> weights = logistic_regression([0, 1, 2, 3], [0, 1, 0, 1])
    >>> round(float(-weights[1] / weights[0]), 3)
    1.5
    """
    points, positive = labelled_points(X, y)
    model = import_extra("sklearn.linear_model", "data").LogisticRegression(
        C=_INVERSE_PENALTY, solver="newton-cholesky"
    )
    with warnings.catch_warnings(action="ignore"):  # It tells of changing solver, and goes on.
        model.fit(scaled(points), positive)
    spans = np.ptp(points, axis=0)
    slopes = model.coef_[0] / np.where(spans > 0, spans, np.inf)
    return np.append(slopes, model.intercept_[0] - slopes @ points.min(axis=0))
