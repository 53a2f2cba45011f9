"""Repeat an experiment of the two papers.

  sequences   Vorontsov's Figure 1: Q against D for four random sequences (sampled)
  methods     Frey's Figure 1: the three methods on a monotone chain (exact)
  balls       Frey's table of ball layers against random sets (exact)
  uci FOLDER  Frey's table of bounds, for the CSV files in FOLDER (takes minutes)

Example:
  exactbounds experiment methods --plot figure.pdf
"""

from argparse import ArgumentParser, Namespace

from exactbounds import experiments, plots
from exactbounds.cli.arguments import add_format_options, add_worker_options, workers
from exactbounds.cli.outcome import Outcome
from exactbounds.errors import InputError, unknown_name

_KEPT_BY_DEFAULT = "exactbounds-parts"
_EXPERIMENTS = {  # the function, and the options that it takes
    "sequences": ("four_sequences", ("seed", "repeats", "keep")),
    "methods": ("three_methods", ()),
    "balls": ("ball_layers", ()),
    "uci": ("uci_table", ("seed", "repeats", "keep", "folder", "label", "size", "effort")),
}


def configure(parser: ArgumentParser) -> None:
    """Add the arguments."""
    add = parser.add_argument
    add("name", help=", ".join(_EXPERIMENTS))
    add("folder", nargs="?", help="uci: the folder of data files")
    add("--seed", type=int, help="default 0; an exact experiment has no use for it")
    add("--repeats", type=int, metavar="N", help="default 60 (sequences) or 1 (uci)")
    keep = f"keep finished parts here, and resume from them; uci uses ./{_KEPT_BY_DEFAULT}"
    add("--keep", metavar="FOLDER", help=keep)
    add("--label", help="uci: the column of classes; default the last")
    add("--size", type=int, metavar="N", help="uci: classifiers a fold; default 2048")
    add("--effort", type=float, help="uci: the effort of the rivals bound; default 1")
    add_format_options(parser, "print the table alone, in this format")
    add("--plot", metavar="FILE", help="draw the figure: .pdf, .png, .svg or .tex")
    add_worker_options(parser)


def run(args: Namespace) -> Outcome:
    """Run the experiment and print its table."""
    if args.name not in _EXPERIMENTS:
        raise unknown_name("experiment", args.name, _EXPERIMENTS)
    function, known = _EXPERIMENTS[args.name]
    given = {
        name: value for name in _EXPERIMENTS["uci"][1] if (value := getattr(args, name)) is not None
    }
    if strangers := given.keys() - {*known, "seed"}:
        raise InputError(f"the experiment {args.name} takes no {min(strangers)}")
    if args.name == "uci":
        if args.folder is None:
            raise InputError("give the folder of CSV files: exactbounds experiment uci FOLDER")
        given.setdefault("keep", _KEPT_BY_DEFAULT)
    if args.plot:
        plots.check_path(args.plot)
    options = {name: value for name, value in given.items() if name in known}
    with workers(args) as executor:
        result = getattr(experiments, function)(**options, executor=executor)
    if args.plot:
        result.plot(args.plot)
    text = result.table.render(args.format, result.digits).rstrip() if args.format else str(result)
    data = {"experiment": args.name, "caption": result.caption, "rows": result.table.records()}
    return Outcome(text, data)
