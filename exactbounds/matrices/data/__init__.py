"""Error matrices from data. Results concern the classifiers in a matrix, not all of their kind."""

from exactbounds.matrices.data.fitted import from_classifiers, logistic_regression
from exactbounds.matrices.data.linear import half_planes, ray
from exactbounds.matrices.data.points import Dataset
from exactbounds.matrices.data.random_walk import walk
from exactbounds.matrices.data.reading import read_dataset
from exactbounds.matrices.data.rules import conjunctions, thresholds

__all__ = [
    "Dataset",
    "conjunctions",
    "from_classifiers",
    "half_planes",
    "logistic_regression",
    "ray",
    "read_dataset",
    "thresholds",
    "walk",
]
