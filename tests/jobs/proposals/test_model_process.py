"""The models' own process, and answers that kill it."""

import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from jobs.proposals import model_process
from jobs.proposals.model_process import ModelProcess, ModelProcessError
from jobs.proposals.reader import TRIES_ALONE
from jobs.worker import Worker
from scoring.findings import Stage
from scoring.models.pretrained import ModelError
from tests.commands.operating import until
from tests.world import HALF, PLANTS, RIGHT

# Stands in for the models. A text such as "die 2" kills the process the first two times that it is met.
FRAGILE = """
import os, pickle, signal, sys, types
from pathlib import Path

class Scorer:
    def __init__(self, folder, last_stage):
        self.deaths = folder / "deaths"

    def examine(self, question, texts, earlier):
        for text in texts:
            if text == "hang":
                (self.deaths.parent / "hung").touch()
                signal.pause()
            while text == "spin":
                pass
            if text == "raise":
                raise MemoryError
            fatal = text.startswith("die ") and len(self.deaths.read_text()) < int(text[4:])
            if fatal or (self.deaths.parent / "no room").exists():
                self.deaths.write_text(self.deaths.read_text() + "x")
                os.kill(os.getpid(), signal.SIGKILL)
        return [pickle.loads((self.deaths.parent / "findings").read_bytes())] * len(texts)

sys.modules["scoring.scorer"] = types.SimpleNamespace(Scorer=Scorer)
from jobs.proposals import model_process
model_process.MOST_CPU_SECONDS = 0.2
model_process.main()
"""


@pytest.fixture
def fragile(world, scorer, tmp_path, monkeypatch):
    monkeypatch.setattr(model_process, "COMMAND", (sys.executable, "-c", FRAGILE))
    (tmp_path / "deaths").touch()
    (tmp_path / "findings").write_bytes(pickle.dumps(scorer.examine(PLANTS, [RIGHT])[0]))
    with closing(ModelProcess(tmp_path, Stage.QUICK)) as fragile:
        world.worker = Worker(world.services, fragile)
        yield fragile


def examined(process, *texts):
    return process.examine(PLANTS, texts, [{}] * len(texts), Stage.QUICK)


def flags_for(world, *texts):
    activity = world.activity()
    answers = [world.submit(activity, text).answers[0] for text in texts]
    world.work()
    return [answer.proposal.flags for answer in answers]


@pytest.mark.parametrize("poison", ["die 100", "raise", "spin"])
def test_an_answer_that_kills_the_model_process_goes_to_a_person_and_its_neighbours_are_scored(
    world, fragile, poison
):
    assert flags_for(world, RIGHT, poison, HALF) == [[], ["unreadable"], []]


def test_an_answer_is_not_blamed_for_deaths_that_stop(world, fragile, tmp_path):
    assert flags_for(world, f"die {TRIES_ALONE}") == [[]]
    assert (tmp_path / "deaths").read_text() == "x" * TRIES_ALONE


def test_no_answer_is_blamed_while_the_model_process_dies_on_everything(world, fragile, tmp_path):
    (tmp_path / "no room").touch()
    answer = world.submit(world.activity(), RIGHT).answers[0]
    with pytest.raises(ModelProcessError):
        world.work()
    world.refresh()
    assert (answer.unscored, answer.proposal) == (True, None)


def test_a_model_process_that_was_killed_while_idle_is_replaced_unnoticed(fragile):
    before = set(psutil.Process().children())
    examined(fragile, RIGHT)
    (process,) = set(psutil.Process().children()) - before
    if sys.platform == "linux":
        assert os.sched_getscheduler(process.pid) == os.SCHED_BATCH
    assert process.nice() == min(os.nice(0) + model_process.QUICK_NICENESS, 19)
    process.kill()
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    assert len(examined(fragile, RIGHT)) == 1


def test_a_stage_that_is_stuck_and_then_dies_holds_up_no_other(fragile, tmp_path):
    before = set(psutil.Process().children())
    with ThreadPoolExecutor(1) as lane:
        stuck = lane.submit(fragile.examine, PLANTS, ["hang"], [{}], Stage.CLOSE)
        until((tmp_path / "hung").exists)
        (process,) = set(psutil.Process().children()) - before
        try:
            assert len(examined(fragile, RIGHT)) == 1
        finally:
            process.kill()
        assert isinstance(stuck.exception(), ModelProcessError)
    assert len(examined(fragile, RIGHT)) == 1


def test_a_busy_model_process_does_not_outlive_its_worker(tmp_path):
    script = f"""
from pathlib import Path
from jobs.proposals import model_process
model_process.COMMAND = {(sys.executable, "-c", FRAGILE)}
model_process.ModelProcess(Path({str(tmp_path)!r}), 1).examine(None, ["hang"], [], 1)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as worker:
        until((tmp_path / "hung").exists)
        worker.kill()
        # The model process has the same pipe, which ends only once both have gone.
        worker.communicate(timeout=60)


def test_it_reads_as_the_scorer_does(scorer):
    with closing(ModelProcess(None, Stage.QUICK)) as apart:
        assert examined(apart, RIGHT, HALF) == scorer.examine(PLANTS, [RIGHT, HALF])
        assert apart.version == scorer.version
        apart.forget()


def test_advice_on_a_missing_model_reaches_the_worker(tmp_path):
    with (
        closing(ModelProcess(tmp_path, Stage.QUICK)) as apart,
        pytest.raises(ModelError, match="markalign models"),
    ):
        examined(apart, RIGHT)
