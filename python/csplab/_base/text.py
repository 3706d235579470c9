"""Text as people save it: any common encoding, line end and look-alike character."""

import math
import os
import re
import unicodedata
from collections.abc import Iterator

from csplab._base import limits
from csplab._base.arguments import file_path
from csplab._base.errors import FormatError

#: Latin-1 takes any bytes, so a comment in some other encoding does no harm. UTF-16 with no BOM is
#: left out, as grids would pass for Chinese; its Latin letters are right once the NULs have gone.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
#: Control characters that no editor or terminal puts in a text.
_BINARY = re.compile("[\x01-\x06\x0e-\x19\x1c-\x1f]")
#: Dashes and minus signs become "-"; invisible marks, NULs and DOS's end of file go.
_LOOK_ALIKES = str.maketrans(
    "\u2010\u2011\u2012\u2013\u2014\u2212\u201c\u201d\u2018\u2019\x85\u2028\u2029",
    "------\"\"''\n\n\n",
    "\ufeff\u200b\u200e\u200f\u2060\u00ad\x1a\0",
)
#: A terminal's colors, Markdown's code fences, and the BOM of UTF-8 that a stray byte has spoiled.
_DEBRIS = re.compile(r"\x1b\[[0-9;]{0,20}m|^```\w*|^\xef\xbb\xbf", re.MULTILINE)
#: What is left when a script rearranges the fields of a Windows file.
_STRAY_RETURN = re.compile(r"\r(?=[ \t,;])|(?<=[ \t])\r(?=\d)")
#: Characters cleaned in one call, between which Ctrl-C gets in.
_BATCH = 2**16


def decode(data: bytes | bytearray) -> str:
    from charset_normalizer import from_bytes

    # A grid is no language, so no encoding is ruled out for giving a mess.
    found = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    return str(found.best())


def read_text(path: str) -> str:
    data = bytearray()
    with open(path, "rb") as file:
        while block := file.read(2**20):
            data += block
            limits.check(len(data), limits.FILE_BYTES, f"bytes in {path}")
    return decode(data)


class Source:
    """Clean text with "\\n" line ends, which knows how to point at one of its lines."""

    def __init__(self, text: str, name: str = "") -> None:
        text = "".join(
            unicodedata.normalize("NFKC", text[at : at + _BATCH]).translate(_LOOK_ALIKES)
            for at in range(0, len(text), _BATCH)
        ).replace("\r\n", "\n")
        if 0 < text.count("\r") <= 2 * text.count("\n"):  # Any more, and they are the line ends.
            text = _STRAY_RETURN.sub("", text)
        self.text = _DEBRIS.sub("", text.replace("\r", "\n"))
        self.name = name

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "Source":
        path = file_path(path, "path")
        source = cls(read_text(path), path)
        if binary := _BINARY.search(source.text):
            raise source.error(
                source.text.count("\n", 0, binary.start()) + 1,
                "this is binary, as .xlsx and .col.b files are, or UTF-16 with no BOM; save it as "
                "plain text in UTF-8",
            )
        return source

    def lines(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.text.split("\n"), 1)

    def place(self, line: int) -> str:
        return f"{self.name}, line {line}" if self.name else f"line {line}"

    def error(self, line: int, cause: str) -> FormatError:
        return FormatError(f"{self.place(line)}: {cause}")
