"""How far behind background work is, for metrics and `markalign doctor`."""

import time
from dataclasses import dataclass

from sqlalchemy import func, select

from coursework.tables import Answer, Delivery, DeliveryState
from jobs.services import Services
from runtime.database import now
from runtime.queue import Lane

UNSETTLED = (DeliveryState.WAITING, DeliveryState.CONFLICT, DeliveryState.REFUSED)


@dataclass(frozen=True)
class Backlog:
    unscored_answers: int
    quick_proposals: int
    deliveries: dict[DeliveryState, int]
    retrying_deliveries: int
    overdue_delivery_seconds: float


def backlog(services: Services) -> Backlog:
    waiting = Delivery.state == DeliveryState.WAITING
    by_state = select(Delivery.state, func.count()).where(Delivery.state.in_(UNSETTLED))
    with services.session() as session:
        counts = dict(session.execute(by_state.group_by(Delivery.state)).all())
        first_due = session.scalar(select(func.min(Delivery.due_at)).where(waiting))
        return Backlog(
            unscored_answers=session.scalars(select(func.count()).where(Answer.unscored)).one(),
            quick_proposals=session.scalars(select(func.count()).where(Answer.awaits_close_reading)).one(),
            deliveries={state: counts.get(state, 0) for state in UNSETTLED},
            retrying_deliveries=session.scalars(
                select(func.count()).where(waiting, Delivery.failures > 0)
            ).one(),
            overdue_delivery_seconds=max(0, (now() - first_due).total_seconds()) if first_due else 0,
        )


def task_ages(services: Services) -> dict[Lane, list[float]]:
    """For each lane, how many seconds each queued task has waited."""
    return {lane: [time.time() - at for at in services.queue.queued_times(lane)] for lane in Lane}
