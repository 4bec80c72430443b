"""A restore, from a backup that teachers' work has overtaken. What they approved since must stand."""

import random
from collections.abc import Mapping, Sequence

from benchmarks.drills.install import Install
from benchmarks.drills.people import Story, Teacher
from benchmarks.drills.report import Report
from benchmarks.drills.school import Classroom
from benchmarks.drills.waiting import wait_until

OVERTAKEN = 12
DELIVERY_SECONDS = 300


def restore_after_more_work(
    report: Report,
    install: Install,
    stories: Sequence[Story],
    teachers: Mapping[Classroom, Teacher],
    chance: random.Random,
) -> None:
    """Begin once everything has been sent. The stories are left as the restored tool should see them."""
    file, workers = str(install.folder / "backup.db"), len(install.workers)
    install.command("backup", file)
    before = {story: (story.approved, story.cell.score) for story in stories}
    free = [s for s in stories if s.handed_in and not (s.locked or s.left) and s.typed_in_lms is None]
    chance.shuffle(free)
    # Approving a provisional number as it stands changes nothing in the gradebook but its standing.
    provisional = [story for story in free if story.approved is None and story.cell.score is not None]
    as_proposed = provisional[:OVERTAKEN]
    overtaken = as_proposed + [story for story in free if story not in provisional][:OVERTAKEN]
    for story in overtaken:
        teacher = teachers[story.room]
        teacher.mark(story, "approved", teacher.marks_shown(story) if story in as_proposed else None)

    def delivered() -> bool:
        return all(f"Note {story.notes}." in (story.cell.comment or "") for story in overtaken)

    wait_until(delivered, DELIVERY_SECONDS, "the grades that were approved after the backup")
    report.breaches += install.terminate_all()
    for story, (approved, number) in before.items():
        story.approved = approved
        if story in overtaken or story.cell.score != number:
            story.changed_since_backup, story.frozen = True, story.cell.score
    install.services.close()
    install.command("restore", file, "--replace")
    install.start(workers)
    for teacher in teachers.values():
        teacher.launch()
    # Each of these now has another provisional number, which must not replace the approved one.
    for story in as_proposed:
        teachers[story.room].save(story, teachers[story.room].any_marks(), {"action": "save"})
    report.figure("approved after the backup", f"{len(overtaken)}, {len(as_proposed)} of them as proposed")
    report.require(bool(overtaken), "nothing was approved between the backup and the restore")
