"""What the API promises apart from any project."""

import pickle
import subprocess
import sys
from pathlib import Path

import firedamp
import pytest
from firedamp import Finding, Gate, GateError, GreenTestsUnproven


class NoPromises(Gate):
    catches = ("I promise it works.",)
    guards = ("It works.",)

    def inspect(self, text):
        return [Finding(1, text, "It is a promise.")] if "promise" in text else []


def test_a_gate_that_gets_its_cases_right_is_built():
    assert NoPromises().inspect("We promise.")


@pytest.mark.parametrize(
    ("members", "complaint"),
    [
        ({"catches": ()}, "needs `catches`"),
        ({"guards": [""]}, "needs `guards`"),
        ({"guards": "It works."}, "needs `guards`"),
        ({"inspect": lambda self, text: []}, "lets through 'I promise it works.'"),
        ({"inspect": lambda self, text: [text]}, "refuses 'It works.'"),
        ({"__init__": lambda self: None, "catches": ["Trust me."]}, "lets through"),
    ],
)
def test_any_other_gate_is_not(members, complaint):
    with pytest.raises(GateError, match=complaint):
        type(NoPromises)("Broken", (NoPromises,), members)()


def test_the_built_in_gate_is_held_to_the_same_rule(tmp_path):
    gate = GreenTestsUnproven(project=tmp_path)
    assert len(gate.catches) >= 2
    assert len(gate.guards) >= 4
    for text in ("", "- [ ] dbt tests pass", "--json", "[a, b]"):
        assert gate.inspect(text) == []

    class Asleep(GreenTestsUnproven):
        def inspect(self, text):
            return []

    with pytest.raises(GateError):
        Asleep()


def test_failure_is_raised_and_can_cross_processes(tmp_path):
    with pytest.raises(firedamp.FiredampError, match=r"no dbt_project\.yml") as raised:
        firedamp.hunt(tmp_path, select=["a", "b"], vars={"n": 1})
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
    error = firedamp.CannotTell("Partial.", firedamp.Result(2, {}, ""))
    assert pickle.loads(pickle.dumps(error)).result.exit_code == 2


def test_every_public_name_exists_and_the_command_loads_none_of_them():
    assert all(getattr(firedamp, name) for name in firedamp.__all__)
    script = (
        "import sys, firedamp.__main__; print(sorted(m for m in sys.modules if 'firedamp' in m))"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert loaded == "['firedamp', 'firedamp.__main__', 'firedamp._beside_dbt', 'firedamp._core']\n"


def test_the_manuals_own_gate_works(capsys):
    manual = (Path(__file__).parents[2] / "docs/python.md").read_text()
    exec(manual.split("```python")[-1].split("```")[0], {})
    assert "Say which dates" in capsys.readouterr().out
