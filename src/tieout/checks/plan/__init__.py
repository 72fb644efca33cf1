"""Reconciles instalment plans: what was paid, what is owed, and where the system is wrong."""

from tieout.checks.plan.check import PlanCheck

CHECK = PlanCheck()
