"""One teacher imports a huge file while a student of another course practises."""

import json
import random
import time
from concurrent.futures import Future

from benchmarks.drills import writing
from benchmarks.drills.client import Client, Reply
from benchmarks.drills.people import Student
from benchmarks.drills.school import Classroom
from benchmarks.drills.waiting import wait_until
from exchange.writing.spreadsheets import write_csv

BOUNDARY = "drill-boundary"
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
    head = f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="file"; filename="answers.csv"\r\n\r\n'
    body = head.encode() + data + f"\r\n--{BOUNDARY}--\r\n".encode()
    with Client(statuses) as client:
        client.launch(room.lms_activity, room.teacher)
        began = time.monotonic()
        sent = client.send(
            "POST", "/files", body, {"Content-Type": f"multipart/form-data; boundary={BOUNDARY}"}
        )
        preview = _when_ready(client, sent.location or "")
        pairs = {f"question-{index}": key for index, key in enumerate(room.questions)}
        client.post(preview.url, preview.hidden | pairs | {"store": "yes"})
        _when_ready(client, preview.url)
    return time.monotonic() - began


def _when_ready(client: Client, url: str) -> Reply:
    def idle() -> bool:
        return not json.loads(client.get(f"{url}/progress").text)["busy"]

    wait_until(idle, PATIENCE_SECONDS, "the import", pause=0.5)
    return client.get(url)


def practise(student: Student) -> float:
    """Seconds from the first autosave of new answers to the feedback on them."""
    page = student.reopen()
    began = time.monotonic()
    student.hand_in(student.write(page, pause=0))

    def ready() -> bool:
        return bool(json.loads(student.client.get("/answer/checked").text)["ready"])

    wait_until(ready, PATIENCE_SECONDS, "practice feedback")
    return time.monotonic() - began


def practise_during(student: Student, importing: Future[float], tries_after: int) -> list[float]:
    """While the file is read and stored, and then for a few tries while its answers are scored."""
    seconds = []
    while tries_after:
        tries_after -= importing.done()
        seconds.append(practise(student))
        time.sleep(SECONDS_BETWEEN_TRIES)
    return seconds
