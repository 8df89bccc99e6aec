"""A model that asks for a fixed list of tool calls, in Anthropic's, OpenAI's or Gemini's protocol."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

FAREWELL = "The mock model has finished."


def anthropic_results(request):
    return [block.get("content") for message in request["messages"]
            if isinstance(message["content"], list)
            for block in message["content"] if block["type"] == "tool_result"]


def anthropic_events(call, number):
    if call:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": FAREWELL}
    usage = {"input_tokens": 1, "output_tokens": 1}
    return [
        {"type": "message_start", "message": {"id": f"msg_{number}", "type": "message",
         "role": "assistant", "model": "mock", "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "usage": usage,
         "delta": {"stop_reason": "tool_use" if call else "end_turn"}},
        {"type": "message_stop"},
    ]


def openai_results(request):
    return [item["output"] for item in request["input"]
            if item.get("type", "").endswith("_call_output")]


def openai_events(call, number):
    if call:
        item = {"type": "function_call", "call_id": f"call_{number}", "name": call[0],
                "arguments": json.dumps(call[1])}
    else:
        item = {"type": "message", "role": "assistant", "id": f"msg_{number}",
                "content": [{"type": "output_text", "text": FAREWELL}]}
    response = {"id": f"resp_{number}"}
    return [{"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response}]


def gemini_results(request):
    return [part["functionResponse"]["response"] for content in request["contents"]
            for part in content["parts"] if "functionResponse" in part]


def gemini_events(call, _number):
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": FAREWELL}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
             "usageMetadata": {"promptTokenCount": 1, "totalTokenCount": 2}}]


PROTOCOLS = {
    "/messages": (anthropic_results, anthropic_events),
    "/responses": (openai_results, openai_events),
    ":streamGenerateContent": (gemini_results, gemini_events),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(404)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.heard.append(f"{self.path}\n{self.headers}{body}")
        ending = next((end for end in PROTOCOLS if self.path.split("?")[0].endswith(end)), None)
        if not ending:
            self.send_error(404)
            return
        results_of, events_of = PROTOCOLS[ending]
        request = json.loads(body)
        # Agents also ask for titles and summaries, with no tool on offer.
        offers_tools = any(f'"{name}"' in json.dumps(request.get("tools")) for name, _ in self.server.calls)
        call = self.server.next_call(results_of(request)) if offers_tools else None
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events_of(call, len(self.server.heard)):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


class MockModel(ThreadingHTTPServer):
    """Serves on loopback until its `with` block ends."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.ask()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        super().__exit__(*error)

    def ask(self, *calls):
        """Starts a turn, in which it makes these calls: each a tool's name and its arguments."""
        self.calls = calls
        self.heard = []    # Every request, as text.
        self.results = []  # What the calls gave, as JSON.
        self.earlier = None

    def next_call(self, results):
        if self.earlier is None:
            self.earlier = len(results)
        self.results = [json.dumps(result) for result in results[self.earlier:]]
        return self.calls[len(self.results)] if len(self.results) < len(self.calls) else None
