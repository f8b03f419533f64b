"""Finds the command, parses its arguments, and turns every failure into a message."""

import argparse
import atexit
import gc
import io
import os
import re
import signal
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from lemmacheck import __version__
from lemmacheck.report.text import printable
from lemmacheck.terms.errors import InputError

_COMMANDS = {
    "check": "check every step of derivations, files of claims or LaTeX papers",
    "prove": "decide one claim",
    "list": "list the bundled statements, constants and bounds",
    "constants": "derive each constant again and set it beside the printed one",
    "best": "find the sharpest constant or the least threshold for a claim",
    "solve": "solve an inequality for a name, exactly or by a short sufficient condition",
    "minimize": "find the least value of a formula, and where it is taken",
    "maximize": "find the greatest value of a formula, and where it is taken",
    "rate": "find the leading term of a formula as a name grows",
    "bound": "evaluate a bound, tabulate or plot it, or solve for a sample size",
    "export": "write a report as HTML, Markdown, SARIF, LaTeX or SMT-LIB",
}
_EPILOG = """examples:
  lemmacheck prove "sqrt(a*b) <= (a + b)/2" -a "a, b >= 0"
  lemmacheck best "log(1 + x) <= c*sqrt(x)" --for c -a "x >= 0"
  lemmacheck solve "2*exp(-2*n*t^2) <= delta" --for t -a "0 < delta < 1"
  lemmacheck check paper.tex --watch
  lemmacheck export paper.tex -o report.html

exit status: 2 for bad input; else 1 for a fault; else 3 for an unknown; else 0"""
_BAD_INPUT = 2
# argparse takes any word that starts with a minus sign for a flag, so formulas travel behind this.
_SHIELD = "\0"


def _top_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lemmacheck",
        description="Prove or refute each step of a chain of inequalities.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"lemmacheck {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def _is_formula(word: str) -> bool:
    if not word.startswith("-") or re.fullmatch(r"--[a-z][-a-z0-9]*=.*|-a=.*[<>].*", word, re.S):
        return False
    return re.fullmatch(r"-[-A-Za-z]*\d*|-\d*\.\d+", word) is None


def _unshielded(value: object) -> object:
    if isinstance(value, list):
        return [_unshielded(item) for item in value]
    return value.removeprefix(_SHIELD) if isinstance(value, str) else value


def _dispatch(words: Sequence[str]) -> int:
    if not words or words[0] not in _COMMANDS:
        top = _top_parser()
        if words and not words[0].startswith("-"):
            from difflib import get_close_matches

            near = get_close_matches(words[0], _COMMANDS, n=1)
            hint = f"did you mean {near[0]}?" if near else f"choose from {', '.join(_COMMANDS)}"
            top.error(f"there is no command {words[0]!r}; {hint}")
        top.parse_args(words)
        top.print_help(sys.stderr)
        return _BAD_INPUT
    name, *rest = words
    command = import_module(f"lemmacheck.cli.{name}")
    summary = _COMMANDS[name]
    parser = argparse.ArgumentParser(
        prog=f"lemmacheck {name}", description=f"{summary[0].upper()}{summary[1:]}."
    )
    command.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="write one JSON object a line")
    shielded = [_SHIELD + word if _is_formula(word) else word for word in rest]
    parsed, extra = parser.parse_known_intermixed_args(shielded)
    if extra:
        parser.error(printable(f"unrecognized arguments: {' '.join(extra)}".replace(_SHIELD, "")))
    arguments = argparse.Namespace(**{k: _unshielded(v) for k, v in vars(parsed).items()})
    return int(command.run(arguments))


def _complain(message: str) -> int:
    print(printable(f"lemmacheck: {message}"), file=sys.stderr)
    return _BAD_INPUT


def _show_warning(message: Warning | str, *place: object, **more: object) -> None:
    erase = "\r\x1b[K" if sys.stderr.isatty() else ""
    print(erase + printable(f"lemmacheck: warning: {message}"), file=sys.stderr)


def main(words: Sequence[str] | None = None) -> int:
    # Reading makes many objects that last, and few cycles. None need be collected at the exit.
    gc.set_threshold(1_000_000, 20, 20)
    atexit.register(gc.freeze)
    # The threads that serve the workers must not wait long for the one that reads.
    sys.setswitchinterval(0.001)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            status = _dispatch(sys.argv[1:] if words is None else words)
        sys.stdout.flush()
    except InputError as error:
        return _complain(f"error: {error}")
    except KeyboardInterrupt:
        _complain("interrupted")
        return 128 + signal.SIGINT
    except BrokenPipeError:
        # Or Python would fail again as it flushes on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return _complain(f"error: {place}{error.strerror or error}")
    except Exception as error:
        # Python's own status for this would be 1, which here means that a claim is false.
        if os.environ.get("LEMMACHECK_DEBUG"):
            sys.excepthook(type(error), error, error.__traceback__)
        return _complain(
            f"INTERNAL ERROR: {type(error).__name__}: {error}\n"
            "This is a fault in lemmacheck, not in your input. Please report it; "
            "LEMMACHECK_DEBUG=1 shows the traceback."
        )
    return status
