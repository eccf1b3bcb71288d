"""The `nunchi` command: arguments in, one call out. Heavy imports wait until they are needed."""

import argparse
import io
import logging
import os
import sys
from collections.abc import Sequence

from g2p.cli import analyze, data, evaluate, invent, predict, score, train
from g2p.errors import NunchiError
from g2p.process import collected_rarely, take_over
from g2p.version import VERSION

COMMANDS = {
    "train": train,
    "analyze": analyze,
    "predict": predict,
    "score": score,
    "evaluate": evaluate,
    "data": data,
    "invent": invent,
}


def _parse(argv: Sequence[str]) -> tuple[str, argparse.Namespace]:
    parser = argparse.ArgumentParser(
        prog="nunchi", description="What does a model rely on when it applies a phonological rule?"
    )
    parser.add_argument("--version", action="version", version=f"nunchi {VERSION}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, module in COMMANDS.items():
        module.configure(commands.add_parser(name, help=module.__doc__, description=module.__doc__))
    if not argv or argv[0] not in COMMANDS:
        parser.parse_args(argv or ["--help"])
    return argv[0], commands.choices[argv[0]].parse_intermixed_args(argv[1:])


@collected_rarely()
def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # No legacy code page holds both IPA and Hangul.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    take_over()
    name, args = _parse(sys.argv[1:] if argv is None else argv)
    log = logging.getLogger("g2p")
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO)
    try:
        return COMMANDS[name].run(args) or 0
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except NunchiError as error:
        log.error("Error: %s", error)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        log.error("Error: %s%s. What was saved before is intact.", where, error.strerror or error)
    except KeyboardInterrupt as interrupt:
        log.error("\nStopped. %s", interrupt)
        return 130
    return 1
