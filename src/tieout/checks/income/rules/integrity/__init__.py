"""Whether papers hold together. A finding is something to look at, and proves nothing."""

from tieout.checks.income.rulebook import Integrity
from tieout.checks.income.rules.integrity.details import detail_findings
from tieout.checks.income.rules.integrity.sums import sum_findings
from tieout.checks.income.rules.integrity.taxes import tax_findings
from tieout.checks.income.statement import Statement
from tieout.core.results import Finding


def stub_findings(statement: Statement, rules: Integrity) -> tuple[Finding, ...]:
    """All that one stub shows by itself."""
    return (
        *sum_findings(statement, rules),
        *tax_findings(statement, rules),
        *detail_findings(statement),
    )
