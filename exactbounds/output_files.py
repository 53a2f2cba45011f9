"""Writing a file whole or not at all."""

import os
from collections.abc import Iterable
from pathlib import Path

from exactbounds.errors import InputError

AnyPath = str | os.PathLike[str]


def check_output(path: AnyPath, inputs: Iterable[AnyPath] = ()) -> None:
    """Refuse, before the work starts, a path that cannot be written or is one of the inputs."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if not target.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {target.parent}")
    if target.exists() and any(Path(each).exists() and target.samefile(each) for each in inputs):
        raise InputError(f"cannot write {path}: it is an input; choose another name")


def write_whole(path: AnyPath, content: str | bytes, inputs: Iterable[AnyPath] = ()) -> None:
    """Write `content` (text as UTF-8) beside `path`, then move it into place in one step."""
    check_output(path, inputs)
    data = content.encode() if isinstance(content, str) else content
    try:
        if Path(path).exists() and not Path(path).is_file():  # a pipe or a device stays what it is
            Path(path).write_bytes(data)
            return
        target = Path(path).resolve()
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
