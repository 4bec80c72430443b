from concurrent.futures import ThreadPoolExecutor

from jobs.services import Services
from runtime.queue import Job, Lane


def test_queues_that_open_at_once_do_not_collide(settings):
    def start(number):
        services = Services(settings)
        services.queue.push(Job.IMPORT, number)
        services.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(start, range(6)))
    services = Services(settings)
    assert len(services.queue.queued_times(Lane.CHORES)) == 6
    services.close()
