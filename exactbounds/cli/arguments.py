"""Arguments that several subcommands share."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from exactbounds.claims.text import standard_name
from exactbounds.claims.tidying import tidy
from exactbounds.claims.tree import free_symbols, name_key
from exactbounds.errors import InputError
from exactbounds.exact.splits import Splits
from exactbounds.experiments.ranges import grid
from exactbounds.experiments.sweeps import Questions
from exactbounds.families.catalogue import family
from exactbounds.families.model import Family
from exactbounds.families.parameters import parameter_value
from exactbounds.symbolic.coercion import as_tree

if TYPE_CHECKING:
    from concurrent.futures import Executor
    from contextlib import AbstractContextManager


def split_words(words: Sequence[str]) -> tuple[str | None, dict[str, str]]:
    """The one word without `=` (a family or a file), if any, and the `name=value` settings."""
    subject, settings = None, dict[str, str]()
    for word in words:
        name, equals, value = word.partition("=")
        if not (equals and name.rstrip("'").isidentifier()):
            if subject is not None:
                raise InputError(f"expected name=value with no spaces, found {word!r}")
            subject = word
        elif (name := standard_name(name)) and name_key(name) in map(name_key, settings):
            raise InputError(f"{name} is given twice")
        else:
            settings[name] = value.removesuffix(",")  # as in L=100, m=20
    return subject, settings


def take_ell(settings: dict[str, str], L: int) -> int:
    """Remove `ell=` or `k=`, a number or a formula in L, and give the size of the training set."""
    sizes: dict[str, str] = {name: settings.pop(name) for name in ("ell", "k") if name in settings}
    point, *others = grid(sizes, {"L": L})
    if others:
        raise InputError("give one size of the training set; only compute takes several")
    return Splits.training_size(L, point.get("ell"), point.get("k"))


def training_size(family: Family, ell: str | None, k: str | None) -> object:
    """ell, from `ell=` or `k=`, for a family that may have symbols; None if neither is given."""
    if k is None:
        return ell
    if ell is not None:
        raise InputError("give ell= or k=, not both")
    size = as_tree(parameter_value(k, "k"))
    if "ell" in free_symbols(size):
        raise InputError(f"k is L - ell, so give L='ell + {size}' in place of k={size}")
    return tidy(family.L - size)


def add_quantile_option(parser: ArgumentParser) -> None:
    """--quantile."""
    meaning = "the largest eps with Q >= 1 - P (repeatable)"
    parser.add_argument("--quantile", action="append", metavar="P", help=meaning)


def take_questions(settings: dict[str, str], args: Namespace) -> Questions:
    """Remove `eps=`, and give what it, --quantile and any --mean and --expect ask."""
    quantiles = args.quantile and ",".join(args.quantile)
    mean, expect = vars(args).get("mean", False), vars(args).get("expect") or ()
    return Questions.read(settings.pop("eps", None), mean, quantiles, expect)


def add_format_options(parser: ArgumentParser, meaning: str) -> None:
    """--format, and --latex as the other commands spell it."""
    parser.add_argument("--format", choices=("text", "csv", "json", "latex"), help=meaning)
    parser.add_argument(
        "--latex", dest="format", action="store_const", const="latex", help="--format latex"
    )


def add_family_options(parser: ArgumentParser) -> None:
    """--blocks and --where."""
    parser.add_argument("--blocks", help='a family of your own, such as "errors(m), chain(t, D)"')
    parser.add_argument("--where", help='the condition on its indices, such as "t + u <= 3"')


def chosen_family(name: str | None, args: Namespace, parameters: Mapping[str, object]) -> Family:
    """The family that a name, or --blocks and --where, and these parameters describe."""
    if (name is None) == (args.blocks is None):
        raise InputError("give either a family's name or --blocks")
    if name is None:
        return Family(args.blocks, where=args.where).at(**parameters)
    if args.where is not None:
        raise InputError("--where goes with --blocks")
    return family(name, **parameters)


def add_worker_options(parser: ArgumentParser) -> None:
    """--jobs and --scheduler."""
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--jobs", type=int, metavar="N", help="work in N local processes")
    group.add_argument("--scheduler", metavar="ADDRESS", help="work on this Dask cluster")


def workers(args: Namespace) -> AbstractContextManager[Executor | None]:
    """The executor that --jobs or --scheduler asks for."""
    from exactbounds.parallel import open_executor

    return open_executor(args.jobs, args.scheduler)
