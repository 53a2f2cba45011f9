"""Charts as files, in the format that the suffix names."""

from collections.abc import Iterable, Sequence

from exactbounds.errors import InputError, import_extra
from exactbounds.output_files import AnyPath, as_path, check_output, write_whole
from exactbounds.plots.chart import Chart

SUFFIXES = (".pdf", ".png", ".svg", ".tex")


def check_path(path: AnyPath, inputs: Iterable[AnyPath] = ()) -> None:
    """Refuse, before the work starts, a path at which no figure could be saved."""
    _suffix(path)
    check_output(path, inputs)


def render(charts: Chart | Sequence[Chart], path: AnyPath) -> bytes:
    """What `save` would write."""
    panels = [charts] if isinstance(charts, Chart) else charts
    if not (isinstance(panels, Sequence) and {type(panel) for panel in panels} == {Chart}):
        raise InputError("give a chart, as the functions of eb.plots make, or a list of them")
    suffix = _suffix(path)
    if suffix == ".tex":
        from exactbounds.plots.pgf import document

        return document(panels).encode()
    from exactbounds.plots.canvas import image

    return image(panels, suffix[1:])


def save(charts: Chart | Sequence[Chart], path: AnyPath) -> None:
    """Write one chart, or several side by side, as .pdf, .png, .svg, or .tex for pgfplots."""
    write_whole(path, render(charts, path))


def _suffix(path: AnyPath) -> str:
    suffix = as_path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"cannot draw {path}: the name must end in {', '.join(SUFFIXES)}")
    if suffix != ".tex":
        import_extra("matplotlib", "plots")
    return suffix
