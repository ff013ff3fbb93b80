from harness import firedamp


def test_help_and_version():
    assert "Exit codes" in firedamp("--help").out
    assert firedamp("--version").out.startswith("firedamp 0.")


def test_bad_usage_is_exit_2_and_still_one_json_document():
    result = firedamp("hunt", "--no-such-flag", "--json")
    assert result.code == 2
    assert result.json["format"] == 1
    assert "--help" in result.json["error"]
