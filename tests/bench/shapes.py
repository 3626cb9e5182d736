"""Specifications that grow along one axis.

usage: shapes.py SHAPE SIZE FOLDER [--seed N]
"""

from __future__ import annotations

import argparse
import json
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

Data = Any
Pairs = list[tuple[str, str]]

OUTCOMES_PER_DOMAIN = 25
FROM_INPUT = "input"


def fields(pairs: Pairs) -> list[Data]:
    return [{"name": name, "type": kind} for name, kind in pairs]


class Domain:
    def __init__(self, name: str, rng: random.Random):
        self.name = f"big.{name}"
        self.rng = rng
        self.parts: dict[str, list[Data]] = {
            kind: [] for kind in ("types", "entities", "events", "commands", "views")
        }
        self.errors = [f"{self.name}.{error}" for error in ("Conflict", "Invalid", "Missing")]

    def full(self, name: str) -> str:
        return f"{self.name}.{name}"

    def entity(self, name: str, stored: Pairs, states: list[str], moves: list[Data]) -> None:
        self.parts["types"].append({"name": self.full(f"{name}Id"), "kind": "newtype", "of": "Uuid"})
        lifecycle = {"initial": states[0], "states": states, "terminal": states[-1:]}
        self.parts["entities"].append(
            {
                "name": self.full(name),
                "identity": fields(self.identity(name))[0],
                "fields": fields(stored),
                "lifecycle": {**lifecycle, "transitions": moves},
            }
        )
        self.view(f"{name}Rows", name, stored)

    def identity(self, entity: str) -> Pairs:
        return [("id", self.full(f"{entity}Id"))]

    def view(self, name: str, entity: str, shown: Pairs, **rest: Data) -> None:
        columns = [*self.identity(entity), *shown, ("state", self.full(f"{entity}.State"))]
        view = {"name": self.full(name), "source": self.full(entity), "fields": fields(columns)}
        self.parts["views"].append({**view, "consistency": "read_your_writes", **rest})

    def refusal(self, name: str, **selector: Data) -> Data:
        return {"name": name, **selector, "error": self.rng.choice(self.errors)}

    def command(self, name: str, entity: str, inputs: Pairs, refusals: list[Data], **effect: Data) -> None:
        """One accepting branch with an event of its own, after the refusals."""
        event = self.full(f"{name}Done")
        self.parts["events"].append({"name": event, "fields": fields(self.identity(entity))})
        creates = "creates" in effect
        source: Data = {"generated": True} if creates else "input.id"
        done = {"name": "done", **effect, "instance": "id", "emits": [event]}
        self.parts["commands"].append(
            {
                "name": self.full(name),
                "input": fields(inputs if creates else [*self.identity(entity), *inputs]),
                "outcomes": [*refusals, {**done, "payload": {event: {"id": source}}}],
            }
        )

    def create(self, entity: str, inputs: Pairs, refusals: list[Data], **fixed: Data) -> None:
        sets = {**{name: f"input.{name}" for name, _ in inputs}, **fixed}
        self.command(f"Create{entity}", entity, inputs, refusals, creates=self.full(entity), sets=sets)

    def missing(self) -> Data:
        return self.refusal("missing", unknown_instance=True)

    def move(self, entity: str, transition: str, held: list[Data] | None = None) -> None:
        refusals = [self.missing(), *(held or []), self.refusal("stuck", wrong_state=True)]
        name = f"{transition.title()}{entity}"
        self.command(name, entity, [], refusals, moves=self.full(f"{entity}.{transition}"))

    def document(self, is_served: bool) -> Data:
        component = {
            "name": self.name.replace(".", "-"),
            "owns": {"domains": [self.name]},
            "accepts": {"commands": self.names("commands")},
            "publishes": {"events": self.names("events")},
            "reached_by": "network" if is_served else "in_process",
        }
        errors = [{"name": name} for name in self.errors]
        return {"domain": self.name, **self.parts, "errors": errors, "components": [component]}

    def names(self, kind: str) -> list[str]:
        return [part["name"] for part in self.parts[kind]]


def transition(name: str, sources: list[str], target: str) -> Data:
    return {"name": name, "from": sources, "to": target}


