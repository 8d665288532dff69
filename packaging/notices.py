"""Writes a download's LICENSE.txt and NOTICES.txt, from the files that went into it."""

import json
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions, version
from pathlib import Path

HERE = Path(__file__).parent
LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
Notice = tuple[str, str]  # a title and a text


def write(folder: Path, sources: list[Path]) -> None:
    shipped = set(sources)
    notices = [
        ("Qt, and what else comes without a notice of its own", _read(HERE / "notices.txt")),
        ("Data sets", _read(HERE.parent / "assets" / "data" / "CREDITS.md")),
        _python(),
        *_packages(shipped),
        *_conda_libraries(shipped),
        *_debian_libraries(shipped),
        *((path.stem, _read(path)) for path in sorted((HERE / "licences").iterdir())),
    ]
    rule = "=" * 80
    index = "logreg-gui is under the licence in LICENSE.txt. It comes with the following, under their own terms.\n\n"
    index += "".join(f"  {title}\n" for title, _ in notices)
    text = index + "".join(f"\n{rule}\n{title}\n{rule}\n\n{text.strip()}\n" for title, text in notices)
    (folder / "NOTICES.txt").write_text(text.replace("{QT_VERSION}", version("PySide6-Essentials")), encoding="utf-8")
    (folder / "LICENSE.txt").write_text(_read(HERE.parent / "LICENSE"), encoding="utf-8")


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _python() -> Notice:
    places = Path(sys.base_prefix), Path(sysconfig.get_path("stdlib"))
    licence = next(path for place in places for path in place.glob("LICENSE*.txt"))
    return f"Python {sys.version.split()[0]}", _read(licence)


def _packages(shipped: set[Path]) -> Iterator[Notice]:
    for package in sorted(distributions(), key=lambda package: package.name.lower()):
        paths = [Path(file.locate()) for file in package.files]
        if package.name == "logreg-gui" or shipped.isdisjoint(paths):
            continue
        fields = "License-Expression", "License", "Author", "Author-email", "Home-page", "Project-URL"
        about = [f"{field}: {value.splitlines()[0]}" for field in fields for value in _values(package, field)]
        texts = [_read(path) for path in paths if _is_licence(path)]
        yield f"{package.name} {package.version}", "\n\n".join(["\n".join(about), *texts, *_crates(paths)])


def _values(package: Distribution, field: str) -> list[str]:
    return [value for value in package.metadata.get_all(field, []) if value]


def _is_licence(path: Path) -> bool:
    is_named_so = path.parent.name == "licenses" or LICENCE_FILE.match(path.name)
    return bool(is_named_so) and path.suffix not in (".py", ".pyc")


def _crates(paths: list[Path]) -> Iterator[str]:
    """A package in Rust lists what was compiled into it in a bill of materials."""
    for path in paths:
        if path.parent.name == "sboms" and path.suffix == ".json":
            for part in json.loads(_read(path)).get("components", []):
                if part.get("purl", "").startswith("pkg:cargo/"):
                    terms = ", ".join(licence.get("expression", "") for licence in part.get("licenses", []))
                    yield f"Contains {part['name']} {part['version']} ({terms}). {part.get('author', '')}"


def _conda_libraries(shipped: set[Path]) -> Iterator[Notice]:
    """Where Python is conda's, its libraries are packages of their own. Otherwise Python's licence covers them."""
    prefix = Path(sys.base_prefix)
    for record in sorted(prefix.glob("conda-meta/*.json")):
        package = json.loads(_read(record))
        if package["name"] != "python" and not shipped.isdisjoint(prefix / file for file in package["files"]):
            licences = Path(package["extracted_package_dir"], "info", "licenses")
            texts = [_read(path) for path in licences.rglob("*") if path.is_file() and path.suffix.lower() != ".rtf"]
            yield f"{package['name']} {package['version']}", "\n\n".join([f"License: {package['license']}", *texts])


def _debian_libraries(shipped: set[Path]) -> Iterator[Notice]:
    libraries = [path for path in shipped if re.match(r"(/usr)?/lib/[^/]+-linux-gnu/[^/]+$", str(path))]
    owners = set()
    for path in libraries:
        search = ["dpkg-query", "--search", f"*/{path.parent.name}/{path.name}"]
        owners.add(subprocess.check_output(search, text=True).partition(":")[0])
    for owner in sorted(owners):
        yield owner, _read(Path("/usr/share/doc", owner, "copyright"))
