import pytest

from skilllint.catalogue.http import host_of, judge_request
from skilllint.model.holes import UNKNOWN


@pytest.mark.parametrize(
    ("method", "effect"), [("get", None), ("HEAD", None), ("PUT", "write"), ("delete", "destroy"), (UNKNOWN, "opaque")]
)
def test_methods(method, effect):
    assert judge_request(method, "https://a.test/restart", "") == effect


@pytest.mark.parametrize(
    ("url", "body", "effect"),
    [
        ("https://a.test/search?next=/restart", "", "opaque"),
        (f"{UNKNOWN}/containers/{UNKNOWN}/restart?t=5", "", "write"),
        ("https://hooks.slack.com/services/a", "", "write"),
        ("https://a.test/graphql", '{"query": "\\nmutation Stop($id: ID!) { stop }"}', "write"),
        ("https://a.test/graphql", '{"query": "query Pools { pools { name } }"}', None),
        ("https://a.test/api", '{"query": "{ pools { name } }"}', None),
        ("https://a.test/graphql", "query { gene { mutation { name } } }", None),
        ("https://a.test/graphql", "query A { a } mutation B { b }", "write"),
        ("https://a.test/graphql", f'{{"query": "{UNKNOWN}"}}', "opaque"),
        ("https://a.test/search", '{"query": "a mutation (rare) in a gene"}', "opaque"),
        ("https://a.test/notes", '{"text": "run the query (twice)"}', "opaque"),
    ],
)
def test_a_post_is_opaque_unless_known(url, body, effect):
    assert judge_request("POST", url, body) == effect


@pytest.mark.parametrize(
    ("address", "host"),
    [
        ("https://user:pass@A.test.:8443/x?y=b@c.test", "a.test"),
        ("https://a.test@b.test/", "b.test"),
        ("git@a.test:lab/app.git", "a.test"),
        ("http://[::1]:80/", "::1"),
        ("2001:db8::1", "2001:db8::1"),
        (f"https://{UNKNOWN}@a.test:{UNKNOWN}/{UNKNOWN}", "a.test"),
        (f"https://a.test{UNKNOWN}", None),
        (f"{UNKNOWN}/health", None),
        ("/health", None),
    ],
)
def test_host_of(address, host):
    assert host_of(address) == host
