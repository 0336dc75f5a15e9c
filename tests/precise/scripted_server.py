"""A small language server with a fault: scripted_server.py FAULT [ENCODING]

Each name leads to the `def` of that name in a Python file of the current folder.
"""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

FAULT, ENCODING = [*sys.argv[1:], "utf-16"][:2]
CODEC, UNIT = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}[
    ENCODING
]
texts = {path.as_uri(): path.read_text("utf-8") for path in sorted(Path.cwd().glob("*.py"))}


def write(data):
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def send(**message):
    body = json.dumps(message).encode()
    write(b"Content-Length: %d\r\nContent-Type: application/json\r\n\r\n%s" % (len(body), body))


def receive():
    length = int(sys.stdin.buffer.readline().split(b":")[1])
    sys.stdin.buffer.readline()
    return json.loads(sys.stdin.buffer.read(length))


def progress(kind):
    send(method="$/progress", params={"token": "load", "value": {"kind": kind}})


def definitions(params, only_here):
    uri, position = params["textDocument"]["uri"], params["position"]
    line = texts[uri].split("\n")[position["line"]]
    name = re.match(r"\w+", line.encode(CODEC)[position["character"] * UNIT :].decode(CODEC))[0]
    if name == "print":
        origin = {"line": 0, "character": 0}
        return {"uri": Path(os.__file__).as_uri(), "range": {"start": origin, "end": origin}}
    found = []
    for other in [uri] if only_here else texts:
        for row, text in enumerate(texts[other].split("\n")):
            if match := re.search(rf"def ({name})\b", text):
                start, end = (
                    {"line": row, "character": len(text[:at].encode(CODEC)) // UNIT}
                    for at in match.span(1)
                )
                found.append({"uri": other, "range": {"start": start, "end": end}})
    return found


def misbehave(request):
    if FAULT == "crash":
        sys.exit("out of luck")
    if FAULT == "hang":
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        Path("..", "child").write_text(str(child.pid))
        time.sleep(600)
    if FAULT == "banner":
        write(b"Welcome!\n")
    if FAULT == "json":
        write(b"Content-Length: 3\r\n\r\n{{{")
    if FAULT == "shape":
        send(id=request, result=[{"uri": 7}])
    if FAULT == "refuse":
        send(id=request, error={"code": -32603, "message": "no project"})


def question_the_client():
    send(id="a", method="workspace/configuration", params={"items": [{"section": "x"}]})
    send(id="b", method="unheard/of", params={})
    assert receive()["result"] == [None]
    assert receive()["error"]["code"] == -32601


def serve():
    asked, loaded = 0, FAULT != "announced"
    while True:
        message = receive()
        if message["method"] == "initialize":
            question_the_client()
            send(id=message["id"], result={"capabilities": {"positionEncoding": ENCODING}})
        if message["method"] != "textDocument/definition":
            continue
        asked += 1
        misbehave(message["id"])
        if FAULT == "busy" and asked % 2:
            send(id=message["id"], error={"code": -32801, "message": "content modified"})
            continue
        if not loaded:
            progress("begin")
        if FAULT == "chatty":
            progress("begin")
            progress("end")
        partial = not loaded or (FAULT == "silent" and asked < 30)
        if FAULT == "fickle":
            # The project has five uses, so no two rounds in a row are answered alike.
            partial = (asked - 1) // 5 % 2
        send(id=message["id"], result=definitions(message["params"], partial))
        if not loaded:
            time.sleep(1.5)
            loaded = True
            progress("end")


serve()
