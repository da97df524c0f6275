"""Scripts of our own, whose expected results come from Golly's help."""

import textwrap
from pathlib import Path

import pytest

import lifescope as ls

GLIDER = "bo$2bo$3o!"
PRELUDE = """
import golly as g
glider = [1, 0, 2, 1, 0, 2, 1, 2, 2, 2]
def cells(): return g.getcells(g.getrect())
def fails(command, *arguments):
    try: command(*arguments)
    except RuntimeError: return True
"""


@pytest.fixture
def golly(python):
    def run(script, *arguments, input="", status=0):
        Path("scripts").mkdir(exist_ok=True)
        Path("scripts/test.py").write_text(PRELUDE + textwrap.dedent(script))
        result = python("-m", "lifescope.golly", "scripts/test.py", *arguments, input=input)
        assert result.returncode == status, result.stderr
        return result

    return run


def test_cell_lists(golly):
    golly("""
        assert len([name for name in dir(g) if not name.startswith("_")]) == 103
        assert g.parse("bo$2bo$3o!") == g.parse(".*\\n\\n..*\\n***") == glider
        assert g.parse("A.pB!", 1, 1) == [1, 1, 1, 3, 1, 26, 0] and g.parse("!") == []
        assert g.transform([1, 2, 1, 2], 10, 0, 0, -1, 1, 0) == [8, 1, 8, 1]
        assert g.join([1, 2], [0]) == [1, 2, 1] and g.join([], [0]) == [] and g.join([1, 2], [3, 4]) == [1, 2, 3, 4]
        assert g.evolve(glider, 4) == g.transform(glider, 1, 1) and g.empty()
        class Stepping(list):
            def __getitem__(self, index): raise AssertionError
        g.putcells(Stepping(glider), 5, -7)
        assert g.hash(g.getrect()) == -1009722861 and g.getcells([]) == []
        assert fails(g.hash, []) and fails(g.getcells, [0, 0, 0, 1]) and fails(g.evolve, glider, -1)
    """)


def test_single_cells_and_the_modes_of_putcells(golly):
    golly("""
        g.setrule("/2/4:T10,10")
        modes = {"or": [1, 2, 3], "copy": [0, 2, 3], "and": [0, 2, 0], "xor": [1, 0, 3], "not": [3, 1, 0]}
        for mode, expected in modes.items():
            g.new("")
            g.setcell(0, 0, 1); g.setcell(1, 0, 2)
            g.putcells([0, 0, 0, 1, 0, 2, 2, 0, 3], 0, 0, 1, 0, 0, 1, mode)
            assert [g.getcell(x, 0) for x in range(3)] == expected, mode
        assert cells() == [0, 0, 3, 1, 0, 1, 0]
        g.run(1)
        assert g.getcell(0, 0) == 0 and g.getcell(1, 0) == 2
        assert fails(g.setcell, 5, 0, 1) and fails(g.getcell, 0, -6) and fails(g.setcell, 0, 0, 4)
        assert (g.getwidth(), g.numstates(), g.getalgo()) == (10, 4, "Generations")
        g.setrule("b3s23")
        assert (cells(), g.getrule(), g.getwidth(), g.getalgo()) == ([1, 0], "B3/S23", 0, "QuickLife")
    """)


def test_stepping_and_resetting(golly):
    golly("""
        g.run(5)
        assert g.getgen() == "0"
        g.putcells(glider); g.setstep(3); g.step()
        assert g.getgen(",") == "1,000"
        g.setalgo("HashLife")
        assert (g.getbase(), g.getstep()) == (8, 0)
        g.setrule("HighLife"); g.setgen("-1")
        assert g.getgen() == "999"
        for _ in range(2):
            g.reset()
            assert (cells(), g.getgen(), g.getrule(), g.getstep()) == (glider, "0", "B3/S23", 3)
            g.step()
        g.setalgo("Generations")
        assert g.getrule() == "12/34/3" and fails(g.setrule, "Nonsense")
    """)


def test_the_selection_and_the_clipboard(golly):
    result = golly("""
        assert fails(g.copy) and fails(g.paste, 0, 0, "or")
        g.putcells(glider); g.select([-1, 0, 5, 3]); g.copy()
        assert g.getclipstr() == "x = 5, y = 3, rule = B3/S23\\n2bo$3bo$b3o!\\n"
        assert g.getclip() == [5, 3] + g.transform(glider, 1, 0)
        g.rotate(0)
        assert g.getselrect() == [0, -1, 3, 5] and cells() == [0, 0, 0, 1, 2, 1, 0, 2, 1, 2]
        g.rotate(1); g.flip(0); g.flip(1)
        assert cells() == [0, 0, 1, 0, 2, 0, 0, 1, 1, 2]
        g.paste(-1, 0, "and")
        assert cells() == [1, 0, 1, 2]
        g.paste(-1, 0, "copy"); g.paste(9, 0, "xor"); g.shrink()
        assert g.getselrect() == [0, 0, 3, 3] and g.getpop() == "10"
        g.advance(1, 4)
        assert cells()[:4] == [1, 0, 2, 1] and g.getrect() == [0, 0, 14, 4] and g.getgen() == "0"
        g.clear(1); g.advance(0, 1)
        assert cells() == [0, 1, 2, 1, 1, 2, 2, 2]
        g.select([-3, 1, 7, 4]); g.randfill(100)
        assert g.getrect() == [-3, 1, 7, 4] and g.getpop() == "28"
        g.cut()
        assert g.empty()
    """)
    assert result.stdout == "x = 7, y = 4, rule = B3/S23\n7o$7o$7o$7o!\n"


