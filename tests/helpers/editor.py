"""A small editor, which talks to the real `skilllint server` in the protocol's own JSON."""

import json
import queue
import re
import subprocess
import threading
from pathlib import Path

PATIENCE = 120  # seconds; reached only when a test fails
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Editor:
    def __init__(self, folder, *options, encoding="utf-16", versioned=True):
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        self.process = subprocess.Popen(["skilllint", "server", *options], cwd=folder, **pipes)
        self.texts, self.versions, self.published, self.received = {}, {}, {}, []
        self._inbox, self._count = queue.Queue(), 0
        threading.Thread(target=self._read, daemon=True).start()
        capabilities = {
            "general": {"positionEncodings": [encoding]},
            "workspace": {"workspaceEdit": {"documentChanges": versioned}},
        }
        self.capabilities = self.request("initialize", processId=None, capabilities=capabilities)["capabilities"]
        self.notify("initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            self._exchange({"method": "shutdown"})
            self._send({"method": "exit"})
            assert self.process.wait(PATIENCE) == 0
            assert not [message for message in self.messages() if not message.startswith("skilllint: ")]
        finally:
            self.process.kill()

    def _read(self):
        while line := self.process.stdout.readline():
            while self.process.stdout.readline().strip():
                pass
            self._inbox.put(json.loads(self.process.stdout.read(int(line.partition(b":")[2]))))
        self._inbox.put(None)

    def _send(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _exchange(self, message, each_message=lambda: None):
        self._count += 1
        self._send({"id": self._count, **message})
        self.wait(lambda: each_message() or (self.received and self.received[-1].get("id") == self._count))
        assert "error" not in self.received[-1], self.received[-1]
        return self.received[-1].get("result")

    def wait(self, condition):
        while not condition():
            message = self._inbox.get(timeout=PATIENCE)
            assert message is not None, "the server has gone"
            self.received.append(message)
            if message.get("method") == "textDocument/publishDiagnostics":
                self.published[message["params"]["uri"]] = message["params"]

    def notify(self, method, **params):
        self._send({"method": method, "params": params})

    def request(self, method, **params):
        return self._exchange({"method": method, "params": params})

    def open(self, file, text=None, *, wait=True):
        uri = file.as_uri()
        self.texts[uri] = file.read_bytes().decode("utf-8-sig") if text is None else text
        self.versions[uri] = self.versions.get(uri, 0) + 1
        document = {"uri": uri, "languageId": "", "version": self.versions[uri], "text": self.texts[uri]}
        self.notify("textDocument/didOpen", textDocument=document)
        return self.settle(file) if wait else None

    def type(self, file, text, *, wait=True):
        uri = file.as_uri()
        self.texts[uri] = text
        self.versions[uri] += 1
        document = {"uri": uri, "version": self.versions[uri]}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])
        return self.settle(file) if wait else None

    def close(self, file):
        del self.texts[file.as_uri()]
        self.notify("textDocument/didClose", textDocument={"uri": file.as_uri()})

    def settle(self, file):
        """Wait for the findings of the file's last version, and for those of the other files that came with them."""
        uri = file.as_uri()
        self.wait(lambda: self.published.get(uri, {}).get("version") == self.versions[uri])
        self.complete(file, 0, 0)
        return self.findings(file)

    def finish(self, file, each_message=lambda: None):
        """Wait until the check of the file's skill has ended, as a hover does. Until then, findings may be previews."""
        params = {"textDocument": {"uri": file.as_uri()}, "position": {"line": 0, "character": 0}}
        self._exchange({"method": "textDocument/hover", "params": params}, each_message)

    def diagnostics(self, file):
        return self.published.get(file.as_uri(), {}).get("diagnostics", [])

    def findings(self, file):
        """Each rule with its line, counted from 1."""
        return [(found["code"], found["range"]["start"]["line"] + 1) for found in self.diagnostics(file)]

    def messages(self):
        return [each["params"]["message"] for each in self.received if each.get("method") == "window/showMessage"]

    def _at(self, method, file, row, character):
        return self.request(method, textDocument={"uri": file.as_uri()}, position={"line": row, "character": character})

    def hover(self, file, row, character):
        answer = self._at("textDocument/hover", file, row, character)
        return answer and answer["contents"]["value"]

    def complete(self, file, row, character):
        return {item["label"]: item for item in self._at("textDocument/completion", file, row, character)}

    def actions(self, file, row, **context):
        place = {"line": row, "character": 0}
        params = {"range": {"start": place, "end": place}, "context": {"diagnostics": [], **context}}
        found = self.request("textDocument/codeAction", textDocument={"uri": file.as_uri()}, **params)
        return {action["title"]: action for action in found}

    def apply(self, action):
        """Make an action's edits, opening the file if need be, and return its new text."""
        edit = action["edit"]
        changes = edit.get("changes") or {one["textDocument"]["uri"]: one["edits"] for one in edit["documentChanges"]}
        ((uri, edits),) = changes.items()
        file = Path(uri.removeprefix("file://"))
        if uri not in self.texts:
            self.open(file)
        self.type(file, self.edited(file, edits))
        return self.texts[uri]

    def edited(self, file, edits):
        text = self.texts[file.as_uri()]
        for edit in reversed(edits):
            start, end = (self._offset(text, edit["range"][side]) for side in ("start", "end"))
            text = text[:start] + edit["newText"] + text[end:]
        return text

    def marked(self, file, where):
        text = self.texts[file.as_uri()]
        return text[self._offset(text, where["start"]) : self._offset(text, where["end"])]

    def _offset(self, text, position):
        start = [0, *(end.end() for end in re.finditer("\r\n|\r|\n", text))][position["line"]]
        codec, width = CODECS[self.capabilities["positionEncoding"]]
        return start + len(text[start:].encode(codec)[: position["character"] * width].decode(codec))
