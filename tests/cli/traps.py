"""Specifications of the kinds that make an audit go wrong, with the verdicts worked out by reasoning.

Each has one entity, `Row`. Every live mutant is killed, except those that `unkilled` lists.
"""

import json
from dataclasses import dataclass, field

EQUIVALENT = "equivalent"
UNOBSERVED = "unobserved"
# The rule differs only where the specification leaves the answer open: neither a kill nor a proof.
OPEN = "open"

COLOUR = {"name": "t.d.Colour", "kind": "enum", "variants": ["Red", "Green", "Blue"]}
PAIR = {"name": "t.d.Pair", "kind": "enum", "variants": ["Left", "Right"]}


@dataclass(frozen=True)
class Trap:
    text: str
    unkilled: dict = field(default_factory=dict)


def fields(text):
    return [{"name": name, "type": kind} for name, kind in (part.split(":") for part in text.split())]


def refuse(name, **guard):
    return {"name": name, **guard, "error": "t.d.E" + name.title().replace("-", "")}


def stored(name, predicate, **guard):
    return refuse(name, when_subject={"predicate": predicate}, **guard)


def among(name, where, **test):
    return refuse(name, when_related={"entity": "t.d.Row", "where": where, **test})


def make(inputs, sets, *refusals, name="Make"):
    made = {"name": "made", "creates": "t.d.Row", "instance": "id", "sets": sets, "emits": ["t.d.Made"]}
    made["payload"] = {"t.d.Made": {"id": {"generated": True}}}
    return {"name": f"t.d.{name}", "input": fields(inputs), "outcomes": [*refusals, made]}


def change(inputs, sets, *refusals, name="Change", move=None):
    effect = {"moves": f"t.d.Row.{move}"} if move else {"updates": "t.d.Row"}
    done = {"name": "done", **effect, "instance": "id", "sets": sets, "emits": ["t.d.Changed"]}
    done["payload"] = {"t.d.Changed": {"id": "input.id"}}
    stuck = [refuse("stuck", wrong_state=True)] if move else []
    return {"name": f"t.d.{name}", "input": fields("id:t.d.Id " + inputs), "outcomes": [*refusals, done, *stuck]}


def view(shown, name="Rows", consistency="read_your_writes", **rest):
    return {"name": f"t.d.{name}", "source": "t.d.Row", "consistency": consistency, "fields": fields(shown), **rest}


def copied(row):
    return {each["name"]: "input." + each["name"] for each in fields(row)}


def system(row, commands, views=None, types=(), closes=False, **entity):
    errors = {outcome["error"] for command in commands for outcome in command["outcomes"] if "error" in outcome}
    lifecycle = {"initial": "Open", "states": ["Open"], "terminal": ["Open"]}
    if closes:
        close = {"name": "close", "from": ["Open"], "to": "Shut"}
        lifecycle = {"initial": "Open", "states": ["Open", "Shut"], "terminal": ["Shut"], "transitions": [close]}
    identity = {"name": "id", "type": "t.d.Id"}
    document = {
        "format": "ess/37",
        "system": "t",
        "domain": "t.d",
        "types": [{"name": "t.d.Id", "kind": "newtype", "of": "Uuid"}, COLOUR, PAIR, *types],
        "entities": [
            {"name": "t.d.Row", "identity": identity, "fields": fields(row), "lifecycle": lifecycle, **entity}
        ],
        "errors": [{"name": name} for name in sorted(errors)],
        "events": [{"name": name, "fields": [identity]} for name in ("t.d.Made", "t.d.Changed")],
        "commands": commands,
        "views": [view("id:t.d.Id " + row)] if views is None else views,
    }
    return json.dumps(document, indent=1)


def plain(row, *refusals, **rest):
    """One command that stores what it is sent."""
    return system(row, [make(row, copied(row), *refusals)], **rest)


