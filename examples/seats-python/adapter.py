"""Connects seats.py to specmut: one JSON request a line in, one JSON answer a line out.

To adapt it, replace the class Adapter. Print anything of your own to stderr.
"""

import json
import sys
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from seats import BoxOffice, Event, NoSeats, NoSuchWorkshop, Refused, SoldOut

Json = dict[str, Any]

DOMAIN = "seats.sale."

# The specification's outcome for each command that succeeds, and for each refusal.
COMMANDS: dict[str, tuple[Callable[..., None], str]] = {
    "seats.sale.Announce": (BoxOffice.announce, "announced"),
    "seats.sale.SellSeat": (BoxOffice.sell_seat, "sold"),
}
REFUSALS = {NoSeats: "no-seats", NoSuchWorkshop: "not-found", SoldOut: "sold-out"}


def occurrence(event: Event) -> Json:
    return {"event": DOMAIN + event.name, "payload": {"workshop_id": event.workshop_id}}


class Adapter:
    """One method for each operation of the protocol. The others are answered `unsupported`."""

    def __init__(self) -> None:
        self.office = BoxOffice()

    def handshake(self, request: Json) -> Json:
        return {
            "speaks": "ess-conformance-target/1",
            "implementation": {"name": "box-office", "version": "1.0.0"},
        }

    def begin_scenario(self, request: Json) -> None:
        self.office = BoxOffice()

    def end_scenario(self, request: Json) -> None:
        pass

    def execute_command(self, request: Json) -> Json:
        method, outcome = COMMANDS[request["command"]]
        earlier_events = len(self.office.events)
        error = None
        try:
            method(self.office, **request["input"])
        except Refused as refusal:
            outcome = REFUSALS[type(refusal)]
            error = {"error": DOMAIN + type(refusal).__name__, "fields": {}}
        return {
            "outcome": {"command": request["command"], "outcome": outcome},
            "error": error,
            "direct_events": [occurrence(event) for event in self.office.events[earlier_events:]],
            # Every read sees every earlier write, so any token will do.
            "consistency": "committed",
        }

    def query_view(self, request: Json) -> Json:
        return {"rows": [asdict(workshop) for workshop in self.office.workshops.values()]}

    def observe_events(self, request: Json) -> list[Json]:
        published = map(occurrence, self.office.events)
        return [event for event in published if event["event"] == request["event"]]


def answer(adapter: Adapter, op: str, request: Json) -> Json:
    operation = getattr(adapter, op, None)
    if operation is None:
        unsupported = {"kind": "unsupported", "observation": op, "why": "not implemented"}
        return {"target_error": unsupported}
    try:
        return {"ok": operation(request)}
    except Exception as error:  # a broken service is an `error`, which never counts as a kill
        return {"target_error": {"kind": "unavailable", "operation": op, "detail": repr(error)}}


def main() -> None:
    adapter = Adapter()
    for line in sys.stdin.buffer:
        message = json.loads(line)
        reply = answer(adapter, message["op"], message["request"])
        print(json.dumps({"id": message["id"], **reply}), flush=True)


if __name__ == "__main__":
    main()
