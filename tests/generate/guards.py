"""Random predicates over typed fields."""

from __future__ import annotations

import random
from dataclasses import dataclass
from typing import Any

Data = Any

DOMAIN = "gen.core"
COLOUR = f"{DOMAIN}.Colour"
CODE = f"{DOMAIN}.Code"
MONEY = f"{DOMAIN}.Money"
PERSON = f"{DOMAIN}.Person"
COLOURS = ["Red", "Green", "Blue"]
ORDERINGS = ["<", "<=", ">", ">="]

TYPES: list[Data] = [
    {
        "name": COLOUR,
        "kind": "enum",
        "attributes": [{"name": "warm", "type": "Boolean"}],
        "variants": [{"name": name, "attributes": {"warm": name == "Red"}} for name in COLOURS],
    },
    {
        "name": CODE,
        "kind": "newtype",
        "of": "String",
        "alphabet": "ABCDEFGH0123456789",
        "invariants": ["value.count >= 2", "value.count <= 6"],
    },
    {
        "name": MONEY,
        "kind": "struct",
        "fields": [
            {"name": "amount", "type": "Decimal"},
            {"name": "memo", "type": "Optional<String>"},
        ],
        "invariants": ["amount >= 0"],
    },
    {"name": PERSON, "kind": "newtype", "of": "String"},
]

SMALL_TYPES = ["Integer", "Integer", "Boolean", COLOUR, "Optional<Integer>"]
ALL_TYPES = SMALL_TYPES + [
    "String", "Decimal", "Timestamp", CODE, MONEY, "Optional<String>", "List<Integer>",
]  # fmt: skip


@dataclass(frozen=True)
class Field:
    name: str
    type: str

    def data(self) -> Data:
        return {"name": self.name, "type": self.type}


class Guards:
    """Leaves read `fields`; comparisons may also reach for `others`, spelled with their prefix."""

    def __init__(
        self, rng: random.Random, fields: list[Field], others: list[Field], clock: bool, most: int
    ):
        self.most = most
        self.rng = rng
        self.fields = [field for field in fields if field.type in ALL_TYPES]
        self.others = others
        self.clock = clock

    def predicate(self, depth: int = 2) -> Data:
        roll = self.rng.random()
        if depth == 0 or roll < 0.55:
            return self.leaf(self.rng.choice(self.fields))
        if roll < 0.62:
            return {"not": self.predicate(depth - 1)}
        children = [self.predicate(depth - 1) for _ in range(self.rng.randint(2, 3))]
        return {self.rng.choice(["all", "any"]): children}

    def number_test(self, path: str, low: int = 0, high: int | None = None) -> str:
        operator = self.rng.choice(ORDERINGS * 2 + ["==", "!="])
        return f"{path} {operator} {self.rng.randint(low, high or self.most)}"

    def partner_test(self, field: Field) -> str | None:
        partners = [f for f in self.fields + self.others if f.type == field.type and f != field]
        if not partners or field.type not in ("Integer", "Timestamp", "String", COLOUR):
            return None
        ordered = field.type in ("Integer", "Timestamp")
        operator = self.rng.choice(ORDERINGS if ordered else ["==", "!="])
        offset = self.rng.choice(["", "", " + 1"]) if field.type == "Integer" else ""
        return f"{field.name} {operator} {self.rng.choice(partners).name}{offset}"

    def leaf(self, field: Field) -> Data:
        rng, name = self.rng, field.name
        partner = self.partner_test(field) if rng.random() < 0.35 else None
        if partner:
            return partner
        instant = rng.choice(["now", "now + 48h", "now - 90m"]) if self.clock else None
        fixed = '"2021-06-01T00:00:00Z"'
        element = {"in": name, "as": "each", "that": self.number_test("each")}
        choices: dict[str, list[Data]] = {
            "Integer": [self.number_test(name)] * 4 + [{name: [0, self.most]}],
            "Decimal": [self.number_test(name), f"{name} {rng.choice(ORDERINGS)} 2.5"],
            "Boolean": [f"{name} == true", f"{name} == false", name],
            COLOUR: [
                f"{name} {rng.choice(['==', '!='])} {rng.choice(COLOURS)}",
                {name: rng.sample(COLOURS, 2)},
                f"{name}.warm == true",
            ],
            "String": [
                f'{name} {rng.choice(["==", "!="])} "root"',
                self.number_test(f"{name}.count", 2, 20),
                {name: {rng.choice(["starts_with", "ends_with", "contains"]): "ab"}},
                {name: {"trimmed": {"in_ignore_case": ["yes", "no"]}}},
            ],
            CODE: [self.number_test(f"{name}.count", 3, 5), {name: {"starts_with": "A"}}],
            MONEY: [self.number_test(f"{name}.amount", 1, 50), f"defined({name}.memo)"],
            "Timestamp": [f"{name} {rng.choice(ORDERINGS)} {instant or fixed}"],
            "Optional<Integer>": [
                f"defined({name})",
                {"all": [f"defined({name})", self.number_test(name)]},
            ],
            "Optional<String>": [f"defined({name})", f"not defined({name})"],
            "List<Integer>": [
                self.number_test(f"{name}.count", 1, 3),
                {rng.choice(["exists", "forall"]): element},
                {"distinct": {"in": name, "as": "each"}},
            ],
        }
        choice = rng.choice(choices[field.type])
        trims = isinstance(choice, dict) and "trimmed" in str(choice)
        return f'{name} == "yes"' if trims and not self.clock else choice
