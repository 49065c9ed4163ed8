import json

from support import run, run_json


def records(project):
    return json.loads((project / "drafts/drafts.json").read_bytes())["drafts"]


def review(project):
    drafts = run_json("skillpack", "review", "--drafts", "drafts", cwd=project)["drafts"]
    return {draft["name"]: draft for draft in drafts}


def files(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_review_shows_all_that_was_stored(project):
    stored, drafts = records(project), review(project)
    states = {name: draft["state"] for name, draft in drafts.items()}
    assert states == {"docker-restart": "waiting", "git-pull": "edited"}
    assert [drafts["docker-restart"]["fingerprint"]] == stored["docker-restart"]["written"]
    for name, draft in drafts.items():
        calls = stored[name]["calls"]
        assert set(draft["commands"]) == {call["command"] for call in calls}
        assert set(draft["reasons"]) == {call["reason"] for call in calls} - {""}
        assert set(draft["sources"]) == {call["source"] for call in calls}
        assert set(draft["warnings"]) >= set(stored[name]["cautions"])
        assert draft["note"] == stored[name]["note"]


def test_a_draft_is_enabled_by_the_fingerprint_that_the_release_showed(project):
    (fingerprint,) = records(project)["docker-restart"]["written"]
    expected = files(project / "drafts/docker-restart")
    expected["SKILL.md"] = expected.pop("DRAFT.md")
    done = run("skillpack", "enable", "docker-restart", "--drafts", "drafts", "--fingerprint", fingerprint, cwd=project)
    assert done.returncode == 0, done.stderr
    assert files(project / "skills/docker-restart") == expected
    assert list(review(project)) == ["git-pull"]


def test_drafting_again_brings_nothing_back_and_keeps_an_edit(project):
    edited = files(project / "drafts/git-pull")
    (project / "none").mkdir()  # so that only drafts.json can keep the enabled one out
    done = run("skilllint", "draft-from-log", "declined.jsonl", "--out", "drafts", "--skills", "none", cwd=project)
    assert done.returncode == 0, done.stderr
    assert list(review(project)) == ["docker-restart", "git-pull"]
    assert files(project / "drafts/git-pull") == edited
