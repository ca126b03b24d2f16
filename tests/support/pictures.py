"""Reading a picture back, as a browser would."""

import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np

from awen_api.features.pictures.lettering import letter_width

NAMES = ["D'Arcy", "Þórunn", "Ёлка", "李", "<b>Jif</b>", "=1+1", '"]]>&amp;{{ 7 * 7 }}']
LONG_NAMES = ["W" * 200, "李" * 200, ("The Most Ancient Company of Lamplighters " * 5)[:199]]


def parsed(response):
    """Pages too are well-formed XML."""
    assert response.status_code == 200, response.text
    return ElementTree.fromstring(response.content)


def of_class(root, name):
    return [element for element in root.iter() if name in element.get("class", "").split()]


def words(root):
    """What a reader sees: no styles, and no tooltips."""
    shown = (e for e in root.iter() if not e.tag.endswith(("style", "title")))
    return " ".join(" ".join(f"{e.text or ''} {e.tail or ''}" for e in shown).split())


def outline(path):
    """The points of a path that is written as moves and relative steps."""
    lines = [re.findall(r"(-?\d+),(-?\d+)", line) for line in path.get("d").split("M")[1:]]
    return np.concatenate([np.cumsum([int(x) + 1j * int(y) for x, y in line]) for line in lines])


def gap(one, other):
    return abs(one[:, None] - other).min()


def boxes(label):
    """Left, top, right and bottom of each line of a label, on the picture."""
    x, y, scale = [*map(float, re.findall(r"-?[\d.]+", label.get("transform"))), 1][:3]
    for text in label.findall("{*}text"):
        size, left, base = (float(text.get(name)) for name in ("font-size", "x", "y"))
        width = size * sum(map(letter_width, text.text))
        left -= width * {"start": 0, "middle": 0.5, "end": 1}[text.get("text-anchor")]
        box = np.array([left, base - 0.8 * size, left + width, base + 0.2 * size])
        yield box * scale + [x, y, x, y]


def overlapping(root):
    lines = [box.tolist() for label in of_class(root, "label") for box in boxes(label)]
    assert lines
    return [
        (a, b)
        for a, b in combinations(lines, 2)
        if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
    ]
