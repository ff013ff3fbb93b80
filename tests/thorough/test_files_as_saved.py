"""Whatever dbt accepts, a hunt reads the same way."""

from harness import firedamp, write_project

ROWS = ["id,status", "1,new", "2,open", "3,new"]
BOM = "\ufeff"


def test_files_saved_on_windows_give_the_same_report(tmp_path):
    def hunt(name, start, newline, separator):
        project = write_project(
            tmp_path / name,
            {
                "models/schema.yml": f"""
                    seeds:
                      - name: seeded
                        config: {{delimiter: '{separator}'}}
                        columns: [{{name: id, data_tests: [unique]}}]
                    sources:
                      - name: files
                        meta: {{external_location: filed.csv}}
                        tables: [{{name: filed, columns: [{{name: id, data_tests: [not_null]}}]}}]
                    """,
                "seeds/seeded.csv": "\n".join(ROWS).replace(",", separator),
                "filed.csv": "\n".join(ROWS).replace(",", separator),
            },
        )
        for file in [path for path in project.rglob("*") if path.is_file()]:
            file.write_bytes((start + file.read_text().replace("\n", newline)).encode())
        report = firedamp("hunt", project, "--json").json
        return report["corruptions"], report["tests"]

    clean = hunt("clean", "", "\n", ",")
    assert [test["status"] for test in clean[1]] == ["alive", "alive"]
    assert hunt("as saved", BOM, "\r\n", ";") == clean
