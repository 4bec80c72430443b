from sqlalchemy import select

from commands.demo import SAMPLE
from commands.helpers.demo_course import YET_TO_ANSWER, Class, seed_course
from coursework.reports.class_tab import student_rows
from coursework.tables import Activity
from coursework.visibility import Viewer
from runtime.queue import Job


def test_the_sample_class_has_handed_in_and_holds_no_staff(live):
    live.worker.stop()
    seed_course(live.services, live.lms.add_site("moodle"), Class.read(SAMPLE, "Foundation year"))
    live.refresh()
    activity = live.session.scalars(select(Activity)).one()
    live.worker.run(Job.READ_CLASS_LIST, activity.course_id)
    live.refresh()
    everyone = student_rows(Viewer(live.session, activity))
    assert {each.student.name for each in everyone if not each.work} == set(YET_TO_ANSWER)
    assert [each.work.answers for each in everyone if each.work] == [4] * 30
