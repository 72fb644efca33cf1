"""How a run tells of its progress."""

from tieout.checks.contract import Notice


class Watcher:
    """Receives a run's progress, and does nothing with it. Override what is of interest."""

    def files_read(self, done: int, total: int) -> None:
        pass

    def results_made(self, more: int) -> None:
        pass

    def noticed(self, notice: Notice) -> None:
        pass

    def timed(self, stage: str, seconds: float) -> None:
        """Reports the time of one file's "parse", one batch of "notes" or one case's "assess"."""
