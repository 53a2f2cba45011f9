"""Long work in parts that are kept as they finish, so that a second run takes up the rest."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from exactbounds.errors import InputError
from exactbounds.output_files import AnyPath, as_path, write_whole
from exactbounds.parallel import map_parts

if TYPE_CHECKING:
    from concurrent.futures import Executor

Part = TypeVar("Part", bound=tuple[Any, ...])


def kept_results(
    function: Callable[[Part], Any],
    parts: Sequence[Part],
    executor: Executor | None,
    label: str,
    folder: AnyPath | None,
) -> list[Any]:
    """`function` of each part, which must be JSON data, by way of files in `folder` if given.

    A file is named by a digest of everything in its part, so other data or settings never reuse it.
    """
    if folder is None:
        return list(map_parts(function, parts, executor, label))
    try:
        as_path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot keep parts in {folder}: {error.strerror}") from error
    maker = f"{version('exactbounds')} {function.__qualname__}"
    paths = [Path(folder, f"{_digest((maker, *part))}.json") for part in parts]
    results = [_kept(path) for path in paths]
    missing = [i for i, result in enumerate(results) if result is None]
    fresh = map_parts(function, [parts[i] for i in missing], executor, label)
    for i, result in zip(missing, fresh, strict=True):
        write_whole(paths[i], json.dumps(result))
        results[i] = result
    return results


def _digest(fields: Sequence[object]) -> str:
    digest = hashlib.sha256()
    for field in fields:
        if isinstance(field, np.ndarray):
            digest.update(field.tobytes())
            field = field.shape
        digest.update(f"{field!r},".encode())
    return digest.hexdigest()[:32]


def _kept(path: Path) -> Any:
    """The result in a file; None if it is absent or damaged, so that it is computed again."""
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
