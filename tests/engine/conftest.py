import pytest

from skilllint.engine.machine.machine import Machine


@pytest.fixture
def balanced(monkeypatch):
    """Fails a test unless each machine has left every construct that it entered, and closed every checkpoint."""
    dismantle, left_open = Machine.dismantle, []

    def check(m):
        context = m.context
        counts = {
            "testing": context.testing,
            "branching": context.branching,
            "nested": context.nested,
            "catching": context.catching,
            "doubt": context.doubt,
            "going round again": m.budget.again,
            "looping": m.frame.looping,
            "calls": m.frame.depth,
            "embedding": m.process.depth,
            "capturing": m.process.out,
            "watching": m.state.since,
            "checkpoints": m.state.checkpoint().depth - 1,
        }
        left_open.extend(name for name, count in counts.items() if count)
        dismantle(m)

    monkeypatch.setattr(Machine, "dismantle", check)
    yield
    assert left_open == []
