"""Writing a file whole or not at all."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from exactbounds.errors import InputError, of_type

AnyPath = str | os.PathLike[str]


def as_path(path: AnyPath) -> Path:
    """A file's name as the user gave it."""
    return Path(of_type(path, str | os.PathLike, "a file's name", "text or a path"))


def is_same_file(one: AnyPath, other: AnyPath) -> bool:
    """Whether two names lead to one file, which need not exist yet."""
    try:
        return os.path.samefile(one, other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)


def check_output(path: AnyPath, inputs: Iterable[AnyPath] = ()) -> None:
    """Refuse, before the work starts, a path that cannot be written or is one of the inputs."""
    folder = as_path(path).parent
    if os.path.isdir(Path(path)):
        raise InputError(f"cannot write {path}: it is a folder")
    if not os.path.isdir(folder):
        raise InputError(f"cannot write {path}: there is no folder {folder}")
    if any(is_same_file(path, each) for each in inputs):
        raise InputError(f"cannot write {path}: it is an input; choose another name")


def check_outputs(paths: Iterable[AnyPath | None], inputs: Collection[AnyPath]) -> None:
    """`check_output` for each path that is given; no two may be the same file."""
    given = list(filter(None, paths))
    for position, path in enumerate(given):
        check_output(path, inputs)
        if any(is_same_file(path, earlier) for earlier in given[:position]):
            raise InputError(f"cannot write {path} twice; choose another name")


def write_whole(path: AnyPath, content: str | bytes, inputs: Iterable[AnyPath] = ()) -> None:
    """Write `content` (text as UTF-8) beside `path`, then move it into place in one step."""
    check_output(path, inputs)
    data = content.encode() if isinstance(content, str) else content
    try:
        if Path(path).exists() and not Path(path).is_file():  # a pipe or a device stays what it is
            Path(path).write_bytes(data)
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            draft.write_bytes(data)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