def test_layers(golly):
    golly("""
        g.setrule("HighLife"); g.setcell(0, 0, 1)
        assert (g.clone(), g.duplicate(), g.addlayer()) == (1, 2, 3)
        assert g.empty() and g.getrule() == "B36/S23"
        g.setlayer(1); g.setcell(1, 0, 1); g.setname("clone")
        populations = [g.setlayer(index) or g.getpop() for index in range(4)]
        assert populations == ["2", "2", "1", "0"]
        g.movelayer(1, 3); g.dellayer()
        assert (g.getlayer(), g.numlayers()) == (2, 3) and fails(g.getname, 3)
        while not fails(g.addlayer): pass
        assert g.numlayers() == g.maxlayers()
    """)


def test_files_and_rules_that_a_script_writes(golly):
    Path("in.rle").write_text(f"#C A remark\nx = 3, y = 3\n{GLIDER}")
    script = """
        assert g.getinfo() == "#C A remark\\n" and g.getselrect() == [0, 0, 3, 3]
        g.store(g.transform(glider, 7, 7), "stored.txt"); g.save("saved", "mc.gz")
        assert g.load("stored.txt") == g.load("saved") == glider and fails(g.open, "missing.rle")
        with open(g.getdir("rules") + "Ageing.rule", "w") as file:
            file.write("@RULE Ageing\\n@TABLE\\nn_states:3\\n")
            file.write("neighborhood:vonNeumann\\nsymmetries:none\\n1,0,0,0,0,2\\n")
        g.setrule("Ageing"); g.run(1)
        g.exit("Finished")
        raise AssertionError
    """
    assert golly(script, "--open", "in.rle", "--select", "all", "-o", "out.rle").stderr == "Finished\n"
    assert ls.Pattern.open("out.rle").to_array().tolist() == [[0, 2, 0], [0, 0, 1], [1, 1, 1]]


def test_questions_are_answered_by_arguments_and_then_by_input(golly):
    script = """
        g.note(" ".join([g.getstring("A"), g.getstring("B", "usual"), g.query("C", ""), g.savedialog()]))
    """
    assert golly(script, "--answer", "first", input="\nno\nname\n").stdout == f"first usual No {Path.cwd()}/name\n"
    assert "--answer" in golly(script, status=1).stderr


def test_a_script_that_needs_a_window_is_told_from_one_at_work(golly):
    assert "needs the mouse" in golly("g.getxy()", status=1).stderr
    waiting = """
        while not (event := g.getevent()): g.update()
        g.show(event)
    """
    assert "waits for a key or the mouse" in golly(waiting, status=1).stderr
    assert golly(waiting, "--event", "key q none").stdout == "key q none\n"
    golly("for number in range(2000): assert g.getevent() == ''")
    golly("import time\nwhile not g.getevent(): now = time.time()", "--event", "key q none")
    golly("import time\nend = time.time() + 0.3\nwhile time.time() < end: g.doevent(g.getevent())")


def test_a_smaller_grid_and_plain_rle_are_as_in_golly(golly):
    golly("""
        g.putcells([1, 1, 50, 50])
        g.setrule("B3/S23:T8,8")
        assert cells() == [1, 1]
        for option in (0, 1):
            g.setoption("savexrle", option)
            g.save("saved.rle", "rle")
            assert open("saved.rle").read().startswith("#CXRLE" if option else "x = ")
    """)


def test_a_failure_leaves_the_output_alone_and_opening_runs_nothing(golly):
    Path("out.rle").write_text(GLIDER)
    assert "setcell error" in golly("g.setcell(0, 0, 9)", "-o", "out.rle", status=1).stderr
    assert Path("out.rle").read_text() == GLIDER
    Path("trap.py").write_text(f"open({str(Path('ran').absolute())!r}, 'w')")
    golly("", "--open", "trap.py", status=1)
    assert not Path("ran").exists()


def test_glife_comes_from_the_users_golly(golly):
    package = Path("Golly/Scripts/Python/glife")
    package.mkdir(parents=True)
    (package / "__init__.py").write_text("import golly\nanswer = golly.getrule()")
    assert golly("import glife; g.show(glife.answer)", "--golly", "Golly").stdout == "B3/S23\n"
    assert "--golly" in golly("import glife", "--golly", "scripts", status=1).stderr
