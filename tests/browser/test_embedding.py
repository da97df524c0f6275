"""Viewers within the pages of another site."""

import re
from urllib.parse import quote

from test_keeping import hand_over
from test_touching import PHONE
from visit import NEITHER, REQUESTS, Tab, Visit, address, host_page

RED = (255, 0, 0)
GLIDER = "x = 3, y = 3\nbo$2bo$3o!"
TALL = "<div style='height: 5000px'></div>"


def with_script(html):
    return host_page(f"<script defer src='{address()}embed.js'></script>{html}")


def viewer(script, cells=GLIDER):
    return f"<life-scope>{cells} [[ WIDTH 300 HEIGHT 200 {script} ]]</life-scope>"


def frame_texts(tab):
    frames = [frame for frame in tab.page.frames[1:] if not frame.is_detached()]
    return [" ".join(frame.locator("p").all_text_contents()) for frame in frames]


def wait_in_frames(tab, pattern, count=1):
    return tab.until(lambda: sum(bool(re.search(pattern, text)) for text in frame_texts(tab)) == count, pattern)


def generation(tab):
    found = re.search(r"Generation ([\d,]+)", " ".join(frame_texts(tab)))
    return int(found[1].replace(",", "")) if found else 0


def scrolled(tab):
    return tab.page.evaluate("scrollY")


def downloads():
    return sum(path.endswith(".wasm") for path in REQUESTS)


