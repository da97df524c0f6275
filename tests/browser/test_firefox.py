"""The page in Firefox, which Playwright cannot drive as Debian builds it."""

import base64
import io
import os
import re
import shutil
import subprocess
import time
import unittest
import unittest.mock
from pathlib import Path

from marionette_driver import By
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from PIL import Image

from test_embedding import RED, TALL, viewer, with_script
from visit import PATIENCE, address, folder, native

PROGRAM = shutil.which(os.environ.get("FIREFOX", "firefox-esr"))
PAGE_TEXT = "return [...document.querySelectorAll('p')].map((line) => line.textContent).join(' ')"


def version():
    return int(re.search(r"\d+", subprocess.check_output([PROGRAM, "--version"], text=True))[0]) if PROGRAM else 0


@unittest.skipIf(version() < 153, "needs Firefox 153, for JavaScript Promise Integration")
class Firefox(unittest.TestCase):
    def setUp(self):
        # Without a screen it has no WebGL.
        screen = subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True)
        self.enterContext(screen)
        self.addCleanup(screen.terminate)
        self.enterContext(unittest.mock.patch.dict(os.environ, DISPLAY=":" + screen.stdout.readline().strip()))
        self.browser = Marionette(
            bin=PROGRAM,
            port=0,
            prefs={"webgl.force-enabled": True},
            gecko_log=str(Path(folder().name) / "firefox.log"),
            startup_timeout=PATIENCE,
        )
        self.addCleanup(self.browser.cleanup)
        self.browser.start_session()

    def until(self, condition, wanted):
        deadline = time.monotonic() + PATIENCE
        while not (outcome := condition()):
            self.assertLess(time.monotonic(), deadline, f"{wanted}: {self.browser.execute_script(PAGE_TEXT)}")
            time.sleep(0.05)
        return outcome

    def wait_for(self, pattern):
        self.until(lambda: re.search(pattern, self.browser.execute_script(PAGE_TEXT)), pattern)

    def type(self, keys):
        self.browser.actions.sequence("key", "keyboard").send_keys(keys).perform()

    def count_red(self):
        picture = Image.open(io.BytesIO(base64.b64decode(self.browser.screenshot(full=False)))).convert("RGB")
        return sum(count for count, colour in picture.getcolors(1 << 24) if colour == RED)

    def test_it_steps_as_the_native_program_keeps_work_and_runs_a_viewer(self):
        link = "#v=1&soup=0.4&seed=7&rule=B36/S23:T530,200"
        self.browser.navigate(address() + link)
        self.wait_for(r"Generation 0\. Population [1-9]")
        self.type(Keys.TAB)
        self.wait_for(rf"Generation 100\. Population {native('run', link, '-g', 100)['population']:,}\.")

        canvas = self.browser.find_element(By.ID, "screen")
        self.browser.actions.sequence("pointer", "mouse").pointer_move(150, 0, origin=canvas).click().perform()
        self.until(lambda: self.browser.title.startswith("*"), "an edit")
        # The page asks before it is left for as long as the edit is in no recovery file.
        risks_loss = "return !dispatchEvent(new Event('beforeunload', {cancelable: true}))"
        self.until(lambda: not self.browser.execute_script(risks_loss, sandbox=None), "a recovery file")
        self.browser.refresh()
        self.wait_for("unsaved work to restore")

        self.browser.navigate(with_script(viewer("ZOOM 20 COLOR ALIVE Red STOP 8 TRACK 1/4 1/4") + TALL))
        self.until(lambda: self.count_red() == 2000, "the picture")
        shadow = self.browser.find_element(By.TAG_NAME, "life-scope").shadow_root
        shadow.find_element(By.CSS_SELECTOR, "button").click()
        self.until(lambda: not shadow.find_element(By.CSS_SELECTOR, "canvas").is_displayed(), "the frame")
        self.until(lambda: self.count_red() > 1500, "the cells")
        self.browser.actions.sequence("wheel", "wheel").scroll(100, 100, 0, 50).perform()
        self.until(lambda: self.browser.execute_script("return scrollY") > 0, "scrolling")
