"""Generated routing instances, and a check of their solutions that shares nothing with the program."""

import math
import random


def random_day(customers, seed=1):
    """Rows of x, y, demand, opening, closing and service, from the depot's on."""
    draw = random.Random(seed).randrange
    openings = [draw(600) for _ in range(customers)]
    rows = [(draw(200), draw(200), draw(1, 10), opens, opens + draw(150, 400), 10) for opens in openings]
    return [(100, 100, 0, 0, 1200, 0), *rows]


def vrplib(rows, capacity=60, kind="VRPTW", **keys):
    def section(name, columns):
        lines = (" ".join(map(str, [number, *row[columns]])) + "\n" for number, row in enumerate(rows, 1))
        return f"{name}_SECTION\n" + "".join(lines)

    keys = {"TYPE": kind, "DIMENSION": len(rows), "CAPACITY": capacity, "EDGE_WEIGHT_TYPE": "EUC_2D"} | keys
    text = "".join(f"{key} : {value}\n" for key, value in keys.items())
    text += section("NODE_COORD", slice(2)) + section("DEMAND", slice(2, 3))
    if kind == "VRPTW":
        text += section("TIME_WINDOW", slice(3, 5)) + section("SERVICE_TIME", slice(5, 6))
    return text + "DEPOT_SECTION\n1\n-1\nEOF\n"


def solomon(rows, vehicles, capacity=60):
    lines = "".join("  ".join(map(str, [number, *row])) + "\n" for number, row in enumerate(rows))
    return f"Day\n\nVEHICLE\nNUMBER CAPACITY\n{vehicles} {capacity}\n\nCUSTOMER\nCUST NO. XCOORD.\n\n{lines}"


def neural_line(rows, style="spaces", solution=(), capacity=60):
    """As ML4CO-Kit writes it, with windows, or with `commas` as LEHD does."""
    depot, points = rows[0][:2], [value for row in rows[1:] for value in row[:2]]
    demands = [row[2] for row in rows[1:]]
    if style == "commas":
        flags = [int(at == 0) for route in solution for at in range(len(route))]
        label = ["cost", 1, "node_flag", *(each for route in solution for each in route), *flags]
        parts = ["depot", *depot, "customer", *points, "capacity", capacity, "demand", *demands]
        return ",".join(map(str, parts + (label if solution else []))) + "\n"
    times = ["tw", *(time for row in rows for time in row[3:5]), "service", *(row[5] for row in rows)]
    label = ["output", 0, *(place for route in solution for place in (*route, 0))]
    parts = ["depots", *depot, "points", *points, "demands", *demands, "capacity", capacity, *times]
    return " ".join(map(str, parts + (label if solution else []))) + "\n"


def without_windows(rows):
    return [(*row[:3], 0, math.inf, 0) for row in rows]


def routes_in(line):
    return [[int(word) for word in route.split()] for route in line.split(" 0 ")]


def routes_of(run):
    return [[int(word) for word in line.split()[2:]] for line in run.text("best.sol").splitlines()[:-1]]


def checked_cost(rows, routes, capacity=60, rounding=lambda leg: leg):
    assert sorted(customer for route in routes for customer in route) == list(range(1, len(rows)))
    cost = 0
    for route in routes:
        assert sum(rows[customer][2] for customer in route) <= capacity
        time, last = rows[0][3], rows[0]
        for row in (rows[place] for place in [*route, 0]):
            leg = rounding(math.dist(last[:2], row[:2]))
            cost, time, last = cost + leg, max(time + last[5] + leg, row[3]), row
            assert time <= row[4] + 1e-6
    return cost
