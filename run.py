"""Set fca-explore up in ``.venv`` beside this file, then start it.

python run.py              open the tour in JupyterLab
python run.py FILE         open a table or context; any arguments of fca-explore work
python run.py test         run the tests; further arguments go to pytest
"""

import os
import platform
import re
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
WITHOUT_NUMBA = {("darwin", "x86_64"): "Intel Macs", ("win32", "arm64"): "Windows on ARM"}


def check_machine() -> None:
    """Stop before pip tries to compile numba and LLVM."""
    # What counts is the Python: one for x64 runs on Windows on ARM, and has wheels.
    machine = (
        sysconfig.get_platform().split("-")[-1] if sys.platform == "win32" else platform.machine()
    )
    if kind := WITHOUT_NUMBA.get((sys.platform, machine)):
        sys.exit(
            f"fca-explore needs numba, which has no wheel for Python 3.15 on {kind}. "
            "Use a Python built for Apple silicon, for Windows x64 or for Linux."
        )


def is_current() -> bool:
    """Whether this version of Python made the environment, and its interpreter is still there."""
    settings = ENVIRONMENT / "pyvenv.cfg"
    version = rf"^version(_info)? = {sys.version_info[0]}\.{sys.version_info[1]}\b".encode()
    made_alike = settings.is_file() and re.search(version, settings.read_bytes(), re.MULTILINE)
    return bool(made_alike) and PYTHON.exists()


def pip(*requirements: str) -> None:
    if subprocess.call([PYTHON, "-m", "pip", "install", "-q", *requirements], cwd=ROOT):
        sys.exit("The installation failed; pip's message is above.")


def install_while_compiling(project: str) -> None:
    """The kernels need no JupyterLab, so they compile while pip fetches that."""
    import tomllib  # not at the top, where an old Python would stop before it is told why

    needs = tomllib.loads(project)["project"]["dependencies"]
    pip(*(need for need in needs if not need.startswith("jupyterlab")))
    compiling = [PYTHON, "-c", "from fca_explore.cli.warm_up import main; main()"]
    with subprocess.Popen(compiling, cwd=ROOT, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL):
        pip("-e", ".")


def install(extra: str) -> None:
    """Install once, and again when the dependencies or Python change."""
    wanted = (ROOT / "pyproject.toml").read_bytes()
    stamp = ENVIRONMENT / f"installed{extra}"
    current = is_current()
    if current and stamp.is_file() and stamp.read_bytes() == wanted:
        return
    check_machine()
    print(f"Installing fca-explore into {ENVIRONMENT}. This takes a minute or two.", flush=True)
    venv.create(ENVIRONMENT, clear=not current, with_pip=True, symlinks=os.name != "nt")
    if extra:
        pip("-e", f".{extra}")
    else:
        install_while_compiling(wanted.decode())
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 15):
        sys.exit("fca-explore needs Python 3.15 or later.")
    if arguments[:1] == ["test"]:
        install("[test]")
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    install("")
    with subprocess.Popen([PYTHON, "-m", "fca_explore", *arguments]) as command:
        signal.signal(signal.SIGTERM, lambda *_: command.terminate())
        while True:
            try:
                return command.wait()
            except KeyboardInterrupt:  # JupyterLab hears it too, and asks before it stops
                continue


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
