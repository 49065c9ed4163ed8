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


@pytest.mark.parametrize(
    ("method", "url", "body", "effect"),
    [
        ("POST", "http://ha.test:8123/api/template", "", None),
        ("POST", "http://ha.test:8123/api/services/light/turn_on", "", "write"),
        ("DELETE", "$PIHOLE_URL/api/auth", "", None),
        ("DELETE", "$PIHOLE_URL/api/auth/session/3", "", "destroy"),
        ("GET", "http://pi.test/admin/api.php?disable=30&auth=a", "", "write"),
        ("GET", "http://pi.test/admin/api.php?summaryRaw&auth=a", "", None),
        ("GET", "http://pi.test/admin/api.php?customdns&action=get", "", None),
        ("GET", "http://pi.test/admin/api.php?customdns&action=add&ip=192.0.2.1", "", "write"),
        ("GET", "http://pi.test/admin/api.php?customcname&action=delete", "", "destroy"),
        ("GET", "http://pi.test/admin/api.php?delete_lease=192.0.2.1", "", "destroy"),
        ("GET", "http://pi.test/admin/api.php?setTempUnit=c", "", "write"),
        ("POST", "$PIHOLE_URL/api/action/gravity", "", "write"),
        ("POST", "$PIHOLE_URL/api/action/flush/logs", "", "destroy"),
        ("POST", "$PIHOLE_URL/api/lists:batchDelete", "", "destroy"),
        ("POST", "http://es.test/logs/_analyze", "", None),
        ("POST", "http://es.test/_snapshot/nas/_analyze", "", "write"),
        ("POST", "http://es.test/logs/_doc/_count", "", "write"),
        ("POST", f"{UNKNOWN}/logs-*/_search?size=5", "", None),
        ("POST", f"http://es.test/logs/_search{UNKNOWN}", "", "opaque"),
        ("POST", "https://api.anthropic.com/v1/messages", "", None),
        ("POST", "https://sms.test/v1/messages", "", "opaque"),
        ("POST", f"https://a.test/v1beta/models/{UNKNOWN}:generateContent", "", None),
        ("GET", "$SAB/api?apikey=$KEY&mode=queue", "", None),
        ("GET", "$SAB/api?name=delete&mode=queue&value=all", "", "destroy"),
        ("GET", "$SAB/api", '{"mode": "pause", }', "write"),
        ("GET", f"http://nas.test/sabnzbd/api?{UNKNOWN}", "", "opaque"),
        ("POST", "https://metrics.test/api/v1/series", "", "opaque"),
        ("GET", f"$SAB/api?mode={UNKNOWN}", "", "opaque"),
    ],
)
def test_the_apis_of_a_lab(method, url, body, effect):
    assert judge_request(method, url, body) == effect
