from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select, text

from coursework.launching.members import member_for
from coursework.tables import Course, Member, Role
from runtime.database import transaction
from tests.conftest import POSTGRES
from tests.live import Live


@pytest.mark.skipif(not POSTGRES, reason="SQLite has one lock, so no order to get wrong")
def test_a_first_launch_waits_for_the_roster_instead_of_deadlocking(world):
    course_id = world.course().id
    blocked = text("select count(*) from pg_locks where pg_backend_pid() = any(pg_blocking_pids(pid))")

    def launch():
        with world.services.session() as session, transaction(session):
            return member_for(session, session.get(Course, course_id), "ana", Role.STUDENT).id

    with ThreadPoolExecutor(1) as pool, world.services.session() as roster, transaction(roster):
        roster.execute(select(Course).filter_by(id=course_id).with_for_update())
        launched = pool.submit(launch)
        Live.until(world, lambda: roster.scalar(blocked))
        roster.add(listed := Member(course_id=course_id, sub="ana", role=Role.STUDENT))
    assert launched.result() == listed.id
