"""A class in the practice LMS whose delivery job runs only when the test says."""

from sqlalchemy import select, update

from coursework.passback import conflicts, gradebook
from coursework.passback.deliveries import owe_every_grade
from coursework.tables import Delivery, DeliveryState, GradebookColumn, Member
from coursework.typed_values import format_mark
from jobs.passback.turn import awaiting_a_turn
from lti.tables import Registration
from runtime.database import now, transaction
from runtime.queue import Job
from tests.world import RIGHT


class Passbacks:
    """The question is out of 2 and the column out of 10."""

    def __init__(self, live, platform, **settings):
        self.live, self.platform, self.session = live, platform, live.session
        live.worker.stop()
        self.lms_activity, self.lms_teacher, self.activity = live.classroom(platform, **settings)
        self.course, self.site = self.lms_activity.course, self.lms_activity.course.site
        self.teacher = live.member_of(self.activity, self.lms_teacher)
        self.ana = self.course.enrol("Ana García")

    def submit(self, person=None):
        student = self.live.member_of(self.activity, person or self.ana)
        return self.live.submit(self.activity, RIGHT, student=student)

    def mark(self, submission, credits=(1, 0), **chosen):
        self.live.decide(submission.answers[0], self.teacher, credits, **chosen)
        return submission

    def approve(self, submission=None, credits=(1, 0), **chosen):
        submission = self.mark(submission or self.submit(), credits, **chosen)
        self.live.approve(submission, self.teacher)
        return submission

    def choose(self, passback):
        with self.live.change(self.activity) as change:
            change.activity.passback = passback
            owe_every_grade(change)

    def turn(self):
        self.live.worker.run(Job.DELIVER, self.activity.id)
        self.live.refresh()

    def run(self):
        """Take turns until the sweep would find nothing to do."""
        for _ in range(20):
            self.live.refresh()
            if not self.session.scalars(awaiting_a_turn()).all():
                return
            self.turn()
        raise AssertionError("delivery goes round in circles")

    def wait(self):
        """Let every pause and lease run out."""
        with transaction(self.session):
            self.session.execute(update(GradebookColumn).values(busy_until=now(), checked_at=None))
            self.session.execute(update(Delivery).values(due_at=now()))

    def finish(self):
        for _ in range(60):
            self.wait()
            self.run()
            if DeliveryState.WAITING not in self.states():
                return
        raise AssertionError("a delivery is waiting for ever")

    def check(self):
        self.wait()
        with self.live.change(self.activity, self.teacher) as change:
            gradebook.look_again(change)
        self.finish()

    def retry(self):
        with self.live.change(self.activity, self.teacher) as change:
            gradebook.retry(change)
        self.finish()

    def settle(self, submission, choice):
        seen = self.delivery().lms_score
        with self.live.change(self.activity, self.teacher) as change:
            conflicts.settle(change, submission, choice, "" if seen is None else format_mark(seen))

    def override(self, score):
        """A teacher's edit, made a while ago, so that Moodle's clock has moved on since."""
        clock = self.site.clock
        self.site.clock = lambda: clock() - 5
        self.lms_activity.override(self.ana, score)
        self.site.clock = clock

    def as_another_lms(self):
        """Have the tool treat it as an LMS whose quirks it does not know."""
        self.live.set(self.session.get(Registration, self.activity.course.registration_id), platform="other")

    def read_class_list(self):
        self.live.worker.run(Job.READ_CLASS_LIST, self.activity.course_id)
        self.live.refresh()
        return {member.name: member for member in self.session.scalars(select(Member))}

    def states(self):
        return self.session.scalars(select(Delivery.state).order_by(Delivery.id)).all()

    def delivery(self):
        self.live.refresh()
        return self.session.scalars(select(Delivery).order_by(Delivery.id)).first()

    def column(self):
        return self.session.get(GradebookColumn, self.activity.id)

    @property
    def grade(self):
        return self.lms_activity.grade(self.ana)
