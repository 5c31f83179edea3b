"""Days from tables of stops and vehicles."""

import csv
import io
import json

import pytest
from days import BRIEF, plan_of, stops_of, write
from harness import CONFIGS, ROOT

# At 60 an hour, a unit takes a minute.
STOPS = """\
name,x,y,kg,from,to,service
Depot,0,0,,,,
Mill,10,0,600,14:00,15:00,10
Yard,20,0,200.5,9:30,10:00,5
"""
KEYS = ["vrp.speed=60", "vrp.capacity=1000", "vrp.vehicles=1", "vrp.shift=8:00-17:00"]
MINUTES = [[0, 10, 20], [10, 0, 10], [20, 10, 0]]
SECONDS = [[60 * leg for leg in row] for row in MINUTES]


def solve(atoll, stops, *keys):
    return atoll.solve("vrp", write(atoll, "stops.csv", stops), *BRIEF, *keys)


def refuse(atoll, stops, *keys):
    return atoll.refuse("vrp", write(atoll, "stops.csv", stops), *keys)


def timetable(run):
    return [(row["name"], row["arrival"], row["begins"], row["leaves"]) for row in run.rows("routes.csv")]


TIMETABLE = [
    ("Depot", "09:40:00", "09:40:00", "09:40:00"),
    ("Yard", "10:00:00", "10:00:00", "10:05:00"),
    ("Mill", "10:15:00", "14:00:00", "14:10:00"),
    ("Depot", "14:20:00", "14:20:00", "14:20:00"),
]


def test_the_sample_day_keeps_its_rules(atoll):
    run = atoll.solve("run", CONFIGS / "day.toml", *BRIEF)
    rows = [row for row in run.rows("routes.csv") if row["stop"]]
    assert sorted(int(row["Order"]) for row in rows) == list(range(101, 251))
    assert all(row["vehicle"].startswith("Chilled") for row in rows if row["Chilled"] == "yes")
    assert all("13:00" <= row["begins"] <= "17:00:00" for row in rows if row["Window"] == "1-5 pm")
    assert max(float(row["load kg"]) for row in rows) <= 900
    breaks = [row for row in run.rows("routes.csv") if row["type"] == "break"]
    assert len(breaks) == run["vehicles"] and all(
        row["begins"] >= "11:30" and row["leaves"] <= "14:00:00" for row in breaks
    )
    for name in ("plan.json", "routes.csv", "routes.geojson", "report.html", "result.json"):
        assert "estimate" in run.text(name)


def test_the_sample_is_what_its_script_writes(atoll):
    atoll.tool("python3", ROOT / "scripts/day_sample.py", ".")
    for name in ("orders.csv", "vans.csv"):
        assert (atoll.folder / name).read_bytes() == (CONFIGS / "samples" / name).read_bytes()


@pytest.mark.parametrize(
    "stops",
    [
        STOPS,
        "\ufeff" + STOPS.replace(",", ";").replace("200.5", "200,5").replace("\n", "\r\n"),
        "Orders for Monday\n\n" + STOPS.replace("14:00,15:00", "2 pm,3:00 PM").replace("600", "600 kg"),
        STOPS.replace("kg,from,to,service", "Weight (kg),Earliest start,Latest start,Stop time (min)"),
        STOPS.replace("from,to,service", "not before,not after,Unloading (s)")
        .replace(",10\n", ",600\n")
        .replace(",5\n", ",300\n"),
        STOPS.replace(",10\n", ",0:10\n").replace(",5\n", ",5 min\n").replace("9:30", "2026-12-31 09:30:00"),
        "Customer,X,Y,Demand,Delivery window,Duration,Ship to\nMill,10,0,600,2-3 pm,10,Leeds\n"
        "Yard,20,0,200.5,9:30 – 10:00,5,York\nDepot,0,0,0,,,\n",
    ],
)
def test_tables_as_people_keep_them_give_one_plan(atoll, stops):
    run = solve(atoll, stops, *KEYS)
    assert timetable(run) == TIMETABLE and plan_of(run)["summary"]["delivery"] == [800.5]


