"""Things that go wrong in the LMS."""

import random
import time
from collections import Counter
from collections.abc import Sequence
from typing import cast, get_args

from benchmarks.drills.people import Story
from lti.transport import SECONDS as TOOLS_PATIENCE
from sandbox.faults import Endpoint, Kind
from sandbox.site import Site

# Posts are where most can go wrong.
ENDPOINTS: tuple[Endpoint, ...] = ("scores", "scores", "scores", "results", "*")
# Faults that pile up unmet would all hit the same grade, and amount to one long outage.
MOST_UNMET = 3
WAIT_SECONDS = 2


class LmsFaults:
    def __init__(self, sites: Sequence[Site], stories: Sequence[Story], chance: random.Random) -> None:
        self.sites, self.stories, self.chance = sites, stories, chance
        self._laid: Counter[Site] = Counter()
        self._done: Counter[str] = Counter()

    @property
    def struck(self) -> Counter[str]:
        """A fault that was laid in wait counts only once a request has met it."""
        return self._done + Counter(kind for site in self.sites for _endpoint, kind in site.faults.fired)

    def strike(self, kind: str) -> bool:
        """False if the time is not ripe."""
        site = self.chance.choice(self.sites)
        if kind in get_args(Kind):
            return self._lay(cast(Kind, kind))
        site_faults = {"rotate_keys": site.rotate_keys, "expire_tokens": site.expire_tokens}
        if kind in site_faults:
            site_faults[kind]()
        elif not self._strike_student(site, kind):
            return False
        self._done[kind] += 1
        return True

    def end(self) -> None:
        for site in self.sites:
            site.faults.clear()

    def _strike_student(self, site: Site, kind: str) -> bool:
        """Lock the grade of, or unenrol, someone whose grade is still to come, if there is such a one."""
        assert kind in ("lock_grade", "unenrol"), kind
        with site.lock:
            here = [story for story in self.stories if story.room.lms_activity.course.site is site]
            free = [story for story in here if story.finished and not (story.locked or story.left)]
            if not free:
                return False
            story = self.chance.choice([story for story in free if not story.approved] or free)
            if kind == "lock_grade":
                story.locked = True
                story.room.lms_activity.lock(story.person)
            else:
                story.left = True
                story.room.lms_activity.course.unenrol(story.person)
            story.frozen = story.cell.score
        return True

    def _lay(self, kind: Kind) -> bool:
        site = min(self.sites, key=self._unmet)
        if self._unmet(site) >= MOST_UNMET:
            time.sleep(0.1)
            return False
        outlasts_the_tool = kind == "timeout" and self.chance.random() < 0.3
        seconds = TOOLS_PATIENCE + 1 if outlasts_the_tool else WAIT_SECONDS
        endpoint = "scores" if kind == "drop_reply" else self.chance.choice(ENDPOINTS)
        site.faults.add(endpoint, kind, times=1, seconds=seconds)
        self._laid[site] += 1
        return True

    def _unmet(self, site: Site) -> int:
        return self._laid[site] - len(site.faults.fired)
