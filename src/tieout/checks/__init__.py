"""The checks: each package here that offers a `CHECK`, and each `tieout.checks` entry point."""

import pkgutil
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points

from tieout.checks.contract import Check
from tieout.core.errors import UsageError


@cache
def all_checks() -> dict[str, Check]:
    """The checks by name, in the order in which they are offered a document."""
    packages = [module.name for module in pkgutil.iter_modules(__path__) if module.ispkg]
    checks = [import_module(f"{__name__}.{package}").CHECK for package in packages]
    for entry in entry_points(group="tieout.checks"):
        try:
            checks.append(entry.load())
        except Exception as error:
            raise UsageError(f"The plug-in {entry.name} cannot be loaded: {error}.") from error
    return {check.name: check for check in sorted(checks, key=lambda c: (c.order, c.name))}
