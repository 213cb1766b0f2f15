"""The checkout's own virtual environment, made on first use. It needs only Python 3.11."""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

_BEING_MADE = FOLDER / "being-made"
_INTERRUPTED = 130


def ensure(*extras: str) -> None:
    """Install the project with these extras, unless that was done for this `pyproject.toml`."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs on whatever Python the user has)
        sys.exit(f"codex-sim needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamps = [FOLDER / f"installed-{part}" for part in ("core", *extras)]
    if PYTHON.exists() and all(stamp.exists() and stamp.read_text() == wanted for stamp in stamps):
        return
    print(f"Installing codex-sim into {FOLDER}. This happens once.", file=sys.stderr)
    try:
        _install(extras)
    except KeyboardInterrupt:
        print("Stopped. The same command installs the rest.", file=sys.stderr)
        sys.exit(_INTERRUPTED)
    for stamp in stamps:
        stamp.write_text(wanted)


def _create() -> None:
    """A folder that these scripts made is mended in place, since users keep work in it too."""
    is_ours = _BEING_MADE.exists() or any(FOLDER.glob("installed-*"))
    if FOLDER.exists() and not is_ours and (FOLDER.is_file() or any(FOLDER.iterdir())):
        sys.exit(f"{FOLDER} holds other data, and no Python that runs. Move it, and try again.")
    FOLDER.mkdir(exist_ok=True)
    _BEING_MADE.touch()
    for link in PYTHON.parent.glob("python*"):
        if not link.exists():  # it leads to a Python that has been uninstalled
            link.unlink()
    for stamp in FOLDER.glob("installed-*"):
        stamp.unlink()
    venv.create(FOLDER, with_pip=True, symlinks=os.name != "nt")
    _BEING_MADE.unlink()


def _install(extras: tuple[str, ...]) -> None:
    if not PYTHON.exists() or _BEING_MADE.exists():
        _create()
    project = f"{ROOT}[{','.join(extras)}]" if extras else str(ROOT)
    # Python compiles the few modules that it imports, unless it is told to keep no bytecode.
    compiling = "--compile" if sys.dont_write_bytecode else "--no-compile"
    flags = ["-qq", "--disable-pip-version-check", compiling]
    install = [PYTHON, "-m", "pip", "install", *flags, "-e", project]
    if subprocess.call(install, stdout=sys.stderr):
        sys.exit("The installation failed. Mend what pip reports above, and try again.")


def name_of_python() -> str:
    """What starts this Python from a shell: its short name if the path leads there."""
    name = Path(sys.executable).name.removesuffix(".exe")
    found = shutil.which(name)
    if found and Path(found).resolve() == Path(sys.executable).resolve():
        return name
    return sys.executable


def run(*arguments: str) -> NoReturn:
    """Become the environment's Python, so that it hears Ctrl-C itself."""
    if os.name == "nt":
        process = subprocess.Popen([PYTHON, *arguments])
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the console tells the child too
        sys.exit(process.wait())
    os.execv(PYTHON, [PYTHON, *arguments])
