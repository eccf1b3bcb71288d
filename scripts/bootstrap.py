"""Set up .venv with everything that Nunchi needs, and then analyse or test.

This needs only Python 3.11 or later.
"""

import argparse
import os
import platform
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TORCH = "torch==2.13.0"
TASKS = {
    "analyze": (".", ["analyze.py", "--rule", "lten"]),
    "test": (".[dev]", ["-m", "pytest"]),
    "install": (".[dev]", ["-m", "g2p", "--version"]),
}


def run(*args: str) -> None:
    if status := subprocess.call([PYTHON, *args], cwd=ROOT):
        sys.exit(status)


def succeeds(*args: str) -> bool:
    return subprocess.run([PYTHON, *args], cwd=ROOT, capture_output=True).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=TASKS)
    args, further = parser.parse_known_args()
    project, command = TASKS[args.task]
    if sys.version_info < (3, 11):  # noqa: UP036 (this script may meet any Python)
        sys.exit(f"Nunchi needs Python 3.11 or later, and this is {platform.python_version()}.")
    if (sys.platform, platform.machine()) == ("darwin", "x86_64"):
        sys.exit(
            "Nunchi cannot run on an Intel Mac, for which torch is not built. On Apple Silicon, "
            "this message means that this Python is an Intel one: install another."
        )
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True)
    print("Installing into .venv. The first time takes a few minutes.", file=sys.stderr)
    install = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--prefer-binary")
    # Where this release has no wheel, as on macOS 13, the project's own requirement finds one.
    # A torch that is there already stays: it may be a CUDA build that the user chose.
    if not succeeds("-m", "pip", "show", "torch") and not succeeds(*install, TORCH):
        print(f"Found no {TORCH} for this machine, so trying other releases.", file=sys.stderr)
    run(*install, "--editable", project)
    run(*command, *further)


if __name__ == "__main__":
    main()
