"""Figures. Each function gives a `Chart`, and also draws it if given a Matplotlib `ax`."""

from exactbounds.plots.chart import Chart, Math
from exactbounds.plots.curves import bounds_against_truth, q_against, q_against_eps
from exactbounds.plots.files import check_path, render, save
from exactbounds.plots.pictures import error_matrix, graph, joint_law

__all__ = [
    "Chart",
    "Math",
    "bounds_against_truth",
    "check_path",
    "error_matrix",
    "graph",
    "joint_law",
    "q_against",
    "q_against_eps",
    "render",
    "save",
]