def service_domain(name: str, rng: random.Random) -> Domain:
    """Two entities with the kinds of rule that real services have: 25 outcomes in 8 commands."""
    domain = Domain(name, rng)
    account: Pairs = [("title", "String"), ("limit", "Integer")]
    domain.entity("Account", account, ["Open", "Closed"], [transition("close", ["Open"], "Closed")])
    too_low = domain.refusal("too-low", when=f"limit < {rng.randint(1, 9)}")
    domain.create("Account", account, [too_low])
    domain.move("Account", "close")
    limit = [domain.refusal("too-high", when=f"limit > {rng.randint(100, 900)}"), domain.missing()]
    domain.command(
        "SetLimit", "Account", [("limit", "Integer")], limit,
        updates=domain.full("Account"), sets={"limit": "input.limit"},
    )  # fmt: skip
    order: Pairs = [("account", domain.full("AccountId")), ("quantity", "Integer"), ("note", "String")]
    moves = [
        transition("confirm", ["Draft"], "Confirmed"),
        transition("ship", ["Confirmed"], "Shipped"),
        transition("cancel", ["Draft", "Confirmed"], "Cancelled"),
    ]
    domain.entity("Order", order, ["Draft", "Confirmed", "Shipped", "Cancelled"], moves)
    domain.parts["entities"][-1]["lifecycle"]["terminal"] = ["Shipped", "Cancelled"]
    bounds = {"any": [f"quantity < {rng.randint(1, 3)}", f"quantity > {rng.randint(50, 99)}"]}
    via = {"via": "input.account"}
    refusals = [
        domain.refusal("bad-quantity", when=bounds),
        domain.refusal("no-account", when_related={**via, "exists": False}),
        domain.refusal("closed", when_related={**via, "predicate": "state == Closed"}),
    ]
    domain.create("Order", order, refusals)
    large = {"predicate": f"quantity >= {rng.randint(30, 45)}"}
    domain.move("Order", "confirm")
    domain.move("Order", "ship", [domain.refusal("too-large", when_subject=large)])
    domain.move("Order", "cancel")
    domain.command(
        "Annotate", "Order", [("note", "String")],
        [domain.refusal("too-long", when=f"note.count > {rng.randint(40, 80)}"), domain.missing()],
        updates=domain.full("Order"), sets={"note": "input.note"},
    )  # fmt: skip
    domain.view("Drafts", "Order", order[1:], filter="state == Draft", order_by=["quantity desc"])
    return domain


