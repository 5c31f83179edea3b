#!/usr/bin/env python3
"""A small simulator: a footbridge that sways under a walker, and a tuned mass damper that is to calm it.

Its last line has the deck's peak acceleration in m/s², and the damper's stroke less its limit in mm.
"""

import argparse
import math

DECK_MASS = 20_000  # kg
DECK_FREQUENCY = 1.9  # Hz
DECK_DAMPING = 0.005
WALKER_FORCE = 280  # N
BLOCK_MASS = 50  # kg
STROKE_LIMIT = 3.5  # mm
# A spring's own damping ratio, and how much it stiffens with each metre of stroke, squared.
SPRINGS = {"steel coil": (0.002, 0), "rubber": (0.06, 900), "air": (0.02, 200)}
PACES = [1.6 + 0.05 * step for step in range(13)]  # Hz
STEP = 0.01  # s
DURATION = 20  # s


def walk(pace: float, mass: float, stiffness: float, dashpot: float, spring: str) -> tuple[float, float]:
    """The peak acceleration and the peak stroke, by semi-implicit Euler steps."""
    own_damping, stiffening = SPRINGS[spring]
    dashpot += 2 * own_damping * math.sqrt(stiffness * mass)
    omega = 2 * math.pi * DECK_FREQUENCY
    deck = deck_speed = damper = damper_speed = peak_acceleration = peak_stroke = 0.0
    for step in range(round(DURATION / STEP)):
        stroke = damper - deck
        pull = stiffness * stroke * (1 + stiffening * stroke**2) + dashpot * (damper_speed - deck_speed)
        force = pull + WALKER_FORCE * math.sin(2 * math.pi * pace * step * STEP)
        acceleration = force / DECK_MASS - omega**2 * deck - 2 * DECK_DAMPING * omega * deck_speed
        deck_speed += STEP * acceleration
        damper_speed -= STEP * pull / mass
        deck += STEP * deck_speed
        damper += STEP * damper_speed
        peak_acceleration = max(peak_acceleration, abs(acceleration))
        peak_stroke = max(peak_stroke, abs(stroke))
    return peak_acceleration, peak_stroke


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--blocks", type=int, required=True, help=f"of {BLOCK_MASS} kg")
    parser.add_argument("--stiffness", type=float, required=True, help="N/m")
    parser.add_argument("--dashpot", type=float, required=True, help="N s/m")
    parser.add_argument("--spring", choices=SPRINGS, required=True)
    parser.add_argument(
        "--with-mass", action="store_true", help="print the damper's mass as a second objective"
    )
    given = parser.parse_args()
    mass = BLOCK_MASS * given.blocks
    peaks = [walk(pace, mass, given.stiffness, given.dashpot, given.spring) for pace in PACES]
    acceleration, stroke = map(max, zip(*peaks, strict=True))
    print(f"simulated {len(PACES)} paces")
    print(acceleration, *([mass] if given.with_mass else []), 1000 * stroke - STROKE_LIMIT)


if __name__ == "__main__":
    main()
