"""A model on loopback that answers the Nth request of a chat with the Nth scripted tool call, and then with "done"."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def _messages(call, number):
    """Anthropic's API, for Claude Code and opencode."""
    if call:
        block = {"type": "tool_use", "id": f"toolu_{number:04}", "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "done"}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "mock", "content": []}
    return [
        {"type": "message_start", "message": {**message, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def _responses(call, number):
    """OpenAI's API, for Codex, whose model calls tools from JavaScript."""
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}
    if call:
        code = f"const r = await tools.{call[0]}({json.dumps(call[1])}); text(r.output);"
        item = {"type": "custom_tool_call", "name": "exec", "input": code, "call_id": f"call_{number}"}
    return [
        {"type": "response.created", "response": {"id": f"r{number}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"r{number}"}},
    ]


def _candidates(call, _):
    """Google's API, for Gemini CLI."""
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": "done"}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        dialect = _responses if "/responses" in self.path else _messages if "/messages" in self.path else _candidates
        if "count_tokens" in self.path or (dialect is _candidates and "stream" not in self.path):
            return self._reply("application/json", '{"input_tokens": 1, "totalTokens": 1}')
        chat, call = self.server.requests, None
        if request.get("tools") or dialect is not _messages:  # a request without tools is for a title
            call = next(iter(self.server.calls[len(chat) :]), None)
            chat.append(request)
        rows = dialect(call, len(chat))
        names = [f"event: {row['type']}\n" if dialect is _messages else "" for row in rows]
        events = (f"{name}data: {json.dumps(row)}\n\n" for name, row in zip(names, rows, strict=True))
        return self._reply("text/event-stream", "".join(events))

    def _reply(self, kind, text):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())


@contextmanager
def mock_model(calls):
    """Yields its address, and the list of the requests that it gets."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.calls, server.requests = list(calls), []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", server.requests
        finally:
            server.shutdown()
