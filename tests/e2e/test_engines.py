"""What a user is told before any server is reached. tests/warehouses has the rest."""

import pytest
from harness import firedamp, write_files, write_project


def project_on(root, adapter):
    profile = f"shop: {{target: dev, outputs: {{dev: {{type: {adapter}, schema: shop}}}}}}"
    return write_project(root, {"profiles.yml": profile})


@pytest.mark.parametrize(
    ("adapter", "module"), [("postgres", "adbc_driver_postgresql"), ("trino", "trino")]
)
def test_a_missing_extra_says_what_to_install(tmp_path, monkeypatch, adapter, module):
    hidden = write_files(tmp_path / "hidden", {f"{module}.py": "raise ImportError"})
    monkeypatch.setenv("PYTHONPATH", str(hidden), prepend=":")
    result = firedamp("hunt", project_on(tmp_path / "shop", adapter))
    assert result.code == 2 and f"the extra [{adapter}]" in result.err


def test_an_unsupported_adapter_is_refused_with_those_that_work(tmp_path):
    result = firedamp("hunt", project_on(tmp_path, "redshift"))
    assert result.code == 2 and "duckdb, postgres, trino" in result.err


def test_clean_removes_a_killed_runs_folder_and_keeps_the_rest(tmp_path):
    write_project(tmp_path, {".firedamp/run/spill/part": "", ".firedamp/hunt.json": "{}"})
    assert [each["kind"] for each in firedamp("clean", tmp_path, "--json").json["removed"]] == [
        "folder"
    ]
    assert not (tmp_path / ".firedamp/run").exists() and (tmp_path / ".firedamp/hunt.json").exists()
    assert firedamp("clean", tmp_path).out == "There is nothing to remove.\n"
