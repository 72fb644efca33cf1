"""The command line. Each command is a module with a Typer `app`, imported only when it is used."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from tieout.core.errors import TieoutError, UsageError
from tieout.version import __version__

COMMANDS = (
    "check",
    "inspect",
    "workspace",
    "demo",
    "serve",
    "rulebook",
    "map",
    "sample",
    "eval",
    "desk",
)


def build_app(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        name="tieout",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        rich_markup_mode=None,
    )
    app.callback()(_tieout)
    for name in commands:
        own: typer.Typer = import_module(f"{__name__}.{name}").app
        if len(own.registered_commands) == 1 and not own.registered_callback:
            own.registered_commands[0].name = name
            app.registered_commands += own.registered_commands
        else:
            app.add_typer(own, name=name)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command. No failure reaches the user as a traceback, unless TIEOUT_DEBUG is set."""
    words = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # A run makes millions of small values and hardly any cycles.
    gc.set_threshold(100_000, 20, 100)
    # The system takes the memory back at once; a last collection would free it value by value.
    atexit.register(gc.freeze)
    # Stopped by a service manager, a command closes the store and its workers, as on Ctrl+C.
    earlier = signal.signal(signal.SIGTERM, _terminated)
    # A thread that drives a worker must not wait long for the main one.
    sys.setswitchinterval(0.001)
    try:
        build_app(_needed(words))(args=arguments, prog_name="tieout")
    except KeyboardInterrupt:
        sys.exit(130)
    except TieoutError as error:
        _fail(str(error), 2 if isinstance(error, UsageError) else 1)
    except Exception as error:
        if os.environ.get("TIEOUT_DEBUG"):
            raise
        if isinstance(error, OSError):
            _fail(f"{error.filename or 'The output'}: {error.strerror or error}.", 1)
        _fail(
            f"it failed ({type(error).__name__}). Please report this; TIEOUT_DEBUG=1 shows where.",
            1,
        )
    finally:
        signal.signal(signal.SIGTERM, earlier)


def _terminated(number: int, _frame: object) -> NoReturn:
    sys.exit(128 + number)


def _needed(words: Sequence[str]) -> Sequence[str]:
    """The commands that these arguments need. Importing the others would slow the start."""
    if words and words[0] == "--version":
        return ()
    return words[:1] if words and words[0] in COMMANDS else COMMANDS


def _fail(message: str, status: int) -> NoReturn:
    from tieout.report.display import safe

    print(f"tieout: {safe(message)}", file=sys.stderr)
    sys.exit(status)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"tieout {__version__}")
        raise typer.Exit


def _tieout(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Check financial paperwork against a rulebook, and see the line behind every figure.

    tieout never files, approves, charges or sends anything. Start with `tieout demo`.
    """
