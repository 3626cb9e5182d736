"""The verdicts on specifications that are built to mislead an audit."""

from auditing import AuditTest
from traps import OPEN, TRAPS, UNOBSERVED

# These leave a mutant unsettled that reasoning settles. None may be settled wrongly.
BEYOND_REACH = {
    "alike-seen-only-later",
    "clock-in-a-filter",
    "clock-stored-deadline-that-starts-ahead",
    "counter-by-an-amount",
    "counter-by-five",
    "counter-of-a-list",
    "counter-that-steps-over",
    "counter-with-two-steps",
    "keys-after-a-unique-pair",
    "keys-after-one-that-a-guard-keeps-unique",
    "keys-tied-by-a-guard",
    "rewrite-seen-by-a-row-set",
    "rewrite-seen-through-an-event",
}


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
                if name in BEYOND_REACH:
                    expected.update({mutant: OPEN for mutant in found if found[mutant] == OPEN})
                self.assertEqual(found, expected)
