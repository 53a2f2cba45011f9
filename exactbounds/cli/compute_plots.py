"""Which figure `compute --plot` draws."""

from argparse import Namespace

from exactbounds import plots
from exactbounds.errors import InputError
from exactbounds.experiments.sweeps import Plan, Sweep
from exactbounds.output_files import write_whole
from exactbounds.printing.decimals import decimal


def plot(plan: Plan, sweep: Sweep, args: Namespace, inputs: list[str]) -> None:
    """The joint law if it was asked for; else Q against the varied parameter, or against eps."""
    if args.joint:
        chart = plots.joint_law(plan.laws[0])
    elif sweep.varied and len(sweep.eps) <= 1:
        chart = _against_parameter(sweep)
    else:
        labels = [
            ", ".join([*(f"{name} = {point[name]}" for name in sweep.varied), method])
            for point in sweep.points
            for method in sweep.methods
        ]
        span = (min(sweep.eps), max(sweep.eps)) if len(sweep.eps) > 1 else None
        chart = plots.q_against_eps(dict(zip(labels, plan.laws, strict=True)), eps=span)
    write_whole(args.plot, plots.render(chart, args.plot), inputs)


def _against_parameter(sweep: Sweep) -> plots.Chart:
    name = sweep.varied[0]
    quantity = "Q" if sweep.eps else next(iter(sweep.answers[0].summary), None)
    xs = [point[name] for point in sweep.points]
    if quantity is None or len(set(xs)) < len(xs):
        raise InputError("to plot against a parameter, give eps= or --mean, and vary only that one")
    values = [answer.Q[0] if sweep.eps else answer.summary[quantity] for answer in sweep.answers]
    curves = {m: values[i :: len(sweep.methods)] for i, m in enumerate(sweep.methods)}
    title = f"eps = {decimal(sweep.eps[0])}" if sweep.eps else ""
    return plots.q_against(name, xs, curves, quantity=quantity, title=title)
