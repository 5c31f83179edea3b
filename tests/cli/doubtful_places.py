"""Places that are easily misread, for the tests of the program and of the Python package."""

import itertools
import json
import math
import random

draw = random.Random(5)
POINTS = [(round(draw.uniform(50, 950), 1), round(draw.uniform(50, 950), 1)) for _ in range(7)]
PLACES = [(round(draw.uniform(45.3, 45.6), 5), round(draw.uniform(9.0, 9.4), 5)) for _ in range(7)]
LEGS = [[0 if a == b else draw.randrange(100, 900) for b in range(7)] for a in range(7)]
SYMMETRIC = [[LEGS[min(a, b)][max(a, b)] for b in range(7)] for a in range(7)]


def shortest(matrix):
    """By trying every tour."""
    tours = ((0, *rest, 0) for rest in itertools.permutations(range(1, len(matrix))))
    return min(sum(matrix[a][b] for a, b in itertools.pairwise(tour)) for tour in tours)


def kilometres(one, other):
    (lat, lon), (other_lat, other_lon) = map(math.radians, one), map(math.radians, other)
    across = math.cos(lat) * math.cos(other_lat) * math.sin((other_lon - lon) / 2) ** 2
    return 2 * 6371.0088 * math.asin(math.sqrt(math.sin((other_lat - lat) / 2) ** 2 + across))


def shortest_through(points, distance=math.dist):
    return shortest([[distance(a, b) for b in points] for a in points])


def table(rows, header="", separator=","):
    return header + "".join(separator.join(map(str, row)) + "\n" for row in rows)


def entries(value_of, size=7):
    return [[value_of(a, b) for b in range(size)] for a in range(size)]


TRIANGLE = entries(lambda a, b: SYMMETRIC[a][b] if a < b else 0)

# By the check that refuses them: "points", "latlon" or "matrix", and the array.
REFUSED_ARRAYS = {
    "zeros": ("matrix", entries(lambda a, b: SYMMETRIC[a][b] if (a - b) % 7 in (1, 2, 5, 6) else 0)),
    "similarities": ("matrix", entries(lambda a, b: 1 - SYMMETRIC[a][b] / 1000)),
    "wide-range": ("matrix", entries(lambda a, b: LEGS[a][b] * (1e-8 if (a - b) % 7 < 3 else 1e9))),
    "degrees": ("points", PLACES),
    "row-numbers": ("points", [(number, *point) for number, point in enumerate(POINTS)]),
    "total": ("points", [*POINTS, tuple(map(sum, zip(*POINTS, strict=True)))]),
    "null-island": ("latlon", [*PLACES[:3], (0, 0), *PLACES[3:]]),
}


def pairs(spell):
    rows = [(f"Stop {a}", f"Stop {b}", LEGS[a][b]) for a in range(7) for b in range(7) if a != b]
    return table([(spell(rows[0][0]), *rows[0][1:]), *rows[1:]], "from,to,km\n")


def mercator(lat, lon):
    return 6378137 * math.radians(lon), 6378137 * math.asinh(math.tan(math.radians(lat)))


def geojson(positions, system):
    features = [{"geometry": {"type": "Point", "coordinates": each}} for each in positions]
    crs = {"type": "name", "properties": {"name": f"urn:ogc:def:crs:EPSG::{system}"}}
    return json.dumps({"type": "FeatureCollection", "crs": crs, "features": features})


def tsplib(points):
    nodes = table([(number, *point) for number, point in enumerate(points, 1)], separator=" ")
    return f"DIMENSION: {len(points)}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n{nodes}"


CORNERS = [(12, 20), (12, 55), (47, 55), (47, 20)]
SMALL = [(x / 1000, y / 1000) for x, y in POINTS]
NEAR = [(x / 20, y / 20) for x, y in POINTS]
ON_EARTH = shortest_through(PLACES, kilometres)
ADDRESSES = [f"{number} High Street" for number in range(7)]

# The check that refuses the text, the text, and any keys that settle it, with the length that they give.
REFUSED_FILES = {
    "x and y in degrees": (
        "degrees",
        table([p[::-1] for p in PLACES], "X,Y\n"),
        {"format": "latlon"},
        ON_EARTH,
    ),
    "longitude first": ("degrees", table([p[::-1] for p in PLACES]), {"format": "lonlat"}, ON_EARTH),
    "lists in cells": (
        "axis-order",
        table([("Stop", f'"[{lon}, {lat}]"') for lat, lon in PLACES], "name,position\n"),
        {"format": "lonlat"},
        ON_EARTH,
    ),
    "pairs near the origin": (
        "pairs",
        table([("Stop", f'"{x}, {y}"') for x, y in NEAR], "name,where\n"),
        {"format": "xy"},
        shortest_through(NEAR),
    ),
    "rounded away": ("rounding", tsplib(SMALL), {"distance": "exact"}, shortest_through(SMALL)),
    "numbered columns": ("first-row", table(POINTS, "0,1\n"), None, None),
    "a count": ("first-row", table(POINTS, "7 0\n", " "), None, None),
    "a name in capitals": ("spelling", pairs(str.upper), None, None),
    "a misspelt name": ("spelling", pairs(lambda name: name.replace("op", "po")), None, None),
    "part of a table": ("partial-matrix", json.dumps({"durations": [row[:3] for row in LEGS]}), None, None),
}

# The text, the keys that it needs, and its length.
READ_FILES = {
    "a bare pair": (
        table([("Stop", f'"{lat}, {lon}"') for lat, lon in PLACES], "name,where\n"),
        {},
        ON_EARTH,
    ),
    "an SRID": (
        table([("Stop", f"SRID=4326;POINT({lon} {lat})") for lat, lon in CORNERS], "name,geom\n"),
        {},
        shortest_through(CORNERS, kilometres),
    ),
    "an SRID in the only column": (
        "".join(f"SRID=4326;POINT({lon} {lat})\n" for lat, lon in CORNERS),
        {},
        shortest_through(CORNERS, kilometres),
    ),
    "a projected SRID": (
        table([("Stop", f"SRID=27700;POINT({x} {y})") for x, y in PLACES], "name,geom\n"),
        {},
        shortest_through(PLACES),
    ),
    "Web Mercator": (geojson([mercator(*place) for place in PLACES], 3857), {}, ON_EARTH),
    "a projected crs": (geojson(PLACES, 25832), {}, shortest_through(PLACES)),
    "two Unicode forms": (
        pairs(lambda _: "Cafe\u0301").replace("Stop 0", "Caf\u00e9"),
        {},
        shortest(LEGS),
    ),
    "objects as cells": (
        json.dumps(
            {"sources_to_targets": entries(lambda a, b: {"distance": 1, "time": LEGS[a][b], "to_index": b})}
        ),
        {"columns": "time"},
        shortest(LEGS),
    ),
    "a deeper matrix": (
        json.dumps({"sources_to_targets": {"durations": LEGS, "distances": SYMMETRIC}}),
        {"columns": "durations"},
        shortest(LEGS),
    ),
    "objects as rows": (
        json.dumps(
            {
                "origin_addresses": ADDRESSES,
                "destination_addresses": ADDRESSES,
                "rows": [
                    {
                        "elements": [
                            {"distance": {"value": 1}, "duration": {"text": "", "value": leg}} for leg in row
                        ]
                    }
                    for row in LEGS
                ],
            }
        ),
        {"columns": "duration"},
        shortest(LEGS),
    ),
}
