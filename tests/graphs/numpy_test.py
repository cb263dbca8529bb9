"""Seeded random expressions on the reference back end, against numpy's float32.

Usage: numpy_test.py ROWFLOW
"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

try:
    import numpy as np
except ImportError:
    print("skipped: there is no numpy")
    sys.exit(77)

HEIGHT, WIDTH, RADIUS = 9, 13, 3
PARAMETER = np.float32(1.7)


def divide(a, b):
    return a / (b + np.float32(0))


def half_up(a):
    return np.floor(a.astype(np.float64) + 0.5).astype(np.float32)


OPERATIONS = {
    "({} + {})": np.add,
    "({} - {})": np.subtract,
    "({} * {})": np.multiply,
    "({} / {})": divide,
    "({} % {})": lambda a, b: a - b * np.floor(divide(a, b)),
    "(-{})": np.negative,
    "abs({})": np.abs,
    "floor({})": np.floor,
    "round({})": half_up,
    "sqrt({})": np.sqrt,
    "min({}, {})": np.fmin,
    "max({}, {})": np.fmax,
    "clamp({}, {}, {})": lambda a, low, high: np.fmin(np.fmax(a, low), high),
    "mix({}, {}, {})": lambda a, b, t: a + (b - a) * t,
    "where({} < {}, {}, {})": lambda a, b, c, d: np.where(a < b, c, d),
    "where({} >= {} or not {}, {}, 7)": lambda a, b, c, d: np.where((a >= b) | (c == 0), d, 7),
    "(({} != {} and {}) * 9)": lambda a, b, c: ((a != b) & (c != 0)) * 9,
}


def leaf(draw, padded):
    """A text, and its values."""
    rows, columns = np.indices((HEIGHT, WIDTH))
    plain = {"x": columns, "y": rows, "width": WIDTH, "k": PARAMETER, "3": 3, "0.3": 0.3, "0": 0}
    if draw.random() < 0.3:
        name = draw.choice(sorted(plain))
        return name, np.broadcast_to(plain[name], rows.shape)
    dx, dy = (draw.randint(-RADIUS, RADIUS) for _ in range(2))
    channel = draw.randrange(3)
    values = padded[rows + RADIUS + dy, columns + RADIUS + dx, channel]
    return f"v[{dx}, {dy}].{'rgb'[channel]}", values


def formula(draw, padded, depth):
    if depth == 0:
        text, values = leaf(draw, padded)
    else:
        pattern = draw.choice(sorted(OPERATIONS))
        operands = [
            formula(draw, padded, draw.randrange(depth)) for _ in range(pattern.count("{}"))
        ]
        text = pattern.format(*(text for text, _ in operands))
        values = OPERATIONS[pattern](*(values for _, values in operands))
    return text, np.asarray(values, np.float32)


def is_right(draw, folder):
    depth = draw.choice([np.uint8, np.uint16])
    white = np.iinfo(depth).max
    pixels = np.random.RandomState(draw.randrange(1 << 31)).randint(
        0, white + 1, (HEIGHT, WIDTH, 3)
    )
    np.save(folder / "in.npy", pixels.astype(depth))
    border, mode = draw.choice([("replicate", "edge"), ("reflect", "reflect")])
    text, values = formula(draw, np.pad(pixels, [(RADIUS, RADIUS)] * 2 + [(0, 0)], mode), 4)

    is_float = draw.random() < 0.5
    options = f"border={border}" + (", format=grayf32" if is_float else "")
    chain = f"expr('{text} + 0 * k', k={PARAMETER}, {options})"
    command = [sys.argv[1], "run", chain, "in.npy", "-o", "out.npy", "--backend", "reference"]
    subprocess.run([*command, "--force"], cwd=folder, check=True, capture_output=True)
    ours = np.load(folder / "out.npy").reshape(values.shape)
    theirs = values if is_float else half_up(np.nan_to_num(values, nan=0)).clip(0, white)
    if not np.array_equal(ours, theirs, equal_nan=True):
        print(f"{chain} gives\n{ours}\nand numpy\n{theirs}")
        return False
    return True


def main():
    draw = random.Random(1)
    with tempfile.TemporaryDirectory() as folder, np.errstate(all="ignore"):
        wrong = sum(not is_right(draw, Path(folder)) for _ in range(200))
    print(f"{wrong} of 200 expressions are wrong")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
