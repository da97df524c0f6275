"""Lists what a glider makes of a beehive, along every lane."""

import lifescope as ls

glider = ls.Pattern("bo$2bo$3o!")
beehive = ls.Pattern("xs6_696")
missed = {"xq4_153": 1, "xs6_696": 1}

# A beehive is symmetric, so the other directions and its other orientation give only mirror images.
for lane in range(-12, 13):
    crash = ls.Simulator(glider | beehive.shift(15 + lane, 15))
    verdict = crash.run_until_stable()
    assert verdict is not None
    # The last object may still be taking shape when the population has settled.
    crash.step(120)
    objects = crash.objects()
    if objects != missed:
        names = ", ".join(f"{count} {ls.name_of(code) or code}" for code, count in objects.items())
        print(f"lane {lane:3}: {names or 'nothing'}, from generation {verdict.since}")
