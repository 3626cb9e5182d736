"""The verdicts on specifications that are built to mislead an audit."""

from auditing import AuditTest
from traps import OPEN, TRAPS, UNOBSERVED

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