@pytest.mark.parametrize(
    "old, new, keys, words",
    [
        ("9:30", "9.30", KEYS, "stops.csv:4: column 'from': '9.30' may have minutes"),
        ("15:00", "3:00", KEYS, "stops.csv:3: 14:00 to 03:00 ends before it begins"),
        ("600", "heavy", KEYS, "stops.csv:3: column 'kg': 'heavy' is no number"),
        ("600", "600 lb", KEYS, "is not in kg"),
        ("from,to", "von,bis", KEYS, "column 'von' holds times"),
        ("x,y", "a,b", KEYS, "no columns are headed lat and lon"),
        ("Depot,0,0,", "Farm,0,0,5", KEYS, "the first row has a load"),
        ("", "", [*KEYS, "vrp.depot=Mill"], "this row is a depot, but has a load"),
        ("", "", KEYS[1:], "the day has times, so it needs travel times"),
        ("", "", KEYS[:1], "column 'kg' is a load, but no vehicle has a capacity"),
        ("", "", [*KEYS, "vrp.capacity=1,000"], "the stops' loads are 'kg'"),
        ("kg", "Gewicht", KEYS, "no column of the stops is headed as a load"),
        ("", "", [*KEYS, "vrp.rounding=tenths"], "it goes with VRPLIB"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_cause(atoll, old, new, keys, words):
    assert words in refuse(atoll, STOPS.replace(old, new), *keys)


def with_columns(headings, mill, yard):
    return f"name,x,y,kg,{headings}\nDepot,0,0,,\nMill,10,0,1,{mill}\nYard,20,0,1,{yard}\n"


@pytest.mark.parametrize(
    "headings, mill, begins",
    [
        ("Delivery window,Opening hours", "14:00-16:00,8-18", "14:00:00"),
        ("Window start,Window end,Open,Close", "9:00,16:00,13:00,18:00", "13:00:00"),
        ("Window 1,Window 2", "6-7,15-16", "15:00:00"),
        ("Early,Late", "11,12", "11:00:00"),
        ("Service hours,Notes,Locked gate", "10-12,Call before 9am,yes", "10:00:00"),
    ],
)
def test_every_column_of_windows_counts(atoll, headings, mill, begins):
    run = solve(atoll, with_columns(headings, mill, ""), *KEYS)
    assert next(row["begins"] for row in run.rows("routes.csv") if row["name"] == "Mill") == begins


@pytest.mark.parametrize(
    "headings, mill, yard, words",
    [
        ("Slot,Opening hours", "6-7,8-18", "", "exclude each other"),
        ("When", "9-12", "14-16", "column 'When' holds times"),
        ("Closed hours", "0:00-13:00", "", "holds times"),
        ("Delivery date", "2026-03-02", "2026-03-03", "has several days"),
        ("Type", "delivery", "Collection only", "is no type of stop"),
        ("Prize", "#N/A", "5", "'#N/A' is no number"),
        ("Prize", "1.2 t", "800", "other cells have none"),
    ],
)
def test_a_column_that_would_be_misread_is_refused(atoll, headings, mill, yard, words):
    assert words in refuse(atoll, with_columns(headings, mill, yard), *KEYS)


@pytest.mark.parametrize(
    "headings, mill, yard",
    [
        ("Type,Shipment ref", "D,s1", "P,S1"),
        ("Pickup or delivery,Order", "delivery,7", "pickup,7"),
    ],
)
def test_a_pickup_and_its_delivery_are_a_shipment(atoll, headings, mill, yard):
    run = solve(atoll, with_columns(headings, mill, yard), *KEYS)
    assert [row["type"] for row in run.rows("routes.csv")] == ["start", "pickup", "delivery", "end"]


@pytest.mark.parametrize(
    "first, second", [("Start,0,0,", "Home Depot,5,0,"), ("Mill,0,0,14-15", "Yard,5,0,9-10")]
)
def test_a_depot_in_doubt_must_be_named(atoll, first, second):
    stops = f"name,x,y,window\n{first}\n{second}\n"
    assert "no row is plainly the depot" in refuse(atoll, stops, "vrp.speed=60")


def test_a_capacity_goes_with_the_column_that_it_names(atoll):
    vans = write(atoll, "vans.csv", "name,capacity trays,payload\nn,4,100\n")
    assert solve(atoll, with_columns("Trays", 3, 4), f"vrp.vehicles={vans}")["unassigned"] == 1


def test_stays_in_seconds_need_their_unit(atoll):
    stops = STOPS.replace(",10\n", ",600\n").replace(",5\n", ",300\n")
    assert "head it with its unit" in refuse(atoll, stops, *KEYS)


def test_the_key_makes_any_column_a_load(atoll):
    run = solve(atoll, STOPS.replace("kg", "Gewicht"), *KEYS, "vrp.capacity=Gewicht=500")
    assert [(row["name"], row["reason"]) for row in run.rows("unassigned.csv")] == [("Mill", "capacity")]
    assert "'Mill': it is too heavy" in run.stderr and run["unassigned"] == 1


def grid(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize(
    "matrix, keys",
    [
        (grid(SECONDS), []),
        (grid(MINUTES), ["vrp.matrix_unit=minutes"]),
        (grid(MINUTES), ["vrp.matrix_unit=kilometres", "vrp.speed=60"]),
        (
            ",Yard,Gone,Depot,Mill\nYard,0,7,1200,600\nGone,7,0,900,700\nDepot,1200,900,0,600\nMill,600,700,600,0\n",
            [],
        ),
        ("from,to,minutes\nYARD,Mill,10\nDepot,Mill,10\nDepot,YARD,20\n", []),
        (json.dumps({"times_min": MINUTES}), []),
        ("from,to,seconds\nYard,Mill,600\nDepot,Mill,600\nDepot,Yard,1200\n", []),
        (
            json.dumps(
                {
                    "code": "Ok",
                    "durations": SECONDS,
                    "distances": [[1000 * leg for leg in row] for row in MINUTES],
                }
            ),
            [],
        ),
        (
            "TYPE: TSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW\n"
            "EDGE_WEIGHT_SECTION\n600 1200 600\n",
            [],
        ),
    ],
)
def test_a_matrix_in_any_form_gives_the_travel_times(atoll, matrix, keys):
    stops = "name,kg,from,to,service\nDepot,,,,\nMill,600,14:00,15:00,10\nYard,200.5,9:30,10:00,5\n"
    run = solve(atoll, stops, *KEYS[1:], "vrp.matrix=" + write(atoll, "matrix.txt", matrix), *keys)
    assert timetable(run) == TIMETABLE and run["estimated"] == ("vrp.speed=60" in keys)
    assert run.result.get("kilometres") == (40 if "distances" in matrix or run["estimated"] else None)


@pytest.mark.parametrize(
    "matrix, words",
    [
        (json.dumps({"distances": SECONDS}), "it has distances; give the km/h"),
        (grid(MINUTES), "as seconds its numbers would mean"),
        (
            grid([[0, 1, 1, 1], [1, 0, 1, 1], [1, 1, 0, 1], [1, 1, 1, 0]]),
            "it has 4 places, and the table 3 rows",
        ),
        (",Depot,Mill,Farm\nDepot,0,600,900\nMill,600,0,600\nFarm,900,600,0\n", "it lacks 'Yard'"),
    ],
)
def test_a_matrix_that_does_not_fit_is_refused(atoll, matrix, words):
    stops = "name,lat,lon\nDepot,50.0,8.5\nMill,50.1,8.5\nYard,50.2,8.5\n"
    assert words in refuse(atoll, stops, "vrp.matrix=" + write(atoll, "matrix.csv", matrix))


PLACES = """\
name,x,y,kg,type,frozen
North,0,0,,depot,
South,100,0,,depot,
A,10,0,6,,no
B,20,0,6,,yes
C,90,0,6,,no
"""


@pytest.mark.parametrize(
    "vehicles, routes",
    [
        ("name,capacity,depot\nn,12,North\ns,12,South\n", {"n": "AB", "s": "C"}),
        ("name,capacity,depot,frozen\nn,12,North,no\ns,12,South,yes\n", {"n": "A", "s": "BC"}),
        ("name,capacity kg,start,end\nn,18,North,South\n", {"n": "ABC"}),
        ("name,capacity,start,end,max km\nn,18,North,anywhere,25\n", {"n": "AB"}),
        ("name,capacity,depot,max stops,count\nn,18,North,1,2\n", {"n 1": "A", "n 2": "B"}),
        ("name,capacity,depot,max hours\nn,18,North,0.5\n", {"n": "A"}),
        ("name,capacity,depot,max driving,speed\nn,18,North,30 min,80\n", {"n": "AB"}),
        ("name,capacity,depot,shift,break\nn,18,North,8:00-9:00,8:15-8:45\n", {"n": "A"}),
        ("name,capacity,depot,skills\nn,12,North,\ns,12,South,Frozen\n", {"n": "A", "s": "BC"}),
        ("name,capacity,depot,frozen\nn,18,North,\n", {"n": "AC"}),
        ("name,capacity,depot,max km per day\nn,18,North,45\n", {"n": "AB"}),
        ("name,capacity,depot,max distance (m),return\nn,18,North,25000,no\n", {"n": "AB"}),
        ("name,capacity,depot,available\nn,18,North,no\ns,18,South,yes\n", {"s": "ABC"}),
        ("name,capacity,depot,shift,break,break length\nn,18,North,8-9,8:15,30\n", {"n": "A"}),
        ("name,capacity,depot,reloads\nn,6,North,yes\n", {"n": "ABC"}),
        ("name,capacity,depot,trips\nn,6,North,2\n", {"n": "AB"}),
        ("name,capacity,depot,fixed cost,cost per km\nn,18,North,500,1\ns,18,South,0,2\n", {"s": "ABC"}),
    ],
)
def test_a_table_of_vehicles_is_honoured(atoll, vehicles, routes):
    run = solve(atoll, PLACES, "vrp.speed=60", "vrp.vehicles=" + write(atoll, "vans.csv", vehicles))
    found = {vehicle: "".join(sorted(stops)) for vehicle, stops in stops_of(run).items()}
    assert (found.keys(), sorted(found.values())) == (routes.keys(), sorted(routes.values()))
    assert "count" in vehicles or found == routes


@pytest.mark.parametrize(
    "vehicles, words",
    [
        ("name,capacity (lb),depot\nn,9,North\n", "is in kg, and another of this load in lb"),
        ("name,capacity,depot,max height\nn,9,North,3\n", "column 'max height' seems to be a limit"),
        ("name,capacity,depot,fixed cost\nn,9,North,3\n", "so that driving is free"),
        ("name,capacity,depot,break\nn,9,North,30\n", "has a length but no time"),
        ("name,capacity,depot\nn,9,East\n", "vans.csv:2: 0 rows of the stops are called 'East'"),
        ("name,capacity,start,end\nn,9,1,2\n", "may hold hours or the ids of stops"),
        ("name,capacity,depot,frozen\nn,9,North,broken\n", "'broken' is neither yes nor no"),
        ("name,capacity,depot,number\nn,9,North,3\n", "column 'number' holds numbers"),
        (
            "name,capacity,depot,cost per km\nn,9,North,£1\ns,9,North,\n",
            "vans.csv:3: this vehicle has no cost",
        ),
        ("name,capacity,depot,cost per 100 km\nn,9,North,25\n", "is not for one km"),
        ("name,capacity,depot,break after (hours)\nn,9,North,4.5\n", "is a rule that Atoll lacks"),
        ("name,capacity\nn,9\n", "several rows seem to be depots"),
    ],
)
def test_a_doubtful_table_of_vehicles_is_refused(atoll, vehicles, words):
    assert words in refuse(
        atoll, PLACES, "vrp.speed=60", "vrp.vehicles=" + write(atoll, "vans.csv", vehicles)
    )


def test_shipments_collections_and_priorities(atoll):
    stops = """\
name,x,y,kg,type,shipment,priority
Depot,0,0,,,,
Drop,10,0,,delivery,7,
Take,20,0,6,pickup,7,
Fetch,30,0,4,collection,,high
Also,5,0,7,collection,,
"""
    run = solve(atoll, stops, "vrp.capacity=10", "vrp.vehicles=1")
    assert [(row["name"], row["load kg"]) for row in run.rows("routes.csv")][3] == ("Drop", "4")
    assert stops_of(run)["Vehicle 1"][2] == "Drop" and run.rows("unassigned.csv")[0]["name"] == "Also"
    assert run["best"] == 60 and "arrival" not in run.rows("routes.csv")[0]


def test_planning_again_follows_orders_whose_rows_have_moved(atoll):
    first = atoll.solve("run", CONFIGS / "day.toml", *BRIEF)
    before = stops_of(first, "id")
    vehicle, kept = next(iter(before.items()))
    header, depot, *orders = csv.reader(
        io.StringIO((CONFIGS / "samples/orders.csv").read_text(encoding="utf-8"))
    )
    rows = [[*row, "x" if row[0] in kept[1:] else ""] for row in reversed(orders) if row[0] != kept[0]]
    with open(atoll.folder / "new.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([[*header, "Locked"], *rows, ["999", *rows[0][1:-1], ""], [*depot, ""]])
    command = ["run", CONFIGS / "day.toml", *BRIEF, "vrp.file=new.csv"]
    assert "is locked, but is on no earlier route" in atoll.refuse(*command)
    after = stops_of(atoll.solve(*command, f"vrp.initial={first.folder / 'plan.json'}"), "id")
    assert [stop for stop in after[vehicle] if stop in kept] == kept[1:]
    assert sum(map(len, after.values())) == 150 and any("999" in stops for stops in after.values())


def test_users_text_stays_text_in_the_tables(atoll):
    stops = 'name,x,y,=note\nDepot,0,0,\n"=1+1",3,4,"@a, ""b"""\n'
    row = solve(atoll, stops, "vrp.vehicles=" + write(atoll, "vans.csv", "name,max stops\n+van,3\n")).rows(
        "routes.csv"
    )[1]
    assert (row["vehicle"], row["name"], row["'=note"]) == ("'+van", "'=1+1", '\'@a, "b"')


def test_a_tour_points_to_fleets_when_it_sees_loads_or_windows(atoll):
    assert "`atoll vrp` respects them" in atoll.solve("tsp", write(atoll, "stops.csv", STOPS)).stderr
    assert (
        "vrp" not in atoll.solve("tsp", write(atoll, "plain.csv", "name,x,y,note\na,0,0,\nb,3,4,c\n")).stderr
    )
