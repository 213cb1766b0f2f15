"""Running a user's Python file, with the files beside it kept apart from those of other folders."""

import ast
import builtins
import importlib
import itertools
import re
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from codex_sim.errors import InputError, summary, unknown
from codex_sim.files import as_path

FAILURES = (Exception, SystemExit)  # of a user's code

_FILE_AND_NAME = re.compile(r"(?P<file>.+\.py)(?::(?P<name>.*))?", re.IGNORECASE)
_loads = itertools.count()


def split_name(text: str) -> tuple[Path, str] | None:
    """The file and the name of `mybot.py:MyBot`; None if the text names no file."""
    match = _FILE_AND_NAME.fullmatch(text.strip())
    return (Path(match["file"]), match["name"] or "") if match else None


def load(path: Path, name: str, what: str) -> Any:
    """The bot or metric of this name in a file."""
    module = run_file(path)
    found = [
        key
        for key, value in vars(module).items()
        if hasattr(value, "choose") or getattr(value, "__module__", None) == module.__name__
    ]
    if not name:
        example = next(iter(found), "NAME")
        raise InputError(f"Say which {what} of the file is meant, as in {path}:{example}.")
    if not hasattr(module, name):
        raise unknown(f"{what} in {path}", name, found)
    return getattr(module, name)


def run_file(path: Path) -> ModuleType:
    """Run the file as it is now."""
    try:
        source = as_path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    folder = _Folder(as_path(path).resolve().parent)
    module = sys.modules[folder.package]
    module.__file__ = str(path)
    try:
        folder.run(module, source)
    except FAILURES as error:
        raise InputError(f"{path} cannot be loaded: {summary(error)}") from error
    return module


def sources(path: Path) -> list[bytes]:
    """A file, and those beside it that it imports, even from inside a function."""
    files = [as_path(path)]
    for file in files:
        for node in ast.walk(ast.parse(file.read_bytes())):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            names += [node.module or ""] if isinstance(node, ast.ImportFrom) else []
            beside = (file.with_name(f"{name}.py") for name in names)
            files += [other for other in beside if other.is_file() and other not in files]
    return [file.read_bytes() for file in files]


class _Folder:
    """One loading of a folder. What its files import from it goes into a package of its own."""

    def __init__(self, path: Path) -> None:
        self.path, self.package = str(path), f"own_{next(_loads)}"
        sys.modules[self.package] = ModuleType(self.package)
        sys.modules[self.package].__path__ = [self.path]
        sys.meta_path.insert(0, self)
        importlib.invalidate_caches()
        if self.path not in sys.path:
            sys.path.append(self.path)  # a pickle of weights looks there for its classes

    def run(self, module: ModuleType, source: bytes) -> None:
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": self._import}
        exec(compile(source, str(module.__file__), "exec"), vars(module))

    def find_spec(self, name: str, path: Any, _target: Any = None, /) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(f"{self.package}.") else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            source = Path(spec.loader.path).read_bytes()
            spec.loader.exec_module = lambda module: self.run(module, source)  # type: ignore[method-assign]
        return spec

    def _import(
        self, name: str, names: Any = None, local: Any = None, wanted: Any = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level or not self._holds(top):
            return builtins.__import__(name, names, local, wanted, level)
        module = builtins.__import__(f"{self.package}.{name}", names, local, wanted)
        return module if wanted else sys.modules[f"{self.package}.{top}"]

    def _holds(self, name: str) -> bool:
        """Not if a library has that name, or if the user's program imported that very file."""
        own = PathFinder.find_spec(name, [self.path])
        if own is None or name in (*sys.stdlib_module_names, "codex_sim"):
            return False
        libraries = [folder for folder in sys.path if folder.endswith("-packages")]
        imported = getattr(sys.modules.get(name), "__file__", "")
        return imported != own.origin and not PathFinder.find_spec(name, libraries)