def many_domains(size: int, rng: random.Random) -> list[Domain]:
    """SIZE outcomes, in domains that do not touch."""
    count = max(1, size // OUTCOMES_PER_DOMAIN)
    return [service_domain(f"d{index}", rng) for index in range(count)]


def guarded_fields(domain: Domain, size: int, kind: str, start: Data, test: Callable[[], str]) -> list[Domain]:
    """One entity with SIZE fields, each written and guarded by its own command."""
    stored = [(f"f{index}", kind) for index in range(size)]
    domain.entity("Sheet", stored, ["Open"], [])
    if start == FROM_INPUT:
        domain.create("Sheet", stored, [])
    else:
        domain.create("Sheet", [], [], **{name: start for name, _ in stored})
    for name, _ in stored:
        full = domain.refusal("full", when_subject={"predicate": f"{name} {test()}"})
        domain.command(
            f"Set{name.title()}", "Sheet", [("value", kind)], [domain.missing(), full],
            updates=domain.full("Sheet"), sets={name: "input.value"},
        )  # fmt: skip
    return [domain]


def many_fields(size: int, rng: random.Random) -> list[Domain]:
    return guarded_fields(Domain("fields", rng), size, "Integer", 0, lambda: f">= {rng.randint(20, 90)}")


def many_inputs(size: int, rng: random.Random) -> list[Domain]:
    return guarded_fields(Domain("fields", rng), size, "Integer", FROM_INPUT, lambda: f">= {rng.randint(20, 90)}")


def many_flags(size: int, rng: random.Random) -> list[Domain]:
    return guarded_fields(Domain("fields", rng), size, "Boolean", False, lambda: "== true")


def many_enums(size: int, rng: random.Random) -> list[Domain]:
    domain = Domain("fields", rng)
    level = domain.full("Level")
    domain.parts["types"].append({"name": level, "kind": "enum", "variants": ["Low", "Mid", "High"]})
    return guarded_fields(domain, size, level, "Low", lambda: f"== {rng.choice(['Mid', 'High'])}")


def many_repeats(size: int, rng: random.Random) -> list[Domain]:
    return guarded_fields(Domain("fields", rng), size, "Integer", 0, lambda: "== input.value")


def many_refusals(size: int, rng: random.Random) -> list[Domain]:
    """One command with SIZE refusals, each of a range of its own."""
    domain = Domain("refusals", rng)
    stored: Pairs = [("code", "Integer")]
    domain.entity("Claim", stored, ["Filed"], [])
    ranges = [(100 + 10 * index, 100 + 10 * index + rng.randint(2, 6)) for index in range(size)]
    refusals = [
        domain.refusal(f"range-{low}", when={"all": [f"code >= {low}", f"code < {high}"]})
        for low, high in ranges
    ]
    domain.create("Claim", stored, refusals)
    return [domain]


def many_tiers(size: int, rng: random.Random) -> list[Domain]:
    """One command with SIZE refusals, each of a range that holds all the earlier ones."""
    domain = Domain("tiers", rng)
    stored: Pairs = [("code", "Integer")]
    domain.entity("Claim", stored, ["Filed"], [])
    bounds = [10 * index + rng.randint(2, 6) for index in range(size)]
    domain.create("Claim", stored, [domain.refusal(f"below-{bound}", when=f"code < {bound}") for bound in bounds])
    return [domain]


def long_lifecycle(size: int, rng: random.Random) -> list[Domain]:
    """SIZE states in a row, each with a command that leads to it."""
    domain = Domain("lifecycle", rng)
    states = [f"S{index}" for index in range(size)]
    moves = [transition(f"to{i}", [states[i - 1]], states[i]) for i in range(1, size)]
    domain.entity("Parcel", [("label", "String")], states, moves)
    domain.create("Parcel", [("label", "String")], [])
    for move in moves:
        domain.move("Parcel", move["name"])
    return [domain]


def chain(size: int, rng: random.Random) -> list[Domain]:
    """SIZE entities. Each needs a row of the one before, which may have only so many of them."""
    domain = Domain("chain", rng)
    for index in range(size):
        name = f"Link{index}"
        stored: Pairs = [("weight", "Integer")]
        refusals = []
        if index:
            stored.append(("parent", domain.full(f"Link{index - 1}Id")))
            via = {"via": "input.parent"}
            siblings = {"entity": domain.full(name), "where": "parent == input.parent"}
            refusals = [
                domain.refusal("orphan", when_related={**via, "exists": False}),
                domain.refusal("light", when_related={**via, "predicate": "weight < 0"}),
                domain.refusal("crowded", when_related={**siblings, "count": {"gte": rng.randint(2, 3)}}),
            ]
        domain.entity(name, stored, ["Linked"], [])
        domain.create(name, stored, refusals)
    return [domain]


def one_service(size: int, rng: random.Random) -> list[Domain]:
    """One served domain, and SIZE actors."""
    del size
    return [service_domain("desk", rng)]


def many_events(size: int, rng: random.Random) -> list[Domain]:
    """SIZE commands on one entity, each with an event of its own."""
    domain = Domain("events", rng)
    domain.entity("Feed", [("title", "String")], ["Live"], [])
    domain.create("Feed", [("title", "String")], [])
    for index in range(size):
        domain.command(f"Ping{index}", "Feed", [], [domain.missing()], updates=domain.full("Feed"))
    return [domain]


SHAPES: dict[str, Callable[[int, random.Random], list[Domain]]] = {
    "domains": many_domains,
    "fields": many_fields,
    "flags": many_flags,
    "enums": many_enums,
    "repeats": many_repeats,
    "inputs": many_inputs,
    "refusals": many_refusals,
    "tiers": many_tiers,
    "lifecycle": long_lifecycle,
    "chain": chain,
    "actors": one_service,
    "events": many_events,
}


def write_yaml(path: Path, document: Data) -> None:
    lines = []
    for key, value in document.items():
        if isinstance(value, list) and value:
            lines += [f"{key}:", *(f"  - {json.dumps(item)}" for item in value)]
        else:
            lines.append(f"{key}: {json.dumps(value)}")
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def write_shape(shape: str, size: int, folder: Path, seed: int = 1) -> Path:
    rng = random.Random(seed)
    domains = SHAPES[shape](size, rng)
    served = {"actors": domains, "domains": domains[::2]}.get(shape, [])
    commands = [name for domain in domains for name in domain.names("commands")]
    actors = [
        {"name": f"big.people.Actor{i}", "may": [c for c in commands if i == 0 or rng.random() < 0.5]}
        for i in range(size if shape == "actors" else 2 if served else 0)
    ]
    folder.mkdir(parents=True, exist_ok=True)
    header = {"format": "ess/37", "system": "big", "domain": "big.people", "actors": actors}
    write_yaml(folder / "system.yaml", header)
    served_names = {domain.name for domain in served}
    for domain in domains:
        write_yaml(folder / f"{domain.name}.yaml", domain.document(domain.name in served_names))
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("size", type=int)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    write_shape(options.shape, options.size, options.folder, options.seed)


if __name__ == "__main__":
    main()
