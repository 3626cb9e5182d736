"""Seeded random specifications that use most of the language.

usage: specs.py SPECMUT FOLDER COUNT [--small] [--seed N]

Writes COUNT specifications that SPECMUT validates. A draft that it refuses, because one random
guard happens to hide another, is passed over. --small keeps to one entity and few, finite-looking
fields, so that an exhaustive search can cover it.
"""

from __future__ import annotations

import argparse
import json
import random
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from guards import (
    ALL_TYPES, COLOUR, COLOURS, DOMAIN, PERSON, SMALL_TYPES, TYPES, Data, Field, Guards,
)  # fmt: skip

ERRORS = [f"{DOMAIN}.{name}" for name in ("Conflict", "Denied", "Invalid", "Missing")]
TOO_MUCH = f"{DOMAIN}.TooMuch"
ACTORS = [f"{DOMAIN}.{name}" for name in ("Admin", "Clerk", "Guest")]


@dataclass
class Entity:
    short: str
    identity: Field
    is_minted: bool
    fields: list[Field]
    states: list[str]
    parent: Entity | None
    transitions: list[Data] = field(default_factory=list)

    @property
    def name(self) -> str:
        return f"{DOMAIN}.{self.short}"

    def has(self, name: str) -> bool:
        return any(slot.name == name for slot in self.fields)

    def plain_fields(self) -> list[Field]:
        return [slot for slot in self.fields if slot.name.startswith("f")]


