"""The long-lived objects of one process, web or worker."""

from sqlalchemy.orm import Session

from lti.client import Lms
from runtime.database import Database
from runtime.queue import Queue
from runtime.settings import Settings


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(settings.database)
        self.queue = Queue(settings)
        self.lms = Lms(self.database, settings)

    def session(self) -> Session:
        """A reading session; `transaction` or `changing` writes with it, and then queues what that owes."""
        return self.queue.attach(self.database.reading())

    def close(self) -> None:
        self.database.engine.dispose()
        self.queue.close()
