"""Set fca-explore up in ``.venv`` beside this file, then start it.

python run.py              open the tour in JupyterLab
python run.py FILE         open a table or context; any arguments of fca-explore work
python run.py test         run the tests; further arguments go to pytest
"""

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extra: str) -> None:
    """Install once, and again when the dependencies change."""
    wanted = (ROOT / "pyproject.toml").read_bytes()
    stamp = ENVIRONMENT / f"installed{extra}"
    if stamp.is_file() and stamp.read_bytes() == wanted:
        return
    print(f"Installing fca-explore into {ENVIRONMENT}. This takes a minute or two.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    if subprocess.call([PYTHON, "-m", "pip", "install", "-q", "-e", f".{extra}"], cwd=ROOT):
        sys.exit("The installation failed; pip's message is above.")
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