def counter(start, step, guard, kind="Integer", **rest):
    commands = [make("", {"n": start}), change("", {"n": {"increment": step}}, stored("spent", guard))]
    return system(f"n:{kind}", commands, **rest)


def ordered(row, *keys, refusals=(), **rest):
    return plain(row, *refusals, views=[view("id:t.d.Id " + row, order_by=list(keys), **rest)])


def equivalent(*mutants):
    return dict.fromkeys(mutants, EQUIVALENT)


SPENT = "guard-boundary/t.d.Change/spent/when_subject/"
MAKE = "guard-boundary/t.d.Make/"
SWAP = "precedence-swap/t.d.Make/"
FLIP = "order-flip/t.d.Rows/"


def demoting(command):
    """The command also takes the lead from every other row."""
    others = {"entity": "t.d.Row", "where": "colour == Green", "sets": {"colour": "Blue"}}
    command["outcomes"][-1]["affects"] = [others]
    return command


TRAPS = {
    "value-that-only-a-set-effect-writes": Trap(
        system(
            "colour:t.d.Colour",
            [
                make("", {"colour": "Red"}),
                demoting(change("", {"colour": "Green"}, name="Lead")),
                change("", {}, stored("demoted", "colour == Blue")),
            ],
        ),
    ),
    "inputs-under-an-invariant": Trap(plain("total:Integer part:Integer", invariants=["part <= total"])),
    "created-value-that-only-a-guard-reads": Trap(
        system(
            "word:String",
            [make("word:String", copied("word:String")), change("", {}, stored("locked", 'word == "lock"'))],
            views=[view("id:t.d.Id")],
        ),
    ),
    "key-that-only-rises": Trap(
        ordered("n:Integer", "n desc", refusals=[among("late", "n >= input.n", exists=True)]),
    ),
    "clock-stored-deadline": Trap(
        system(
            "due:Timestamp",
            [make("due:Timestamp", copied("due:Timestamp")), change("", {}, stored("late", "due < now"))],
        )
    ),
    "clock-stored-deadline-that-starts-ahead": Trap(
        system(
            "due:Timestamp",
            [
                make("due:Timestamp", copied("due:Timestamp"), refuse("past", when="due <= now")),
                change("", {}, stored("late", "due <= now"), stored("early", "due > now + 48h")),
            ],
        )
    ),
    "clock-in-the-past": Trap(
        plain("at:Timestamp", refuse("old", when="at < now - 90s"), refuse("ahead", when="at >= now")),
        equivalent(SWAP + "old/ahead"),
    ),
    "clock-windows-that-touch": Trap(
        plain(
            "at:Timestamp",
            refuse("soon", when="at <= now + 1h"),
            refuse("odd", when={"all": ["at >= now + 60m", "at < now + 2h"]}),
        ),
        equivalent(MAKE + "odd/0"),
    ),
    "clock-optional": Trap(
        plain("at:Optional<Timestamp>", refuse("past", when={"all": ["defined(at)", "at < now"]})),
    ),
    "clock-two-instants": Trap(
        plain(
            "from:Timestamp to:Timestamp",
            refuse("past", when="from < now"),
            refuse("empty", when="to <= input.from"),
            refuse("long", when="to > input.from + 8h"),
        ),
        equivalent(SWAP + "empty/long"),
    ),
    "counter-down": Trap(counter(75, -1, "n <= 0")),
    "counter-far": Trap(counter(0, 1, "n >= 1000")),
    "counter-by-five": Trap(counter(0, 5, "n >= 200"), equivalent(SPENT + "0-outward")),
    "counter-that-steps-over": Trap(counter(0, 7, "n >= 100"), equivalent(SPENT + "0", SPENT + "0-outward")),
    "counter-down-by-three": Trap(counter(100, -3, "n < 10")),
    "counter-equal": Trap(counter(3, 1, "n == 60")),
    "counter-decimal": Trap(counter(0, 0.5, "n > 20", kind="Decimal")),
    "counter-unseen": Trap(counter(0, 1, "n >= 30", views=[])),
    "counter-eventual": Trap(counter(0, 1, "n >= 30", views=[view("id:t.d.Id n:Integer", consistency="eventual")])),
    "counter-up-and-down": Trap(
        system(
            "n:Integer",
            [
                make("", {"n": 0}),
                change("", {"n": {"increment": 1}}, stored("full", "n >= 40"), name="Up"),
                change("", {"n": {"increment": -1}}, stored("empty", "n <= 0"), name="Down"),
            ],
        )
    ),
    "counter-against-a-stored-limit": Trap(
        system(
            "n:Integer cap:Integer",
            [
                make("cap:Integer", {"n": 0, "cap": "input.cap"}, refuse("small", when="cap < 35")),
                change("", {"n": {"increment": 1}}, stored("spent", "n >= cap")),
            ],
        )
    ),
    "counter-before-a-move": Trap(
        system(
            "n:Integer",
            [
                make("", {"n": 0}),
                change("", {"n": {"increment": 2}}),
                change("", {}, stored("young", "n < 64"), name="Close", move="close"),
            ],
            views=[view("id:t.d.Id n:Integer state:t.d.Row.State")],
            closes=True,
        )
    ),
    "counters-two": Trap(
        system(
            "n:Integer m:Integer",
            [
                make("", {"n": 0, "m": 0}),
                change("", {"m": {"increment": 1}}, name="Other"),
                change("", {"n": {"increment": 1}}, stored("spent", {"all": ["n >= 20", "m > 25"]})),
            ],
        )
    ),
    "count-of-rows": Trap(plain("team:String", among("full", "team == input.team", count={"gte": 25}))),
    "count-of-open-rows": Trap(
        system(
            "team:String",
            [
                make(
                    "team:String",
                    copied("team:String"),
                    among("full", {"all": ["team == input.team", "state == Open"]}, count={"gt": 11}),
                ),
                change("", {}, move="close"),
            ],
            views=[view("id:t.d.Id team:String state:t.d.Row.State")],
            closes=True,
        )
    ),
    "keys-of-every-type": Trap(
        ordered("a:Boolean b:t.d.Colour c:Timestamp d:Decimal e:String", "a desc", "b asc", "c desc", "d asc", "e desc")
    ),
    "keys-then-identity": Trap(ordered("a:Integer b:Integer", "a asc", "id desc", "b asc"), equivalent(FLIP + "b")),
    "keys-eventual-and-filtered": Trap(
        ordered("a:Integer b:Integer c:String", "a asc", "b desc", "c asc", consistency="eventual", filter="b > 500")
    ),
    "keys-pinned-by-the-filter": Trap(
        ordered("a:t.d.Colour b:Integer", "a asc", "b desc", filter="a == Green"), equivalent(FLIP + "a")
    ),
    "keys-pinned-by-a-parameter": Trap(
        ordered("a:String b:Integer", "a asc", "b desc", filter="a == param.a", params=fields("a:String")),
        equivalent(FLIP + "a"),
    ),
    "keys-pinned-by-a-guard": Trap(
        ordered("a:Integer b:Integer", "a asc", "b desc", refusals=[refuse("off", when="a != 7")]),
        equivalent(FLIP + "a"),
    ),
    "keys-after-one-that-a-guard-keeps-unique": Trap(
        ordered("a:String b:Integer", "a asc", "b desc", refusals=[among("taken", "a == input.a", exists=True)]),
        equivalent(FLIP + "b"),
    ),
    "keys-after-a-unique-pair": Trap(
        ordered(
            "a:String b:Integer c:Decimal",
            *("a asc", "b desc", "c asc"),
            refusals=[among("taken", {"all": ["a == input.a", "b == input.b"]}, exists=True)],
        ),
        equivalent(FLIP + "c"),
    ),
    "keys-unique-until-changed": Trap(
        system(
            "a:String b:Integer",
            [
                make("a:String b:Integer", copied("a:String b:Integer"), among("taken", "a == input.a", exists=True)),
                change("a:String", {"a": "input.a"}),
            ],
            views=[view("id:t.d.Id a:String b:Integer", order_by=["a asc", "b desc"])],
        )
    ),
    "keys-written-later": Trap(
        system(
            "a:Integer n:Integer b:String",
            [
                make("b:String", {"a": 0, "n": 0, "b": "input.b"}),
                change("", {"n": {"increment": 1}}, name="Vote"),
                change("a:Integer", {"a": "input.a"}, move="close"),
            ],
            views=[
                view(
                    "id:t.d.Id a:Integer n:Integer b:String",
                    order_by=["a desc", "n desc", "b asc"],
                    filter="state == Shut",
                )
            ],
            closes=True,
        )
    ),
    "keys-optional": Trap(ordered("a:Optional<Integer> b:Optional<Timestamp>", "a asc", "b desc")),
    "keys-without-identity": Trap(
        plain("a:Integer b:String", views=[view("a:Integer b:String", order_by=["a asc", "b desc"])])
    ),
    "alike-five-flags": Trap(plain("a:Boolean b:Boolean c:Boolean d:Boolean e:Boolean")),
    "alike-small-enums": Trap(plain("a:t.d.Pair b:t.d.Pair c:t.d.Pair d:t.d.Colour e:t.d.Colour")),
    "alike-other-types": Trap(
        plain(
            "a:Decimal b:Decimal c:Timestamp d:Timestamp e:Uuid f:Uuid g:Duration h:Duration i:List<String> j:List<String>"
        )
    ),
    "alike-optional": Trap(
        plain("a:Optional<Boolean> b:Optional<Boolean> c:Optional<Boolean> d:Optional<String> e:Optional<String>")
    ),
    "alike-narrow": Trap(
        plain(
            "a:Integer b:Integer c:Integer",
            refuse("off", when={"any": [f"{x} {y}" for x in "abc" for y in ("< 1", "> 2")]}),
        )
    ),
    "alike-forced-equal": Trap(
        plain("a:String b:String", refuse("apart", when="a != input.b")),
        equivalent("sets-retarget/t.d.Make/made/a", "sets-retarget/t.d.Make/made/b"),
    ),
    "alike-seen-only-later": Trap(
        system(
            "a:Boolean b:Boolean c:Boolean",
            [
                make("a:Boolean b:Boolean c:Boolean", copied("a:Boolean b:Boolean c:Boolean")),
                change("", {}, move="close"),
            ],
            views=[view("id:t.d.Id a:Boolean b:Boolean c:Boolean", filter="state == Shut", consistency="eventual")],
            closes=True,
        )
    ),
    "alike-seen-only-by-a-guard": Trap(
        system(
            "a:Boolean b:Boolean c:Integer d:Integer",
            [
                make("a:Boolean b:Boolean c:Integer d:Integer", copied("a:Boolean b:Boolean c:Integer d:Integer")),
                change("", {}, stored("held", "b == true"), stored("big", "d > 9")),
            ],
            views=[],
        ),
        dict.fromkeys(["sets-retarget/t.d.Make/made/a", "sets-retarget/t.d.Make/made/c"], UNOBSERVED),
    ),
    "alike-seen-only-by-a-filter": Trap(
        plain("a:Boolean b:Boolean", views=[view("id:t.d.Id a:Boolean", filter="b == true")])
    ),
    "ranges-decimal": Trap(
        plain(
            "x:Decimal y:Decimal",
            refuse("low", when="x < 0.1"),
            refuse("high", when="x > 0.1"),
            refuse("heavy", when={"all": ["x <= 0.2", "y >= 2.25"]}),
        ),
        equivalent(SWAP + "low/high", MAKE + "heavy/0"),
    ),
    "ranges-with-no-integer-between": Trap(
        plain("x:Integer y:Integer", refuse("high", when="x > 10"), refuse("low", when={"all": ["x < 11", "y > 3"]})),
        equivalent(SWAP + "high/low", MAKE + "low/0"),
    ),
    "ranges-with-a-decimal-between": Trap(
        plain("x:Decimal y:Integer", refuse("high", when="x > 10"), refuse("low", when={"all": ["x < 11", "y > 3"]})),
        equivalent(MAKE + "low/0"),
    ),
    "ranges-of-a-type": Trap(
        plain(
            "x:t.d.Percent",
            refuse("high", when={"all": ["x > 90", "x <= 100"]}),
            types=[
                {
                    "name": "t.d.Percent",
                    "kind": "newtype",
                    "of": "Integer",
                    "invariants": ["value >= 0", "value <= 100"],
                }
            ],
        ),
        equivalent(MAKE + "high/1-outward"),
    ),
    "ranges-of-lengths": Trap(
        plain(
            "s:String l:List<Integer>",
            refuse("short", when="s.count < 3"),
            refuse("long", when="s.count > 40"),
            refuse("many", when={"all": ["s.count <= 41", "l.count >= 5"]}),
        ),
        equivalent(SWAP + "short/long", MAKE + "many/0", MAKE + "many/0-outward"),
    ),
    "ranges-stored": Trap(
        system(
            "x:Integer",
            [
                make("x:Integer", copied("x:Integer"), refuse("high", when="x > 50")),
                change("", {}, stored("odd", {"all": ["x >= 20", "x <= 51"]})),
            ],
        ),
        equivalent(
            "guard-boundary/t.d.Change/odd/when_subject/1", "guard-boundary/t.d.Change/odd/when_subject/1-outward"
        ),
    ),
    "ranges-between-inputs": Trap(
        plain(
            "x:Integer y:Integer",
            refuse("under", when="x < input.y"),
            refuse("far", when="x >= input.y + 10"),
            refuse("big", when={"all": ["x > 99", "y <= 91"]}),
        ),
        equivalent(SWAP + "under/far"),
    ),
    "ranges-at-the-ends": Trap(
        plain(
            "x:Integer", refuse("top", when="x >= 9223372036854775807"), refuse("bottom", when="x < -9007199254740992")
        ),
        equivalent(SWAP + "top/bottom"),
    ),
    "rewrite-enums": Trap(
        system(
            "a:t.d.Pair b:t.d.Pair c:t.d.Colour",
            [
                make("", {"a": "Left", "b": "Right", "c": "Red"}),
                change(
                    "x:t.d.Pair y:t.d.Pair z:t.d.Colour",
                    {"a": "input.x", "b": "input.y", "c": "input.z"},
                    refuse("green", when="z == Green"),
                ),
            ],
        )
    ),
    "rewrite-other-types": Trap(
        system(
            "a:Decimal b:Timestamp c:String",
            [
                make("b:Timestamp", {"a": 1, "b": "input.b", "c": "z"}),
                change("x:Decimal y:Timestamp z:String", {"a": "input.x", "b": "input.y", "c": "input.z"}),
            ],
            views=[view("id:t.d.Id a:Decimal b:Timestamp c:String", consistency="eventual")],
        )
    ),
    "rewrite-with-the-only-value": Trap(
        system("a:Integer", [make("", {"a": 1}), change("x:Integer", {"a": "input.x"}, refuse("off", when="x != 1"))]),
        equivalent("sets-drop/t.d.Change/done/a"),
    ),
    "rewrite-back-to-the-first-value": Trap(
        system(
            "a:Boolean",
            [
                make("", {"a": False}),
                change("", {"a": True}, name="Raise"),
                change("x:Boolean", {"a": "input.x"}, refuse("off", when="x == true")),
            ],
        )
    ),
    "rewrite-in-a-move": Trap(
        system(
            "a:Boolean b:Boolean c:Boolean",
            [
                make("p:Boolean", {"a": "input.p", "b": True, "c": False}),
                change("x:Boolean y:Boolean z:Boolean", {"a": "input.x", "b": "input.y", "c": "input.z"}, move="close"),
            ],
            views=[view("id:t.d.Id a:Boolean b:Boolean c:Boolean", filter="state == Shut")],
            closes=True,
        )
    ),
    "rewrite-seen-only-by-a-guard": Trap(
        system(
            "a:Integer",
            [
                make("", {"a": 1}),
                change("x:Integer", {"a": "input.x"}),
                change("", {}, stored("big", "a > 700"), name="Use"),
            ],
            views=[],
        )
    ),
    "rewrite-seen-only-in-a-sum": Trap(
        system(
            "a:Integer",
            [make("", {"a": 1}), change("x:Integer", {"a": "input.x"})],
            views=[view("", fields=[{"name": "total", "type": "Integer", "aggregate": {"sum": "a"}}])],
        )
    ),
    "rewrite-that-leaves-the-view": Trap(
        system(
            "a:Integer",
            [make("", {"a": 1}), change("x:Integer", {"a": "input.x"}, move="close")],
            views=[view("id:t.d.Id a:Integer", filter="state == Open")],
            closes=True,
        ),
        {"sets-drop/t.d.Change/done/a": UNOBSERVED},
    ),
    "keys-paged": Trap(
        ordered(
            "a:Integer b:Integer",
            "a asc",
            "b desc",
            "id asc",
            params=fields("page:Integer size:Integer"),
            paging={"page": "page", "size": "size"},
        )
    ),
    "keys-by-state": Trap(
        system(
            "a:Integer",
            [make("a:Integer", copied("a:Integer")), change("", {}, move="close")],
            views=[view("id:t.d.Id a:Integer state:t.d.Row.State", order_by=["state desc", "a asc", "id desc"])],
            closes=True,
        )
    ),
    "keys-of-a-generated-instant": Trap(
        system(
            "a:Integer at:Timestamp",
            [make("a:Integer", {"a": "input.a", "at": {"generated": True}})],
            views=[view("id:t.d.Id a:Integer at:Timestamp", order_by=["a asc", "at desc"])],
        )
    ),
    "keys-six-flags": Trap(ordered(" ".join(f"{x}:Boolean" for x in "abcdef"), *(f"{x} asc" for x in "abcdef"))),
    "keys-tied-by-a-guard": Trap(
        ordered(
            "a:Integer b:Integer c:String", "a asc", "b desc", "c asc", refusals=[refuse("apart", when="a != input.b")]
        ),
        equivalent(FLIP + "b", "sets-retarget/t.d.Make/made/a", "sets-retarget/t.d.Make/made/b"),
    ),
    "clock-in-a-filter": Trap(
        plain(
            "at:Timestamp n:Integer",
            views=[view("id:t.d.Id at:Timestamp n:Integer", filter="at > now", order_by=["at asc", "n desc"])],
        )
    ),
    "clock-on-an-update": Trap(
        system(
            "at:Timestamp",
            [
                make("at:Timestamp", copied("at:Timestamp"), refuse("past", when="at < now")),
                change(
                    "to:Timestamp",
                    {"at": "input.to"},
                    refuse("soon", when="to < now + 15m"),
                    refuse("far", when="to >= now + 720h"),
                    stored("earlier", "at > input.to"),
                ),
            ],
        ),
        equivalent("precedence-swap/t.d.Change/soon/far"),
    ),
    "clock-among-rows": Trap(plain("at:Timestamp", among("busy", "at >= now", count={"gte": 3}))),
    "clock-fixed-instant": Trap(
        plain(
            "at:Timestamp",
            refuse("early", when='at < "2031-01-01T00:00:00Z"'),
            refuse("late", when='at >= "2031-01-01T00:00:01Z"'),
        ),
        equivalent(SWAP + "early/late"),
    ),
    "clock-one-second-apart": Trap(
        plain("at:Timestamp", refuse("past", when="at <= now"), refuse("far", when="at > now + 1s")),
        equivalent(SWAP + "past/far"),
    ),
    "counter-from-the-input": Trap(
        system(
            "n:Integer",
            [
                make("n:Integer", copied("n:Integer"), refuse("few", when="n < 60")),
                change("", {"n": {"increment": -1}}, stored("spent", "n <= 0")),
            ],
        )
    ),
    "counter-that-moves-at-the-limit": Trap(
        system(
            "n:Integer",
            [
                make("", {"n": 0}),
                {
                    **change("", {}),
                    "outcomes": [
                        {
                            **change("", {}, move="close")["outcomes"][0],
                            "name": "last",
                            "when_subject": {"predicate": "n >= 19"},
                        },
                        change("", {"n": {"increment": 1}})["outcomes"][0],
                        refuse("stuck", wrong_state=True),
                    ],
                },
            ],
            views=[view("id:t.d.Id state:t.d.Row.State")],
            closes=True,
        )
    ),
    "counter-with-an-invariant": Trap(counter(0, 1, "n >= 30", invariants=["n >= 0", "n <= 30"])),
    "counter-with-a-reset": Trap(
        system(
            "n:Integer",
            [
                make("", {"n": 0}),
                change("", {"n": {"increment": 1}}, stored("spent", "n > 70")),
                change("", {"n": 0}, stored("fresh", "n < 33"), name="Reset"),
            ],
        )
    ),
    "counter-with-two-steps": Trap(
        system(
            "n:Integer",
            [
                make("", {"n": 0}),
                change("", {"n": {"increment": 10}}, stored("spent", "n >= 95")),
                change("", {"n": {"increment": 3}}, name="Nudge"),
            ],
        )
    ),
    "counter-by-an-amount": Trap(
        system(
            "n:Integer",
            [
                make("", {"n": 0}),
                change(
                    "by:Integer",
                    {"n": {"expr": "subject.n + input.by"}},
                    refuse("off", when={"any": ["by < 1", "by > 5"]}),
                    stored("spent", "n >= 100"),
                ),
            ],
        )
    ),
    "counter-of-a-list": Trap(
        system(
            "l:List<String>",
            [make("", {"l": []}), change("s:String", {"l": {"append": "input.s"}}, stored("spent", "l.count >= 20"))],
        )
    ),
    "counter-beside-a-flag": Trap(
        system(
            "n:Integer tier:t.d.Colour",
            [
                make("tier:t.d.Colour", {"n": 0, "tier": "input.tier"}),
                change(
                    "",
                    {"n": {"increment": 1}},
                    stored("spent", {"any": [{"all": ["tier == Red", "n >= 12"]}, "n >= 45"]}),
                ),
            ],
        )
    ),
    "rewrite-a-struct": Trap(
        system(
            "a:t.d.Size b:List<Integer>",
            [
                make("a:t.d.Size b:List<Integer>", copied("a:t.d.Size b:List<Integer>")),
                change("x:t.d.Size y:List<Integer>", {"a": "input.x", "b": "input.y"}),
            ],
            types=[{"name": "t.d.Size", "kind": "struct", "fields": fields("w:Integer h:Boolean")}],
        )
    ),
    "rewrite-of-a-narrow-type": Trap(
        system(
            "a:t.d.Bit b:t.d.Bit",
            [make("", {"a": 0, "b": 1}), change("x:t.d.Bit y:t.d.Bit", {"a": "input.x", "b": "input.y"})],
            types=[{"name": "t.d.Bit", "kind": "newtype", "of": "Integer", "invariants": ["value >= 0", "value <= 1"]}],
        )
    ),
    "rewrite-that-a-guard-makes-the-same": Trap(
        system(
            "a:String",
            [
                make("a:String", copied("a:String")),
                change("x:String", {"a": "input.x"}, stored("other", "a != input.x")),
            ],
        ),
        equivalent("sets-drop/t.d.Change/done/a"),
    ),
    "rewrite-that-only-rises": Trap(
        system(
            "a:Decimal",
            [
                make("", {"a": 0}),
                change("x:Decimal", {"a": "input.x"}, refuse("high", when="x > 1"), stored("lower", "a > input.x")),
            ],
        ),
    ),
    "rewrite-seen-through-an-event": Trap(
        system(
            "a:t.d.Id",
            [
                make("a:t.d.Id", copied("a:t.d.Id")),
                change("x:t.d.Id", {"a": "input.x"}),
                {
                    **change("", {}, name="Tell"),
                    "outcomes": [
                        {**change("", {})["outcomes"][0], "payload": {"t.d.Changed": {"id": {"subject": "a"}}}}
                    ],
                },
            ],
            views=[],
        ),
    ),
    "rewrite-seen-through-a-parameter": Trap(
        system(
            "a:String b:String",
            [make("a:String b:String", copied("a:String b:String")), change("x:String", {"a": "input.x"})],
            views=[
                view("id:t.d.Id", filter={"all": ["a == param.p", "b == param.q"]}, params=fields("p:String q:String"))
            ],
        )
    ),
    "rewrite-seen-by-a-row-set": Trap(
        system(
            "a:String",
            [
                make("a:String b:String", {"a": "input.a"}, among("taken", "a == input.b", exists=True)),
                change("x:String", {"a": "input.x"}),
            ],
            views=[],
        )
    ),
    "ranges-of-text": Trap(
        plain(
            "s:String",
            refuse("test", when={"s": {"starts_with": "ab"}}),
            refuse("tail", when={"s": {"ends_with": "ba"}}),
            refuse("other", when={"s": {"starts_with": "b"}}),
            refuse("low", when='s < "b"'),
        ),
        equivalent(SWAP + "other/low", MAKE + "low/0"),
    ),
    "ranges-of-an-optional": Trap(
        plain(
            "x:Optional<Integer>",
            refuse("low", when={"all": ["defined(x)", "x < 5"]}),
            refuse("high", when={"all": ["defined(x)", "x >= 5", "x <= 5"]}),
        ),
        equivalent(SWAP + "low/high", MAKE + "high/0-outward"),
    ),
    "ranges-three-deep": Trap(
        plain(
            "x:Integer y:Integer",
            refuse("one", when="x <= 0"),
            refuse("two", when={"all": ["x < 10", "y > 5"]}),
            refuse("three", when={"all": ["x > 8", "y < 7"]}),
            refuse("four", when={"any": ["x > 1000", "y < -1000"]}),
        ),
    ),
    "ranges-with-one-error": Trap(
        plain(
            "x:Integer",
            refuse("one", when="x < 10"),
            {**refuse("two", when={"all": ["x >= 10", "x < 20"]}), "error": "t.d.EOne"},
        ),
        equivalent(SWAP + "one/two", MAKE + "one/0", MAKE + "two/0-outward"),
    ),
    "guard-on-a-field-that-nothing-wrote": Trap(
        system("a:Integer", [make("", {}), change("", {}, stored("spent", "a >= 5"))]),
        dict.fromkeys([SPENT + "0", SPENT + "0-outward", "guard-negate/t.d.Change/spent/when_subject"], OPEN),
    ),
    "filter-on-a-field-that-nothing-wrote": Trap(
        system(
            "a:Integer b:Integer",
            [make("b:Integer", {"b": "input.b"})],
            views=[view("id:t.d.Id b:Integer", filter="a >= 5", order_by=["b asc"])],
        ),
        dict.fromkeys([FLIP + "b", "sets-retarget/t.d.Make/made/b"], OPEN),
    ),
}
