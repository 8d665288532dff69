"""What calamine does not report: formulas that have no stored value, and the merged cells of OpenDocument."""

import posixpath
import re
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile

Place = tuple[int, int]  # row and column, from 0

_FORMULA = re.compile(rb"<c ([^>]*)><f\b[^>]*?(?:/>|>[^<]*</f>)(?:<v>([^<]*))?")
_REFERENCE = re.compile(rb'\br="([A-Z]{1,3})(\d+)"')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def uncomputed_cells(archive: ZipFile, sheet: str) -> list[Place]:
    """Libraries that write a workbook store no results, or 0 throughout and a request to compute."""
    if "xl/workbook.xml" not in archive.namelist():
        return []
    book = archive.read("xl/workbook.xml")
    entry = next(node for node in ElementTree.fromstring(book).iterfind(".//{*}sheet") if node.get("name") == sheet)
    key = next(value for name, value in entry.items() if name.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(link.get("Target", "") for link in links if link.get("Id") == key)
    empty, zero, has_values = [], [], False
    for piece in _pieces(archive, posixpath.normpath(posixpath.join("xl", target)).lstrip("/")):
        for attributes, value in _FORMULA.findall(piece) if b"<f" in piece else ():
            if value == b"0":
                zero.append(attributes)
            elif value or b't="str"' in attributes:
                has_values = True
            else:
                empty.append(attributes)
    if b'fullCalcOnLoad="1"' in book and not has_values:
        empty += zero
    return [_place(match[1], match[2]) for match in map(_REFERENCE.search, empty) if match]


def merged_in_opendocument(archive: ZipFile, sheet: str) -> Iterator[tuple[Place, Place]]:
    """Yield the first and the last cell of each range that spans rows."""
    if not any(b"number-rows-spanned" in piece for piece in _pieces(archive, "content.xml")):
        return
    row, is_wanted = 0, False
    for event, node in ElementTree.iterparse(archive.open("content.xml"), ("start", "end")):
        if event == "start" and node.tag == f"{_TABLE}table":
            row, is_wanted = 0, node.get(f"{_TABLE}name") == sheet
        elif event == "end" and node.tag == f"{_TABLE}table-row":
            column = 0
            for cell in node if is_wanted else ():
                if (rows := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                    yield (row, column), (row + rows - 1, column)
                column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            row += int(node.get(f"{_TABLE}number-rows-repeated", 1))
            node.clear()


def _pieces(archive: ZipFile, name: str) -> Iterator[bytes]:
    """Yield a part of the archive in pieces that end with a row."""
    rest = b""
    with archive.open(name) as file:
        while block := file.read(1_000_000):
            text = rest + block
            cut = text.rfind(b"row>") + 1 or len(text)
            rest = text[cut:]
            yield text[:cut]


def _place(letters: bytes, digits: bytes) -> Place:
    column = 0
    for letter in letters:
        column = 26 * column + letter - ord("A") + 1
    return int(digits) - 1, column - 1
