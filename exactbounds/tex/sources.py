"""The files of one document: finding them and turning them into text."""

import re
from pathlib import Path

from exactbounds.errors import InputError, LimitError

MAX_BYTES = 20_000_000

_COMMENT = re.compile(r"(?<!\\)%.*")
_DECLARATION = re.compile(
    r"\[(?:[^\[\]]*,)?\s*([\w-]+)\s*\]\s*\{inputenc\}|\\inputencoding\s*\{([\w-]+)\}"
)
_LOADED = re.compile(
    r"\\(usepackage|RequirePackage|documentclass|input)\s*(?:\[[^\[\]]*\])?\s*\{([^{}]*)\}"
)
_CODECS = {"utf8x": "utf-8", "ansinew": "cp1252", "applemac": "mac-roman", "cp866nav": "cp866"}
OPTIONAL = "InputIfFileExists"
WITH_FOLDER = ("import", "subimport", "inputfrom", "subinputfrom", "includefrom", "subincludefrom")
SUFFIXES = {
    **dict.fromkeys(["usepackage", "RequirePackage"], ".sty"),
    **dict.fromkeys(["documentclass", "LoadClass"], ".cls"),
    **dict.fromkeys(["input", "include", "subfile", "subfileinclude", OPTIONAL], ".tex"),
    **dict.fromkeys(WITH_FOLDER, ".tex"),
}
"""The commands that load a file, with the suffix that each one supplies."""


class Sources:
    """The root file, its encoding, and the text of every file read so far."""

    def __init__(self, root: Path, encoding: str | None = None) -> None:
        self.root = root
        self.encoding = encoding or self._declared(root, set()) or "utf-8"
        self.texts: dict[str, str] = {}

    def find(self, name: str, suffix: str, beside: Path) -> Path | None:
        """The file that a command names, looked for beside the root and beside its caller."""
        names = [name + suffix, name] if suffix == ".tex" else [name + suffix]
        for path in (folder / n for folder in (self.root.parent, beside.parent) for n in names):
            try:
                if path.is_file():
                    return path
            except OSError:
                continue
        return None

    def read(self, path: Path) -> str:
        """The text of a file. A package may have stray bytes, which TeX skips in comments."""
        errors = "replace" if path.suffix in (".sty", ".cls") else "strict"
        self.texts[str(path)] = text = read_text(path, self.encoding, errors)
        return text

    def _declared(self, path: Path, seen: set[Path]) -> str | None:
        """The option of `inputenc` in this file's preamble, or in a local file that it loads."""
        seen.add(path.resolve())
        preamble = _COMMENT.sub("", read_text(path, "latin-1")).partition(r"\begin{document}")[0]
        if declaration := _DECLARATION.search(preamble):
            name = declaration[1] or declaration[2]
            return _CODECS.get(name, name)
        for command, names in _LOADED.findall(preamble):
            for name in names.split(","):
                local = self.find(name.strip(), SUFFIXES[command], path)
                if local and local.resolve() not in seen and (found := self._declared(local, seen)):
                    return found
        return None


def read_text(path: Path, encoding: str, errors: str = "strict") -> str:
    """The text of a file, or an error that names the line and the way out."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise LimitError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes")
        return path.read_text(encoding, errors)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}; name another with --encoding") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}:{line}: this is not {encoding} text; name the file's encoding with "
            "--encoding (older Russian papers are often in cp1251)"
        ) from None
