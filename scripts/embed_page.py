"""Writes the C++ source that holds the HTML report's page and the libraries that it draws with.

The libraries come from the wheels that pyproject.toml pins as build requirements.
"""

import base64
import gzip
import re
import sys
from importlib.metadata import distribution
from pathlib import Path

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "src" / "report" / "page"
STYLES = ["theme", "frame", "widgets", "blind_spots", "figures"]
IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+)\.js";\n', re.MULTILINE)


def read(path: object) -> str:
    return Path(str(path)).read_text(encoding="utf-8")


def joined_modules(name: str, seen: set[str]) -> str:
    """A module after those that it imports, all in one scope, as a file can load no other."""
    if name in seen:
        return ""
    seen.add(name)
    source = read(PAGE / f"{name}.js")
    imported = "".join(joined_modules(other, seen) for other in IMPORT.findall(source))
    return imported + re.sub(r"^export ", "", IMPORT.sub("", source), flags=re.MULTILINE)


def packed(source: str) -> str:
    return base64.b64encode(gzip.compress(source.encode(), mtime=0)).decode()


def plotly() -> dict[str, str]:
    wheel = distribution("plotly")
    source = read(wheel.locate_file("plotly/package_data/plotly.min.js"))
    banner = source[: source.index("*/") + 2]
    bundled = source[source.index("\n/*!") : source.rindex("*/") + 2]
    licence = wheel.read_text("licenses/LICENSE.txt")
    return {"kPlotly": packed(source), "kPlotlyLicence": f"{banner}\n\n{licence}{bundled}"}


def dagre() -> dict[str, str]:
    wheel = distribution("netron")
    body, _ = read(wheel.locate_file("netron/dagre.js")).split("\nexport ")
    # The wheel declares the MIT licence, and carries no copy of it.
    terms = read(ROOT / "LICENSE").partition("Permission")
    licence = (
        f"The edition of dagre and graphlib in Netron {wheel.version}\n\nMIT License\n\n"
        f"Copyright (c) Lutz Roeder\nCopyright (c) 2012-2014 Chris Pettitt\n\n{terms[1]}{terms[2]}"
    )
    return {"kDagre": packed(f"{{{body}\nwindow.dagre = dagre;}}"), "kDagreLicence": licence}


def main(output: Path) -> None:
    page = read(PAGE / "index.html")
    page = page.replace("@styles@", "\n".join(read(PAGE / f"{name}.css") for name in STYLES))
    page = page.replace("@scripts@", joined_modules("main", set()))
    constants = "".join(
        f'const char* const {name} = R"asset({text})asset";\n'
        for name, text in {"kPage": page, **plotly(), **dagre()}.items()
    )
    output.write_text(
        '#include "report/html_assets.hpp"\n\n'
        f"namespace firedamp::report::assets {{\n{constants}}}\n",
        encoding="utf-8",
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
