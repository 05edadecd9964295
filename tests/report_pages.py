"""Reading a report's page."""

import base64
import csv
from html.parser import HTMLParser
from xml.etree import ElementTree


class Page(HTMLParser):
    """`tables` has each table by the heading above it, as a dict for each row."""

    def __init__(self, file):
        super().__init__()
        self.tags = set()
        self.text = ""
        self.script = ""
        self.pictures = []
        self._heading = ""
        self._rows = {}
        self._inside = None
        self.feed(file.read_text("utf-8"))
        self.tables = {
            heading: [dict(zip(header, row, strict=True)) for row in rows]
            for heading, (header, *rows) in self._rows.items()
        }

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self._inside = tag
        if tag == "table":
            while self._heading in self._rows:
                self._heading += "'"
            self._rows[self._heading] = []
        elif tag == "tr":
            self._rows[self._heading].append([])
        elif tag in ("td", "th"):
            self._rows[self._heading][-1].append("")
        elif tag == "img":
            kind, _, content = dict(attributes)["src"].partition(",")
            assert kind == "data:image/svg+xml;base64"
            self.pictures.append(base64.b64decode(content).decode())
            ElementTree.fromstring(self.pictures[-1])

    def handle_endtag(self, tag):
        self._inside = None

    def handle_data(self, data):
        if self._inside == "pre":
            self.script += data
            return
        self.text += data
        if self._inside == "h3":
            self._heading = data
        elif self._inside in ("td", "th"):
            self._rows[self._heading][-1][-1] += data


def read_csv(file):
    return list(csv.DictReader(file.read_text("utf-8").splitlines()))