class Draft:
    def __init__(self, seed: int, small: bool):
        self.rng = random.Random(seed)
        self.small = small
        self.pool = SMALL_TYPES if small else ALL_TYPES
        self.has_callers = not small and self.chance(0.25)
        self.types = list(TYPES)
        self.entities: list[Entity] = []
        self.commands: list[Data] = []
        self.events: list[Data] = []
        self.views: list[Data] = []
        self.bindings: list[Data] = []

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def guard(self, fields: list[Field], others: list[Field], clock: bool = True) -> Data:
        guards = Guards(self.rng, fields, others, clock and not self.small, 2 if self.small else 6)
        return guards.predicate(1 if self.small else 2)

    def refusal(self, name: str, **selector: Data) -> Data:
        return {"name": name, **selector, "error": self.rng.choice(ERRORS)}

    def literal(self, slot: Field) -> Data:
        literals: dict[str, Data] = {
            "Integer": self.rng.randint(0, 2),
            "Boolean": self.chance(0.5),
            COLOUR: self.rng.choice(COLOURS),
            "String": "fixed",
        }
        return {"cleared": True} if slot.type.startswith("Optional") else literals.get(slot.type)

    def add_entity(self, short: str) -> None:
        rng = self.rng
        is_minted = self.chance(0.65)
        base = rng.choice(["Uuid", "Uuid", "Integer"] if is_minted else ["String", "Integer"])
        self.types.append({"name": f"{DOMAIN}.{short}Id", "kind": "newtype", "of": base})
        count = rng.randint(1, 2 if self.small else 5)
        fields = [Field(f"f{i}", rng.choice(self.pool)) for i in range(count)]
        parent = rng.choice(self.entities) if self.entities and self.chance(0.7) else None
        fields += [Field("parent", parent.identity.type)] if parent else []
        fields += [Field("uses", "Integer")] if self.chance(0.3) else []
        fields += [Field("owner", PERSON)] if self.has_callers else []
        states = ["New", "Live", "Held", "Done"][: rng.randint(1, 3 if self.small else 4)]
        identity = Field(f"{short.lower()}_id", f"{DOMAIN}.{short}Id")
        entity = Entity(short, identity, is_minted, fields, states, parent)
        for i in range(1, len(states)):
            extra = [rng.choice(states)] if self.chance(0.5) else []
            sources = sorted({states[i - 1], *extra} - {states[i]}, key=states.index)
            entity.transitions.append({"name": f"to_{i}", "from": sources, "to": states[i]})
        self.entities.append(entity)

    def emits(self, name: str, entity: Entity, source: Data, inputs: list[Field]) -> Data:
        carried = [given for given in inputs if self.chance(0.3) and given != entity.identity]
        event = f"{DOMAIN}.{name}"
        fields = [entity.identity, *carried]
        self.events.append({"name": event, "fields": [each.data() for each in fields]})
        payload = {entity.identity.name: source, **{f.name: f"input.{f.name}" for f in carried}}
        return {"emits": [event], "payload": {event: payload}}

    def input_refusals(self, inputs: list[Field]) -> list[Data]:
        readable = [given for given in inputs if given.type in ALL_TYPES]
        count = self.rng.choice([0, 1, 1, 2, 3]) if readable else 0
        refusals = [self.refusal(f"bad-{i}", when=self.guard(readable, [])) for i in range(count)]
        numbers = [given for given in readable if given.type == "Integer"]
        if refusals and numbers and self.chance(0.3):
            payload = {TOO_MUCH: {"asked": f"input.{numbers[0].name}"}}
            refusals[0].update(error=TOO_MUCH, payload=payload)
        return refusals

    def writes(self, slots: list[Field], inputs: list[Field], creating: bool) -> Data:
        sets: Data = {}
        for slot in slots:
            roll = self.rng.random()
            if roll < 0.2 and self.literal(slot) is not None:
                sets[slot.name] = self.literal(slot)
            elif roll < 0.25 and not self.small:
                sets[slot.name] = {"generated": True}
            elif roll > 0.93 and creating:
                continue
            else:
                name = slot.name if self.chance(0.5) else f"given_{slot.name}"
                inputs.append(Field(name, slot.type))
                sets[slot.name] = f"input.{name}"
        return sets

    def row_refusals(self, entity: Entity, inputs: list[Field]) -> list[Data]:
        refusals: list[Data] = []
        parent = entity.parent
        if parent and self.chance(0.7):
            via = "input.parent"
            refusals.append(self.refusal("no-parent", when_related={"via": via, "exists": False}))
            if self.chance(0.6):
                test = self.guard(parent.plain_fields(), [], clock=False)
                test = f"state == {self.rng.choice(parent.states[1:])}" if parent.states[1:] else test
                refusals.append(
                    self.refusal("bad-parent", when_related={"via": via, "predicate": test})
                )
        elif self.chance(0.3):
            keys = [f for f in inputs if f in entity.fields and f.type in ("Integer", "String")]
            keys += [Field("parent", "")] if parent else []
            where = f"{keys[0].name} == input.{keys[0].name}" if keys else "state == New"
            test = self.rng.choice([{"exists": True}, {"count": {"gte": self.rng.randint(2, 4)}}])
            related = {"entity": entity.name, "where": where, **test}
            refusals.append(self.refusal("crowded", when_related=related))
        return refusals

    def add_creator(self, entity: Entity) -> None:
        inputs = [] if entity.is_minted else [entity.identity]
        sets = self.writes(entity.plain_fields(), inputs, creating=True)
        if entity.parent:
            inputs.append(Field("parent", entity.parent.identity.type))
            sets["parent"] = "input.parent"
        sets.update({"uses": 0} if entity.has("uses") else {})
        sets.update({"owner": {"caller": "person"}} if entity.has("owner") else {})
        source = {"generated": True} if entity.is_minted else f"input.{entity.identity.name}"
        outcomes = self.input_refusals(inputs)
        if not entity.is_minted:
            outcomes.append(self.refusal("exists", existing_instance=True))
        outcomes += self.row_refusals(entity, inputs)
        if self.chance(0.15):
            outcomes.append(self.refusal("down", external="a provider is down"))
        made: Data = {"name": "made", "creates": entity.name, "instance": entity.identity.name}
        made.update(self.emits(f"{entity.short}Made", entity, source, inputs), sets=sets)
        if len(entity.states) > 1 and self.chance(0.1):
            made["into"] = entity.states[1]
        self.add_command(f"Make{entity.short}", inputs, [*outcomes, made])

    def held_refusals(self, entity: Entity, inputs: list[Field]) -> list[Data]:
        if entity.has("owner") and self.chance(0.4):
            return [self.refusal("foreign", when_subject={"predicate": "owner != caller.person"})]
        if not self.chance(0.45):
            return []
        others = [Field(f"input.{given.name}", given.type) for given in inputs]
        test = self.guard(entity.plain_fields(), others)
        return [self.refusal("unfit", when_subject={"predicate": test})]

    def add_acting(self, entity: Entity, verb: str, action: Data, held: list[Data] | None = None) -> None:
        inputs = [entity.identity]
        done: Data = {"name": "done", **action, "instance": entity.identity.name}
        if "deletes" not in action and "sets" not in action:
            slots = [slot for slot in entity.plain_fields() if self.chance(0.5)]
            done.update({"sets": self.writes(slots, inputs, creating=False)} if slots else {})
        inputs += [Field("extra", self.rng.choice(self.pool))] if self.chance(0.3) else []
        source = f"input.{entity.identity.name}"
        done.update(self.emits(f"{entity.short}{verb}Done", entity, source, inputs))
        outcomes = self.input_refusals(inputs)
        if self.chance(0.7):
            outcomes.append(self.refusal("unknown", unknown_instance=True))
        outcomes += self.held_refusals(entity, inputs) if held is None else held
        if "moves" in action and self.chance(0.9):
            outcomes.append(self.refusal("stuck", wrong_state=True))
        children = [child for child in self.entities if child.parent is entity]
        if children and "updates" not in action and self.chance(0.4):
            where = f"parent == input.{entity.identity.name}"
            done["affects"] = [{"entity": children[0].name, "where": where, "deletes": children[0].name}]
        self.add_command(f"{verb}{entity.short}", inputs, [*outcomes, done])

    def add_sweep(self, entity: Entity) -> None:
        event = f"{DOMAIN}.{entity.short}Swept"
        self.events.append({"name": event, "fields": [{"name": "swept", "type": "Integer"}]})
        inputs = [Field("limit", "Integer")]
        where = self.guard(entity.plain_fields(), [Field("input.limit", "Integer")], clock=False)
        swept: Data = {"name": "swept", "deletes": entity.name, "instances": {"where": where}}
        swept.update(emits=[event], payload={event: {"swept": {"count": "changed"}}})
        self.add_command(f"Sweep{entity.short}", inputs, [swept])

    def add_command(self, name: str, inputs: list[Field], outcomes: list[Data]) -> None:
        given = [each.data() for each in inputs]
        self.commands.append({"name": f"{DOMAIN}.{name}", "input": given, "outcomes": outcomes})

    def add_commands(self, entity: Entity) -> None:
        self.add_creator(entity)
        for index, transition in enumerate(entity.transitions):
            self.add_acting(entity, f"Move{index}", {"moves": f"{entity.name}.{transition['name']}"})
        if self.chance(0.7):
            self.add_acting(entity, "Edit", {"updates": entity.name})
        if entity.has("uses"):
            limit = {"predicate": f"uses >= {self.rng.randint(1, 3 if self.small else 12)}"}
            action = {"updates": entity.name, "sets": {"uses": {"increment": 1}}}
            self.add_acting(entity, "Use", action, [self.refusal("spent", when_subject=limit)])
        if self.chance(0.25):
            self.add_acting(entity, "Drop", {"deletes": entity.name})
        if not self.small and self.chance(0.15):
            self.add_sweep(entity)

    def add_view(self, entity: Entity, index: int) -> None:
        state = Field("state", f"{entity.name}.State")
        shown = [entity.identity, *(f for f in [*entity.fields, state] if self.chance(0.85))]
        view: Data = {"name": f"{DOMAIN}.{entity.short}View{index}", "source": entity.name}
        view["consistency"] = "eventual" if self.chance(0.25) else "read_your_writes"
        view["fields"] = [each.data() for each in shown]
        roll = self.rng.random() if index else 1
        keyed = [f for f in entity.fields if f.type in ("Integer", "String", COLOUR)]
        if roll < 0.3:
            view["filter"] = f"state == {self.rng.choice(entity.states)}"
        elif roll < 0.55:
            view["filter"] = self.guard(entity.plain_fields(), [], clock=False)
        elif roll < 0.8 and keyed:
            view["params"] = [{"name": "key", "type": keyed[0].type}]
            view["filter"] = f"{keyed[0].name} == param.key"
        ranks = ("Integer", "String", "Decimal", "Timestamp", entity.identity.type)
        keys = [each.name for each in shown if each.type in ranks]
        if self.chance(0.4):
            chosen = self.rng.sample(keys, min(len(keys), self.rng.randint(1, 2)))
            view["order_by"] = [f"{key} {self.rng.choice(['asc', 'desc'])}" for key in chosen]
        self.views.append(view)

    def add_totals(self, entity: Entity) -> None:
        fields: list[Data] = [
            {"name": "state", "type": f"{entity.name}.State"},
            {"name": "rows", "type": "Integer", "aggregate": {"count": {}}},
        ]
        for slot in entity.fields:
            if slot.type == "Integer":
                total = {"sum": slot.name}
                fields.append({"name": f"sum_{slot.name}", "type": "Integer", "aggregate": total})
        view = {"name": f"{DOMAIN}.{entity.short}Totals", "source": entity.name, "fields": fields}
        self.views.append({**view, "consistency": "read_your_writes", "group_by": ["state"]})

    def add_binding(self, entity: Entity) -> None:
        told, lost = f"{DOMAIN}.Told", f"{DOMAIN}.GaveUp"
        about = Field("about", entity.identity.type)
        self.events += [{"name": name, "fields": [about.data()]} for name in (told, lost)]
        sent = {"name": "told", "emits": [told], "payload": {told: {"about": "input.about"}}}
        failed = self.refusal("failed", external="nobody listens")
        self.add_command("Tell", [about, Field("text", "String")], [failed, sent])
        policies = ["drop", "retry", {"retry": {"attempts": 3}}, {"escalate": {"emits": lost}}]
        self.bindings.append(
            {
                "name": "tell-on-made",
                "when": {"event": f"{DOMAIN}.{entity.short}Made"},
                "invoke": {"command": f"{DOMAIN}.Tell"},
                "mapping": {"about": f"event.{entity.identity.name}", "text": "made"},
                "delivery": self.rng.choice(["at_least_once", "at_most_once"]),
                "on_failure": self.rng.choice(policies),
            }
        )

    def entity_data(self, entity: Entity) -> Data:
        lifecycle: Data = {"initial": "New", "states": entity.states, "terminal": entity.states[-1:]}
        data: Data = {
            "name": entity.name,
            "identity": entity.identity.data(),
            "fields": [each.data() for each in entity.fields],
            "lifecycle": {**lifecycle, "transitions": entity.transitions},
        }
        first = entity.fields[0]
        if first.type == "Integer" and self.chance(0.3):
            data["invariants"] = [f"{first.name} >= 0"]
        return data

    def actors(self) -> list[Data]:
        names = [command["name"] for command in self.commands]
        attributes = {"attributes": [{"name": "person", "type": PERSON}]} if self.has_callers else {}
        return [
            {"name": name, "may": [n for n in names if i == 1 or self.chance(0.3)], **attributes}
            for i, name in enumerate(ACTORS)
        ]

    def document(self) -> Data:
        for short in ["Box", "Item", "Tag"][: 1 if self.small else self.rng.randint(1, 3)]:
            self.add_entity(short)
        for entity in self.entities:
            self.add_commands(entity)
            for index in range(self.rng.choice([0, 1, 1, 1, 2, 2, 3])):
                self.add_view(entity, index)
            if not self.small and self.chance(0.15):
                self.add_totals(entity)
        if not self.small and self.chance(0.3):
            self.add_binding(self.entities[0])
        component = {
            "name": "service",
            "owns": {"domains": [DOMAIN]},
            "accepts": {"commands": [command["name"] for command in self.commands]},
            "publishes": {"events": [event["name"] for event in self.events]},
            "reached_by": "network" if self.chance(0.5) else "in_process",
        }
        too_much = {"name": TOO_MUCH, "fields": [{"name": "asked", "type": "Integer"}]}
        return {
            "format": "ess/37",
            "system": "gen",
            "domain": DOMAIN,
            "types": self.types,
            "entities": [self.entity_data(entity) for entity in self.entities],
            "actors": self.actors() if self.has_callers or self.chance(0.5) else [],
            "errors": [*({"name": name} for name in ERRORS), too_much],
            "events": self.events,
            "commands": self.commands,
            "views": self.views,
            "components": [component],
            "bindings": self.bindings,
        }


def as_yaml(document: Data) -> str:
    """One declaration to a line, so that a position in a message says which."""
    lines = []
    for key, value in document.items():
        if isinstance(value, list) and value:
            lines += [f"{key}:", *(f"  - {json.dumps(item)}" for item in value)]
        else:
            lines.append(f"{key}: {json.dumps(value)}")
    return "\n".join(lines) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("specmut")
    parser.add_argument("folder", type=Path)
    parser.add_argument("count", type=int)
    parser.add_argument("--small", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for stale in options.folder.glob("[0-9]*.yaml"):
        stale.unlink()
    written = 0
    for seed in range(options.seed, options.seed + 2 * options.count + 10):
        path = options.folder / f"{seed:06}.yaml"
        path.write_text(as_yaml(Draft(seed, options.small).document()), encoding="utf-8")
        command = [options.specmut, "compile", "--path", str(path)]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode not in (0, 1):
            sys.exit(f"{path}: specmut ended with {result.returncode}\n{result.stderr}")
        if result.returncode:
            path.unlink()
        written += result.returncode == 0
        if written == options.count:
            return 0
    sys.exit(f"more than half of the drafts were refused; the last:\n{result.stderr}")


if __name__ == "__main__":
    sys.exit(main())
