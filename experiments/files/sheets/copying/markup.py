"""XML whose elements know their bytes, and the zip file round it.

Libraries that write workbooks build the whole file anew. openpyxl, for one, loses the stored value
of every formula, and all drawn shapes. So a cell's own bytes are replaced, and no others.
"""

import copy
import io
import re
import shutil
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from xml.parsers.expat import ParserCreate
from xml.sax.saxutils import quoteattr

from experiments.files.sheets.copying.edits import CannotCopy

MAX_COPIED_MB = 300

Piece = tuple[int, int, bytes]

_OPENING = re.compile(rb"""<(?:[^>"']|"[^"]*"|'[^']*')*+>""")


@dataclass
class Node:
    """Names are asked for without their prefix, which differs from program to program."""

    name: str
    attributes: dict[str, str]
    start: int
    inside: slice
    end: int
    text: str = ""
    children: list["Node"] = field(default_factory=list)

    @property
    def tag(self) -> str:
        return _local(self.name)

    @property
    def prefix(self) -> str:
        return self.name.removesuffix(self.tag)

    def get(self, name: str, default: str = "") -> str:
        return next((v for key, v in self.attributes.items() if _local(key) == name), default)

    def without(self, *names: str) -> dict[str, str]:
        return {key: value for key, value in self.attributes.items() if _local(key) not in names}

    def all(self, *tags: str) -> Iterator["Node"]:
        """The outermost elements of these names within it."""
        for child in self.children:
            yield from [child] if child.tag in tags else child.all(*tags)

    def first(self, tag: str) -> "Node | None":
        return next(self.all(tag), None)

    def replaced(self, xml: bytes = b"") -> Piece:
        return self.start, self.end, xml


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def parsed(xml: bytes) -> Node:
    parser, path = ParserCreate(), [Node("", {}, 0, slice(0, 0), 0)]

    def start(name: str, attributes: dict[str, str]) -> None:
        opening = _OPENING.match(xml, parser.CurrentByteIndex)
        if not opening or b"\0" in opening[0]:
            raise CannotCopy("its XML is written in an unusual way; save it again")
        end = opening.end()
        path[-1].children.append(Node(name, attributes, opening.start(), slice(end, end), end))
        path.append(path[-1].children[-1])

    def end(_: str) -> None:
        node, at = path.pop(), parser.CurrentByteIndex
        if not xml.endswith(b"/>", 0, node.end):
            node.inside, node.end = slice(node.end, at), xml.index(b">", at) + 1

    def text(more: str) -> None:
        path[-1].text += more

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.buffer_text = text, True
    parser.Parse(xml, True)
    return path[0].children[0]


def element(name: str, attributes: Mapping[str, str], inside: bytes = b"") -> bytes:
    opening = "".join([name, *(f" {key}={quoteattr(v)}" for key, v in attributes.items())])
    return b"<%s>%s</%s>" % (opening.encode(), inside, name.encode())


def repacked(data: bytes, changed: Mapping[str, bytes | None]) -> bytes:
    """The zip file with other contents for some parts; None drops one."""
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(stream, "w") as new:
        if sum(entry.file_size for entry in old.infolist()) > MAX_COPIED_MB * 10**6:
            raise CannotCopy(f"it unpacks to over the limit of {MAX_COPIED_MB} MB")
        for entry in old.infolist():
            if entry.filename not in changed:
                with old.open(entry) as source, new.open(copy.copy(entry), "w") as target:
                    shutil.copyfileobj(source, target)
            elif (part := changed[entry.filename]) is not None:
                new.writestr(copy.copy(entry), part)
    return stream.getvalue()
