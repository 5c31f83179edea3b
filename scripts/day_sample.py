#!/usr/bin/env python3
"""Writes the sample day, orders.csv and vans.csv, into a folder. Its shops and streets are made up."""

import csv
import random
import sys
from pathlib import Path

SHOPS = ["Bakery", "Café", "Grocer", "Florist", "Canteen", "Hotel", "Pharmacy", "Kiosk"]
STREETS = ["Mill Road", "Station Road", "Church Lane", "Market Street", "Canal Side", "Orchard Way"]
WINDOWS = ["", "", "", "8:00-12:00", "1-5 pm", "before 11 am", "9-10:30; 14:00-16:00"]
NOTES = ["", "", "", "", "Ring twice", "Back door", "Gate code 4711"]
DEPOT = (52.205, 0.125)

VANS = """\
Name,Count,Capacity (kg),Capacity (crates),Shift,Break,Break length,Chilled,\
Fixed cost,Cost per km,Cost per hour
Van,4,900,110,8:00-17:00,11:30-14:00,30 min,no,60,0.30,22
Chilled van,2,700,90,7:30-16:00,11:30-14:00,30 min,yes,75,0.35,22
"""


def orders(count: int) -> list[list[object]]:
    draw = random.Random(1)
    towns = [(draw.gauss(DEPOT[0], 0.06), draw.gauss(DEPOT[1], 0.11)) for _ in range(7)]
    headings = (
        "Order,Name,Address,Lat,Lon,Weight (kg),Crates,Collect (crates),Window,Service (min),Chilled,Notes"
    )
    rows: list[list[object]] = [[*headings.split(",")], [100, "Depot", "1 Wharf Road", *DEPOT, *[""] * 7]]
    for number in range(1, count + 1):
        town = draw.choice(towns)
        crates = draw.randint(1, 5)
        place = [f"{draw.gauss(town[0], 0.014):.5f}", f"{draw.gauss(town[1], 0.022):.5f}"]
        name = [f"{draw.choice(SHOPS)} {number}", f"{draw.randint(1, 120)} {draw.choice(STREETS)}"]
        loads = [crates * draw.randint(4, 12), crates, draw.choice(["", "", "", 2, 4])]
        rules = [draw.choice(WINDOWS), draw.randint(4, 12), "yes" if draw.random() < 0.15 else "no"]
        rows.append([100 + number, *name, *place, *loads, *rules, draw.choice(NOTES)])
    return rows


def main() -> None:
    folder = Path(sys.argv[1])
    with open(folder / "orders.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(orders(150))
    (folder / "vans.csv").write_text(VANS)


if __name__ == "__main__":
    main()
