"""The service under test. It knows nothing of specmut."""

import uuid
from dataclasses import dataclass, field


class Refused(Exception):
    """A request that the rules turn down."""


class NoSeats(Refused):
    pass


class NoSuchWorkshop(Refused):
    pass


class SoldOut(Refused):
    pass


@dataclass
class Workshop:
    workshop_id: str
    title: str
    free_seats: int


@dataclass
class Event:
    name: str
    workshop_id: str


@dataclass
class BoxOffice:
    workshops: dict[str, Workshop] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)

    def announce(self, title: str, seats: int) -> None:
        if seats < 1:
            raise NoSeats
        workshop = Workshop(str(uuid.uuid4()), title, seats)
        self.workshops[workshop.workshop_id] = workshop
        self.events.append(Event("WorkshopAnnounced", workshop.workshop_id))

    def sell_seat(self, workshop_id: str) -> None:
        workshop = self.workshops.get(workshop_id)
        if workshop is None:
            raise NoSuchWorkshop
        if workshop.free_seats < 1:
            raise SoldOut
        workshop.free_seats -= 1
        self.events.append(Event("SeatSold", workshop_id))
