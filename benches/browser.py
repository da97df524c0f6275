"""Times the CPU engine in Chromium beside the native one. Run it with `scripts/web bench`.

Both sides step the ladder's soup on one thread. They take turns, and the best median of each is kept.
"""

import json
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator

from visit import CONTEXT, ROOT, WEBGL, Tab, chromium

ROUNDS = 3
BROWSER = "WebAssembly SIMD"
OTHER_RULES = ("B36/S23", "B3678/S34678", "/2/3")
PREFIXES = {"k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12}

# A timing is an instruction set, the side of a grid, and cell updates a second.
Timing = tuple[str, int, float]


def time_natively() -> Iterator[Timing]:
    command = ["cargo", "bench", "--quiet", "--locked", "--bench", "vector_widths"]
    for line in subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout.splitlines():
        result = json.loads(line)
        yield result["instructions"], result["side"], result["cells_per_second"]


def time_in_chromium(rule: str = "B3/S23") -> Iterator[Timing]:
    """Runs the page's own Compare panel, and reads its table."""
    with chromium(*WEBGL).new_context(**CONTEXT) as context:
        tab = Tab(context.new_page()).go(f"#v=1&soup=0.5&size=8x8&rule={rule}")
        tab.wait_for(f"Rule {rule}")
        tab.do("Compare the engines")
        tab.wait_for("Comparing")
        tab.until(lambda: "Comparing" not in tab.text(), "the end of the comparison")
        tab.do("Copy the comparison")
        table = tab.until(lambda: tab.page.evaluate("navigator.clipboard.readText()"), "the table")
    assert f"{rule}, 50% soup" in table, table
    for side, number, prefix in re.findall(r"(\d+)x\d+ +CPU, 1 thread +([\d.]+) ?([kMGT])", table):
        yield BROWSER, int(side), float(number) * PREFIXES[prefix]


def main() -> None:
    best: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for _ in range(ROUNDS):
        for name, side, rate in [*time_natively(), *time_in_chromium()]:
            best[name][side] = max(best[name][side], rate)

    sides = sorted(best[BROWSER])
    print(f"{'Updates a second':<24}" + "".join(f"{side:>9}²" for side in sides))
    for name, rates in best.items():
        print(f"{name:<24}" + "".join(f"{rates[side] / 1e9:>8.1f} G" for side in sides))
    # On x86-64 the compiler turns the portable code into SSE2.
    narrow = "NEON" if "NEON" in best else "portable"
    shares = (best[BROWSER][side] / best[narrow][side] for side in sides)
    print(f"{'Browser over ' + narrow:<24}" + "".join(f"{share:>10.0%}" for share in shares))
    print("The aim is 50% of the native rate with vectors of the same 128 bits.")
    for rule in OTHER_RULES:
        rates = {side: rate for _, side, rate in time_in_chromium(rule)}
        print(f"{rule + ' over Life':<24}" + "".join(f"{rates[side] / best[BROWSER][side]:>10.0%}" for side in sides))


if __name__ == "__main__":
    main()
