"""An activity with approved work, and the steps of an appeal."""

from sqlalchemy import select

from coursework.authoring.schemes import revise_scheme
from coursework.tables import Appeal, Role
from tests.views.class_tab.steps import Form
from tests.views.student.steps import words
from tests.world import PLANTS

MUDDLED = "It absorbs CO2 from the air."


class Case:
    def __init__(self, world, *questions, **fields):
        self.world, self.activity = world, world.activity(questions=questions or [PLANTS], **fields)
        self.teacher = world.member(self.activity.course, Role.INSTRUCTOR)
        self.staff = world.visit(self.activity, self.teacher)

    def marked(self, text=MUDDLED, credits=(0, 0), student=None, **chosen):
        """The first answer of approved work. Any others have no marks."""
        submission = self.world.submit(self.activity, *[text] * len(self.activity.questions), student=student)
        self.world.decide(submission.answers[0], self.teacher, credits, **chosen)
        for other in submission.answers[1:]:
            self.world.decide(other, self.teacher, [0] * len(other.question.scheme.points))
        self.world.approve(submission, self.teacher)
        return submission.answers[0]

    def student(self, answer):
        return self.world.visit(self.activity, answer.submission.member)

    def appeal(self, answer, index=0, reason="CO2 is carbon dioxide."):
        point = answer.question.scheme.points[index]
        form = {"answer": answer.id, "point": point.id, "reason": reason}
        return self.student(answer).post("/answer/appeals", form)

    @property
    def appeals(self):
        return self.world.session.scalars(select(Appeal).order_by(Appeal.id)).all()

    def form(self, index=0):
        """The fields of one appeal's card, as a browser would send them."""
        action = f"/appeals/{self.appeals[index].id}?"
        cards = [part for part in self.staff.get("/appeals").text.split("<form") if action in part]
        return Form(cards[0]).fields if cards else {}

    def reply(self, outcome, index=0, **fields):
        form = self.form(index) | {"outcome": outcome} | fields
        return self.staff.post(f"/appeals/{self.appeals[index].id}", form)

    def uphold(self, index=0, **fields):
        return self.reply("uphold", index, **fields)

    def page(self, answer, path="/answer"):
        return words(self.student(answer).get(path))

    def revise(self, question, **changes):
        with self.world.change(self.activity) as change:
            revise_scheme(change, question, question.scheme.model_copy(update=changes))
