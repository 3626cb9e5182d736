"""The verdicts on specifications that are built to mislead an audit."""

from auditing import AuditTest
from traps import OPEN, TRAPS, UNOBSERVED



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
