"""Time and peak memory of `markalign read`, on made-up Moodle exports of growing size.

Run: python benchmarks/reading.py [--sizes 5000 50000 250000]
"""

import argparse
import html
import json
import os
import random
import subprocess
import sys
import tempfile
from multiprocessing import Process
from pathlib import Path

from rich.console import Console
from rich.table import Table

QUESTIONS = 50
FORMATS = ("csv", "html", "json", "xlsx", "jsonl")
WORDS = (
    "water moves into the cell by osmosis because its membrane is très thin, so pressure rises and it bursts"
)
ATTEMPT = {
    "Status": "Finished",
    "Started": "2 January 2027  9:00 AM",
    "Completed": "2 January 2027  9:40 AM",
    "Duration": "40 mins",
    "Grade/50.00": "Not yet graded",
}


def made_up_answers(answers: int) -> list[list[str]]:
    """A row for each student, with 25 words an answer, no two alike."""
    words, chance = WORDS.split(), random.Random(0)
    students = range(answers // QUESTIONS)
    return [[" ".join(chance.choices(words, k=25)) for _ in range(QUESTIONS)] for _ in students]


def write_files(folder: Path, answers: int) -> None:
    """A Responses report, in each format."""
    from exchange.writing.spreadsheets import write_csv, write_xlsx

    header = ["Last name", "First name", "Email address", *ATTEMPT]
    header += [f"Response {number + 1}" for number in range(QUESTIONS)]
    rows = [
        ["Student", f"No{n}", f"s{n}@example.com", *ATTEMPT.values(), *texts]
        for n, texts in enumerate(made_up_answers(answers))
    ]
    cells = ("".join(f"<td>{html.escape(cell)}</td>" for cell in row) for row in (header, *rows))
    records = (
        json.dumps({"id": f"{row[1]}-{n}", "question": n, "text": text}) + "\n"
        for row in rows
        for n, text in enumerate(row[-QUESTIONS:])
    )
    (folder / "export.csv").write_bytes(write_csv(header, rows))
    (folder / "export.xlsx").write_bytes(write_xlsx(header, rows))
    (folder / "export.html").write_text(f"<table><tr>{'</tr><tr>'.join(cells)}</tr></table>", "utf-8")
    (folder / "export.json").write_text(json.dumps([[dict(zip(header, row, strict=True)) for row in rows]]))
    (folder / "export.jsonl").write_text("".join(records))


def measure(path: Path, answers: int) -> tuple[float, float]:
    """CPU seconds and peak megabytes of the whole command, start-up and printing included."""
    command = [Path(sys.executable).with_name("markalign"), "read", path, "--format", "jsonl"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        printed = sum(1 for _ in child.stdout or ())
        usage = os.wait4(child.pid, 0)[2]
    if printed != answers:
        raise SystemExit(f"{path.name}: read {printed} answers of {answers}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[5_000, 50_000, 250_000])
    table = Table("Answers", *FORMATS)
    for answers in parser.parse_args().sizes:
        with tempfile.TemporaryDirectory() as folder:
            # Written in another process, because a child's peak memory starts at its parent's.
            writer = Process(target=write_files, args=(Path(folder), answers))
            writer.start()
            writer.join()
            results = [measure(Path(folder) / f"export.{form}", answers) for form in FORMATS]
        table.add_row(f"{answers:,}", *(f"{seconds:.1f} s, {peak:.0f} MB" for seconds, peak in results))
    Console(width=110).print(table)


if __name__ == "__main__":
    main()
