"""An adapter that relays to another, and goes wrong in each scenario after the first few.

Usage: faulty_adapter.py FAULT SOUND-SCENARIOS FOLDER ADAPTER...

It counts scenarios in FOLDER, since a fault makes specmut start it again, and records there the
id of each process that it is or starts.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

fault, sound, folder, *adapter = sys.argv[1:]
begun = Path(folder, "begun")
inner = subprocess.Popen(adapter, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
with Path(folder, "pids").open("a") as pids:
    print(os.getpid(), inner.pid, file=pids)


def misbehave(answer):
    if fault == "crash":
        os._exit(7)
    if fault == "hang":
        Path(folder, "hanging").touch()
        time.sleep(600)
    if fault == "flood":
        while True:
            sys.stdout.write("x" * 65536)
    if fault == "noise":
        print("listening on port 8080")
    if fault == "out-of-turn":
        answer["id"] += 1


for line in sys.stdin:
    print(line, end="", file=inner.stdin, flush=True)
    answer = json.loads(inner.stdout.readline())
    operation = json.loads(line)["op"]
    if operation == "begin_scenario":
        with begun.open("a") as tally:
            tally.write(".")
    if operation == "execute_command" and begun.stat().st_size > int(sound):
        misbehave(answer)
    print(json.dumps(answer), flush=True)
