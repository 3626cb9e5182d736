"""Makes the fuzz targets' seeds and fixtures from the examples and the unit tests.

usage: seeds.py SPECMUT FOLDER
"""

import hashlib
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[2]
SPECMUT, OUT = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()
FIXTURES = OUT / "fixtures"
BUILD = "sha256:" + "0" * 64
SEATS = ROOT / "examples/seats-python"
SPECIFICATIONS = {
    "billing": ROOT / "examples/billing",
    "oracle-fixture": ROOT / "examples/oracle-fixture",
    "desk": ROOT / "tests/suite/specs/desk.yaml",
    "depot": ROOT / "tests/load/specs/depot.yaml",
}
LITERAL = r'"(?:[^"\\\n]|\\.)*"'


def specmut(*arguments, stdin=""):
    command = [SPECMUT, *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1, 3):
        sys.exit(f"{command} exited with {done.returncode}\n{done.stderr}")
    return done.stdout


def compact(document):
    return json.dumps(document, separators=(",", ":"), default=str)


def seed(target, *parts):
    content = "\f".join(parts).encode()
    (OUT / target).mkdir(exist_ok=True)
    (OUT / target / hashlib.sha1(content).hexdigest()).write_bytes(content)


def seed_json(target, *paths):
    seed(target, *(compact(json.loads(path.read_text())) for path in paths))


def literals(pattern):
    """The string literals of the unit tests, with their macros expanded."""
    for source in sorted(ROOT.glob(pattern)):
        command = ["cc", "-E", "-P", "-Isrc", "-Itests", source]
        code = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
        for run in re.findall(rf"(?:{LITERAL}\s*)+", code):
            joined = "".join(piece[1:-1] for piece in re.findall(LITERAL, run))
            yield joined.replace("\\n", "\n").replace('\\"', '"')


def seed_sources():
    for folder in ROOT.glob("examples/*/system.yaml"):
        files = sorted(folder.parent.rglob("*.yaml"))
        seed("specification", *(path.read_text() for path in files))
    for path in [*ROOT.glob("tests/*/specs/*.yaml"), *ROOT.glob("tests/*/*/system.yaml")]:
        seed("specification", path.read_text())
    for path in ROOT.glob("examples/*-scenarios/*.yaml"):
        seed("scenario", path.read_text())
    for text in literals("tests/*/*_test.c"):
        if text.startswith("format: ess/"):
            seed("specification", text)
        elif text.startswith("type: ess-scenario/"):
            seed("scenario", text)
    for text in literals("tests/load/predicate_test.c"):
        seed("predicate", text)


def one_by_one(suite):
    """A suite for each scenario that has a step or claim of a kind not seen before."""
    seen = set()
    for name, scenario in sorted(suite["scenarios"].items(), key=lambda item: len(str(item))):
        kinds = set(re.findall(r'"(?:step|expect|kind)":"\w+"', compact(scenario)))
        if kinds - seen:
            seen |= kinds
            yield {**suite, "scenarios": {name: scenario}}


def seed_suite(suite, specification):
    """Also the answers that the interpreter gives to it."""
    seed("suite", compact(suite))
    path, answers = OUT / "suite.json", OUT / "answers"
    path.write_text(compact(suite))
    # Behind a relay it accepts no extension.
    for relay in "", "cat | ":
        answers.write_text("")
        record = ["sh", "-c", relay + '"$0" serve --path "$1" | tee "$2"', SPECMUT, specification, answers]
        specmut("run", "--suite", path, "--target", "process", "--", *record)
        seed("answer", *answers.read_text().splitlines(), compact(suite))


def seed_suites():
    for name, path in SPECIFICATIONS.items():
        (FIXTURES / name).symlink_to(path)
        specmut("synthesize", "--path", path, "--out", FIXTURES / f"{name}.json")
        suite = json.loads((FIXTURES / f"{name}.json").read_text())
        for small in one_by_one(suite):
            seed_suite(small, path)
    provenance = {**suite["provenance"], "suite_version": "ess-conformance/62"}
    for text in literals("tests/run/steps_test.c"):
        if text.startswith("{step:"):
            try:
                steps = yaml.safe_load(f"[{text}]")
            except yaml.YAMLError:
                continue
            scenario = {"purpose": "p", "source": [], "steps": steps}
            small = {"provenance": provenance, "scenarios": {"a.C/outcome/ok": scenario}}
            seed("suite", compact(small))


def seed_emissions():
    for name, options in ("emission", []), ("pack", ["--pack"]):
        folder = FIXTURES / name
        specmut("audit", "--path", SEATS, "--only", "guard|sets", "--emit", folder, *options)
        for suite in folder.rglob("suite.json"):
            report = suite.with_name("report.json")
            specmut("run", "--path", SEATS, "--suite", suite, "--target", "interpreted",
                    "--report-out", report)
        for path in folder.glob("*.json"):
            seed_json("manifest", path)
    bound = [FIXTURES / "emission" / name for name in ("specmut-emission.json", "manifest.json")]
    seed("manifest", *(path.read_text() for path in bound))
    report = FIXTURES / "pack/baseline/report.json"
    seed_json("report", report)
    passed = json.loads(report.with_name("suite.json").read_text())["scenarios"]
    results = [{"scenario_id": name, "status": "passed"} for name in passed]
    seed("report", compact({"format": "ess-conformance-results/1", "completed_at": 1,
                            "results": results}))
    for path, only in (SEATS, "sold"), (SPECIFICATIONS["desk"], "sets"):
        specmut("audit", "--path", path, "--target", "interpreted", "--only", only,
                "--report", f"detail={OUT / 'detail.json'}")
        seed_json("report", OUT / "detail.json")


def seed_declarations():
    billing, mutant = SPECIFICATIONS["billing"], "error-swap/billing.invoice.PayInvoice/not-found"
    known, report = OUT / "known.json", OUT / "report.json"
    accounting, context = OUT / "accounting.json", OUT / "execution.json"
    build = ["--implementation-build", BUILD]
    specmut("run", "--path", billing, "--report-out", report, "--execution-context-out", context,
            *build, "--target", "process", "--", SPECMUT, "serve", "--path", billing,
            "--mutant", mutant)
    observed = ["--known-failing", known, "--observed-report", report, *build]
    specmut("known-failures", "init", *observed)
    specmut("report", "--suite", FIXTURES / "billing.json", "--accounting-out", accounting,
            *observed)
    seed("declaration", known.read_text(), report.read_text(), accounting.read_text())
    seed_json("report", context)
    for path in ROOT.glob("known-failures/*.json"):
        seed_json("declaration", path)


def seed_accepted():
    entry = {"kind": "beyond-reach", "reason": "seen: by review", "stamp": BUILD}
    listed = specmut("audit", "--path", SPECIFICATIONS["billing"], "--class", "all", "--list")
    for line in listed.splitlines()[::5]:
        entries = {line.split(": ")[0]: entry, "gone/a.b": dict(entry)}
        document = {"format": "specmut-accepted/1", "entries": entries}
        for style in False, None:
            text = yaml.safe_dump(document, default_flow_style=style)
            seed("accepted", text.replace("\n  gone", "\n  # a comment\n  gone"))


shutil.rmtree(OUT, ignore_errors=True)
FIXTURES.mkdir(parents=True)
seed_sources()
seed_suites()
seed_emissions()
seed_declarations()
seed_accepted()
