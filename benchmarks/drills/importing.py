"""One teacher imports a huge file while a student of another course practises."""

import random
import time
from concurrent.futures import Future

from urllib3 import encode_multipart_formdata

from benchmarks.drills import writing
from benchmarks.drills.client import Client, Reply
from benchmarks.drills.people import Student
from benchmarks.drills.school import Classroom
from benchmarks.drills.waiting import wait_until
from exchange.writing.spreadsheets import write_csv

PATIENCE_SECONDS = 300
SECONDS_BETWEEN_TRIES = 1


def export_of(room: Classroom, chance: random.Random) -> bytes:
    rows = [
        (person.email, number, writing.answer(question, chance))
        for person in room.students
        for number, question in enumerate(room.questions.values(), start=1)
    ]
    return write_csv(("email", "question", "answer"), rows)


def import_file(room: Classroom, data: bytes, statuses: list[int]) -> float:
    """Upload, preview and store, as the teacher does. Returns the seconds that it took."""
    body, content_type = encode_multipart_formdata({"file": ("answers.csv", data)})
    with Client(statuses) as client:
        client.launch(room.lms_activity, room.teacher)
        began = time.monotonic()
        sent = client.send("POST", "/files", body, {"Content-Type": content_type})
        preview = _when_ready(client, sent.location or "")
        pairs = {f"question-{index}": key for index, key in enumerate(room.questions)}
        client.post(preview.url, preview.hidden | pairs | {"store": "yes"})
        _when_ready(client, preview.url)
    return time.monotonic() - began


def _when_ready(client: Client, url: str) -> Reply:
    progress = f"{url}/progress"
    wait_until(lambda: not client.get(progress).json["busy"], PATIENCE_SECONDS, "the import", pause=0.5)
    return client.get(url)


def practise(student: Student) -> float:
    """Seconds from the first autosave of new answers to the feedback on them."""
    page = student.reopen()
    began = time.monotonic()
    student.hand_in(student.write(page, pause=0))
    client = student.client
    wait_until(lambda: client.get("/answer/checked").json["ready"], PATIENCE_SECONDS, "practice feedback")
    return time.monotonic() - began


def practise_during(student: Student, importing: Future[float], tries_after: int) -> list[float]:
    """While the file is read and stored, and then for a few tries while its answers are scored."""
    seconds = []
    while tries_after:
        tries_after -= importing.done()
        seconds.append(practise(student))
        time.sleep(SECONDS_BETWEEN_TRIES)
    return seconds
