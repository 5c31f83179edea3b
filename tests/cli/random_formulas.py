"""Random formulas, and rows that meet their thresholds exactly, with zeros, negative values and gaps."""

import json

FIELDS = ["text", "price", "rating_double", "stock_int"]
NUMBERS = [0, 0, 1, 2, 3, -1, -2, 0.1, 0.3, 0.5, 0.7, 4.2, -0.1, -3.5, 10]


def random_rows(draw, count=60):
    def value(field):
        number = draw.choice(NUMBERS) if draw.random() < 0.7 else round(draw.uniform(-5, 12), 2)
        return round(number) if field.endswith("_int") else number

    return [{field: value(field) for field in FIELDS if draw.random() < 0.9} for _ in range(count)]


def random_formula(draw, depth):
    def part():
        return random_formula(draw, depth - 1)

    def condition():
        left = draw.choice(FIELDS) if draw.random() < 0.6 else part()
        return f"{left} {draw.choice(['<', '<=', '>', '>=', '==', '!='])} {random_formula(draw, 0)}"

    if depth == 0:
        return draw.choice([*FIELDS, "w", f"({draw.choice(NUMBERS)})"])
    forms = [
        lambda: f"{part()} {draw.choice('+-')} {part()}",
        lambda: f"{part()} {draw.choice('**/')} {part()}",
        lambda: f"{draw.choice('--!')}{part()}",
        lambda: f"{draw.choice(['min', 'max'])}({part()}, {part()})",
        lambda: f"{draw.choice(['abs', 'sqrt', 'ln', 'log10'])}({draw.choice(['', '1 + abs'])}({part()}))",
        lambda: f"exp(min({part()}, 3))",
        lambda: f"pow({part()}, {draw.choice([2, 3, 0.5, -1])})",
        condition,
        lambda: f"{condition()} ? {part()} : {part()}",
        lambda: f"{part()} ? {part()} : {part()}",
        lambda: f"{condition()} {draw.choice(['&&', '||'])} {part()}",
    ]
    return f"({draw.choice(forms)()})"


def random_model(draw):
    """The text of a model.json."""
    formula = f"w * {random_formula(draw, draw.randint(1, 3))} - {random_formula(draw, draw.randint(1, 3))}"
    training = {"first_id": 1, "last_id": len(FIELDS), "labels": [0, 1], "lowest_score": 0, "columns": FIELDS}
    features = [{"id": number, "name": name} for number, name in enumerate(FIELDS, 1) if name in formula]
    model = {"format": 1, "model": "formula", "fitness": "ndcg@10", "training": training, "formula": formula}
    return json.dumps(model | {"parameters": {"w": draw.choice([0.3, 1.5, -2.0])}, "features": features})