class Viewers(Visit):
    def test_a_still_picture_shows_without_the_program_which_then_obeys_the_script(self):
        tab = self.browse()
        before = downloads()
        tab.page.goto(with_script(viewer("ZOOM 20 COLOR ALIVE Red STOP 8 TRACK 1/4 1/4")))
        tab.until(lambda: tab.count_pixels(RED) == 5 * 20 * 20, "the picture")
        self.assertEqual((downloads(), len(tab.page.frames)), (before, 1))

        tab.page.get_by_role("button", name="Run").click()
        wait_in_frames(tab, r"Paused. Generation 8\. Population 5")
        tab.until(lambda: tab.page.locator("canvas").is_hidden() and tab.count_pixels(RED) > 1500, "the cells")
        with self.context.expect_page() as opened:
            tab.click(280, 180)
        Tab(opened.value).wait_for("Population 5")

    def test_markup_for_lifeviewer_becomes_viewers_and_its_text_stays_text(self):
        text = "#N &lt;img src=x&gt;<br>x = 1, y = 1<br>o!<br>[[ ZOOM 10 COLOR ALIVE 255 0 0 HEIGHT 100 ]]"
        html = (
            "<meta name=LifeViewer content='viewer textarea 30 hide'>"
            f"<div class=viewer><textarea>{text.replace('<br>', chr(10))}</textarea><canvas width=200></canvas></div>"
        )
        forum = f"<div class=rle><code>{text}</code></div><div class=codebox><code>{text}</code></div>"
        other_code = "<div class=codebox><code>print(1)</code></div>"
        tab = self.browse()
        for page, count in ((html, 1), (forum + other_code, 2)):
            tab.page.goto(with_script(page))
            tab.until(lambda count=count: tab.count_pixels(RED) == count * 100, "the pictures")
            self.assertEqual([tab.page.locator(tag).count() for tag in ("life-scope", "img")], [count, 0])
        with self.context.expect_page() as opened:
            tab.page.get_by_role("link", name="Open in Lifescope").first.click()
        whole = Tab(opened.value)
        whole.until(lambda: whole.page.title() == "<img src=x> - Lifescope", "the pattern")

    def test_text_reads_as_editors_leave_it_and_may_come_later_or_be_edited(self):
        script = "[[ ZOOM 10 COLOR 1 255 0 0 COLOR ALIVE No such HEIGHT 100 ]]"
        texts = ("X = 1, Y = 1, RULE = B3/S23 o!", "<p>x = 1, y = 1, rule = B3/S23</p><p>o!</p>")
        html = "".join(f"<life-scope>{text} {script}</life-scope>" for text in texts)
        html += f"<life-scope hidden>o! {script}</life-scope><div class=codebox><code>OK!</code></div>"
        tab = self.browse()
        tab.page.goto(with_script(html))
        tab.until(lambda: tab.count_pixels(RED) == 200, "the pictures")
        post = f"<div class=rle><code>2o! {script}</code><button onclick='updateViewer(this)'>Show</button></div>"
        tab.page.evaluate("(post) => document.body.insertAdjacentHTML('beforeend', post)", post)
        tab.until(lambda: tab.count_pixels(RED) == 400, "the new picture")
        self.assertEqual(tab.page.locator("life-scope").count(), 4)
        tab.page.locator(".rle code").evaluate("(code) => code.textContent = '2o$2o!'")
        tab.page.get_by_role("button", name="Show").click()
        wait_in_frames(tab, "Population 4")

    def test_fifty_viewers_share_one_download_and_only_those_in_view_start(self):
        tab = self.browse(viewport={"width": 400, "height": 390})
        before = downloads()
        tab.page.goto(with_script(50 * viewer("AUTOSTART STOP 4")))
        wait_in_frames(tab, "Paused. Generation 4", 2)
        for place, count in ((3005, 4), (6005, 6), (9005, 6)):
            tab.page.evaluate(f"scrollTo(0, {place})")
            last = tab.page.locator("life-scope").nth(place // 200 + 1).locator("canvas")
            tab.until(last.is_hidden, "a frame")
            wait_in_frames(tab, "Generation", count)
        self.assertEqual((downloads() - before, len(tab.page.frames)), (1, 7))

    def test_copied_embed_code_shows_the_pattern(self):
        tab = self.browse().go("#v=1&preset=block&live=ff0000&view=0_0_60x60")
        tab.wait_for("Population 4")
        tab.do("Copy embed code")
        tab.wait_for("Copied HTML")
        tab.page.goto(host_page(tab.page.evaluate("navigator.clipboard.readText()")))
        tab.until(lambda: tab.count_pixels(RED) > 100, "the picture")


class Frames(Visit):
    def embed(self, link, attributes="", **options):
        tab = self.browse(**options)
        frame = f"<iframe width=380 height=400 style='border: 0' src='{address()}?embed#v=1&{link}' {attributes}>"
        tab.page.goto(host_page(f"<div style='height: 300px'></div>{frame}</iframe>{TALL}"))
        return tab

    def test_the_wheel_and_the_keys_scroll_the_outer_page_until_the_viewer_is_chosen(self):
        tab = self.embed("preset=block&live=ff0000&view=0_0_40x40")
        size = tab.until(lambda: tab.count_pixels(RED), "the cells")
        tab.page.mouse.move(100, 400)
        tab.page.mouse.wheel(0, 40)
        tab.until(lambda: scrolled(tab) == 40, "scrolling")

        tab.click(100, 400)
        tab.until(lambda: tab.page.mouse.wheel(0, -100) or tab.count_pixels(RED) > 2 * size, "a zoom")
        self.assertEqual(scrolled(tab), 40)
        tab.press("Escape")
        tab.until(lambda: tab.page.mouse.wheel(0, -40) or scrolled(tab) == 0, "scrolling back")
        tab.click(100, 400)
        tab.press("PageDown")
        tab.until(lambda: scrolled(tab) > 300, "a page")

    def test_a_finger_scrolls_the_outer_page_until_it_has_tapped(self):
        tab = self.embed("preset=block&live=ff0000&view=0_0_40x40", **PHONE)
        tab.until(lambda: tab.count_pixels(RED), "the cells")
        # The finger rests before it is lifted, so the page does not glide on.
        tab.touch([(100, 600)], [(100, 570)], [(100, 540)], *(8 * [[(100, 539)]]))
        place = tab.until(lambda: scrolled(tab), "scrolling")
        tab.touch([(100, 400)])
        tab.frames(10)
        place = scrolled(tab)
        tab.touch([(10, 400)], [(100, 390)], [(370, 350)])
        tab.until(lambda: tab.count_pixels(RED) == 0, "a pan")
        self.assertEqual(scrolled(tab), place)

    def test_it_rests_while_it_is_out_of_view_and_stores_nothing(self):
        tab = self.embed("preset=blinker&run=1&speed=100000")
        tab.until(lambda: generation(tab), "a run")
        tab.page.evaluate("scrollTo(0, 3000)")
        tab.frames(10)
        before = generation(tab)
        started = tab.page.evaluate("performance.now()")
        tab.page.wait_for_timeout(4000)
        tab.page.evaluate("scrollTo(0, 0)")
        tab.until(lambda: generation(tab) > before, "the run to go on")
        after = generation(tab)
        # Had it run on, it would have stepped for all of that time.
        self.assertLess(after - before, 100 * (tab.page.evaluate("performance.now()") - started - 2000))
        self.assertEqual(tab.page.frames[1].evaluate("indexedDB.databases()"), [])

    def test_it_saves_and_takes_a_rule_file(self):
        tab = self.browse().go("?embed#v=1&rle=" + quote(GLIDER))
        tab.wait_for("Population 5")
        hand_over(tab, "drop", "Mine.rule", b"@RULE Mine\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n")
        tab.wait_for("Rule Mine")
        tab.click(500, 400)
        self.assertIn("rule = Mine", tab.download("Save as", "mine.rle").read_text())
        self.assertEqual(tab.stored(), {})

    def test_a_sandbox_that_is_too_tight_is_named(self):
        wait_in_frames(self.embed("preset=block", "sandbox=allow-scripts"), "needs allow-same-origin")


class OldBrowsers(Visit):
    flags = NEITHER

    def test_a_browser_that_cannot_run_it_keeps_the_picture(self):
        for before, cause in ((None, "needs WebGPU or WebGL2"), ("delete WebAssembly.Suspending", "cannot run")):
            tab = self.browse(before)
            tab.page.goto(with_script(viewer("AUTOSTART ZOOM 10 Y 3 COLOR ALIVE Red HEIGHT 400")))
            tab.until(tab.page.get_by_text(cause).is_visible, cause)
            self.assertEqual((tab.count_pixels(RED), len(tab.page.frames)), (500, 1))
