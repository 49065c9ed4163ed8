"""Stand-ins for Lucia's sandbox, which gives a script globals. Each reads the arguments and domains from stdin."""

_PYTHON = """\
import fnmatch, json, runpy, sys, urllib.parse, urllib.request

arguments, domains = json.load(sys.stdin)

def request(url, body=None, headers={}):
    host = urllib.parse.urlsplit(url).hostname or ""
    if not any(fnmatch.fnmatchcase(host, domain) for domain in domains):
        raise PermissionError(f"{host} is not in lucia.allowed-domains")
    opener = urllib.request.OpenerDirector()  # it follows no redirect, and takes any status for an answer
    opener.add_handler(urllib.request.HTTPHandler())
    opener.add_handler(urllib.request.HTTPSHandler())
    with opener.open(urllib.request.Request(url, body, headers)) as reply:
        return {"status": reply.status, "body": reply.read().decode(errors="replace")}

def http_post(url, body="", content_type="application/json"):
    return request(url, body.encode(), {"Content-Type": content_type})

def call_tool(name, *_, **__):
    raise RuntimeError(f"the tool {name} exists only on the host")

given = {"LUCIA_SKILL_ARGS": arguments, "http_get": request, "http_post": http_post, "call_tool": call_tool}
runpy.run_path(sys.argv.pop(), given, "__main__")
"""
_JAVASCRIPT = """\
const { readFileSync } = require("fs");
const [LUCIA_SKILL_ARGS, domains] = JSON.parse(readFileSync(0, "utf8"));
const written = new Map();
const bytes = (path) => written.get(path) ?? readFileSync(path.replace(/^[/]input[/]/, ""));
const given = {
  LUCIA_SKILL_ARGS,
  read_file: (path) => bytes(path).toString(),
  read_file_bytes: bytes,
  write_file: (path, data) => void written.set(path, Buffer.from(data)),
  call_tool: (name) => { throw new Error(`the tool ${name} exists only on the host`); },
  fetch: async (url, options) => {
    const host = new URL(url).hostname;
    if (!domains.some((domain) => domain.startsWith("*.") ? host.endsWith(domain.slice(1)) : host === domain))
      throw new Error(`${host} is not in lucia.allowed-domains`);
    return fetch(url, { ...options, redirect: "manual" });
  },
};
(async () => {}).constructor(...Object.keys(given), readFileSync(process.argv.pop(), "utf8"))(...Object.values(given));
"""

GUESTS = {".py": ("python3", "-c", _PYTHON), **dict.fromkeys((".js", ".mjs"), ("node", "-e", _JAVASCRIPT))}
