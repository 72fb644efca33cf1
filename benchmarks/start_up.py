"""One small text file, from the start of the process to its end."""

import subprocess
import sys
from pathlib import Path

from benchmarks.harness import Measurement, run_tieout
from tieout.pipeline.demo import examples_folder

_HEAVY = {
    *("numpy", "onnxruntime", "torch", "PIL", "pypdfium2"),
    *("fastapi", "starlette", "uvicorn", "jinja2", "openai", "anthropic", "httpx", "distributed"),
    *("sqlalchemy", "alembic", "sqlite3", "lxml", "python_calamine", "xlsxwriter"),
}
_LIST_MODULES = """
import atexit, sys
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
from tieout.cli import main
main()
"""


def heavy_imports(path: Path) -> set[str]:
    """The model, OCR, web and database libraries that checking this file imports."""
    command = [sys.executable, "-c", _LIST_MODULES, "check", str(path)]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    return _HEAVY & set(ran.stderr.split())


def measure(scale: float = 1.0) -> list[Measurement]:
    files = {
        "one small text file without notes": examples_folder() / "filing" / "sample-draft.txt",
        "one small text file with notes": examples_folder() / "plan" / "account.txt",
    }
    if heavy := heavy_imports(next(iter(files.values()))):
        raise RuntimeError(f"A file without notes imported {', '.join(sorted(heavy))}")
    quickest = {
        work: min(run_tieout("check", path) for _ in range(3)) for work, path in files.items()
    }
    return [Measurement(work, u.seconds, megabytes=u.megabytes) for work, u in quickest.items()]
