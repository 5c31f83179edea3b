"""The guides' Python works with the installed package, and gives what the guides say."""

import pytest
from guides import code_of, guides_in, link_checkout

# Each runs after its guide's code, and sees its names. A guide without an entry need only run.
OUTCOMES = {
    "delivery-day": "assert len(plan.unassigned) == 0 and open('table.url').read().count(';') == 150",
    "many-instances": "assert batch.orders.shape == (50, 40) and batch.orders.min() == 0",
    "own-objective": "assert light.success and len(both.front) > 3",
    "pen-strokes": """
assert sorted(entries // 2) == list(range(200)) and (entries // 2 == tour.order[2::2] // 2).all()
assert pen_up(ordered) < pen_up(strokes) / 10
""",
    "similarity": "assert np.count_nonzero(np.diff(group[order])) == 4",
}


@pytest.mark.parametrize("guide", guides_in("python"))
def test_a_guides_python_works(python, tmp_path, guide):
    link_checkout(tmp_path)
    python(code_of(guide, "python") + OUTCOMES.get(guide, ""))


def test_every_outcome_has_its_guide():
    assert OUTCOMES.keys() <= set(guides_in("python"))
