"""Telling a background thread which campaigns to look at."""

from threading import Condition


class Wakeups:
    """Any thread may use it."""

    def __init__(self) -> None:
        self.wants_changes = False
        """While this is false, a campaign's ordinary changes wake nobody."""
        self._campaigns: set[str] = set()
        self._condition = Condition()

    def note_change(self, campaign: str) -> None:
        if self.wants_changes:
            self.wake(campaign)

    def wake(self, campaign: str) -> None:
        with self._condition:
            self._campaigns.add(campaign)
            self._condition.notify()

    def wait(self, seconds: float) -> set[str]:
        """The campaigns named since the last call. Waits for one, if there is none yet."""
        with self._condition:
            self._condition.wait_for(lambda: self._campaigns, seconds)
            campaigns, self._campaigns = self._campaigns, set()
        return campaigns
