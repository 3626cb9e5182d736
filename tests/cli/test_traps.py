"""The verdicts on specifications that are built to mislead an audit."""

from auditing import AuditTest
from traps import OPEN, TRAPS, UNOBSERVED, change, make, system

BANS = """\
format: ess/37
system: club
version: v1
domain: club.door
types: [{name: club.door.BanId, kind: newtype, of: Uuid}]
errors: [{name: club.door.Banned}]
events: [{name: club.door.BanSet, fields: [{name: id, type: club.door.BanId}]}]
entities:
  - name: club.door.Ban
    identity: {name: id, type: club.door.BanId}
    fields: [{name: room, type: Optional<String>}]
    lifecycle: {initial: Set, states: [Set], terminal: [Set]}
commands:
  - name: club.door.SetBan
    input: [{name: room, type: Optional<String>}]
    outcomes:
      - name: set
        creates: club.door.Ban
        instance: id
        sets: {room: input.room}
        emits: [club.door.BanSet]
        payload: {club.door.BanSet: {id: {generated: true}}}
  - name: club.door.Enter
    input: [{name: room, type: String}]
    outcomes:
      - name: banned
        when_related: {entity: club.door.Ban, where: {any: ["not defined(room)", room == input.room]}, exists: true}
        error: club.door.Banned
      - {name: entered, accepts: nothing}
"""

def finding(mutant):
    if mutant["verdict"] in ("killed", "equivalent"):
        return mutant["verdict"]
    return UNOBSERVED if mutant["cause"] == UNOBSERVED else OPEN


class Traps(AuditTest):
    def test_each_has_its_verdicts(self):
        for name, trap in TRAPS.items():
            with self.subTest(name):
                mutants = self.detail("--path", self.spec(trap.text), "--target", "interpreted")["mutants"]
                found = {mutant["id"]: finding(mutant) for mutant in mutants if mutant["verdict"] != "stillborn"}
                expected = {**dict.fromkeys(found, "killed"), **trap.unkilled}
                self.assertEqual(found, expected)

    def test_a_mutant_that_only_loses_an_answer_is_looser(self):
        mutants = self.detail("--path", self.spec(BANS), "--target", "interpreted", "--class", "row-set-where")["mutants"]
        [alive] = [mutant for mutant in mutants if mutant["verdict"] != "killed"]
        self.assertEqual(alive["cause"], "looser-rule")
        self.assertIn("has no answer to a request of `club.door.Enter/outcome/", str(alive))

    def test_every_branch_of_a_row_that_runs_like_clockwork_is_reached(self):
        def branch(name, sets, *guard):
            [done] = change("", sets)["outcomes"]
            return {**done, "name": name, **({"when_subject": {"predicate": {"all": guard}}} if guard else {})}

        tick = change("", {}, name="Tick")
        tick["outcomes"] = [
            branch("docks", {"laps": 0}, "at == 0", "way == Left", "laps == 2", "berth == 1"),
            branch("turns-right", {"way": "Right", "laps": {"increment": 1}}, "at == 0", "way == Left"),
            branch("turns-left", {"way": "Left"}, "at == 7", "way == Right"),
            branch("goes-right", {"at": {"increment": 1}}, "way == Right"),
            branch("goes-left", {"at": {"increment": -1}}),
        ]
        start = make("", {"at": 3, "way": "Right", "laps": 0, "berth": 0})
        commands = [start, tick, change("", {"berth": 1}, name="Book")]
        spec = self.spec(system("at:Integer way:t.d.Pair laps:Integer berth:Integer", commands))
        result = self.specmut("run", "--path", spec, "--target", "interpreted", status=0)
        self.assertNotIn("ESS-SYNTH", result.stderr)
        self.assertIn("7 scenario(s), 7 passed", result.stdout)
