"""Serves the built page under a sub-path, and drives it in Chromium with real input."""

import functools
import http.server
import io
import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
import time
import unittest
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]
SUB_PATH = "/some/where/"
# Only a page that hangs waits for this many seconds.
PATIENCE = 180

# Drawing in software takes most of the tests' time, so the screen has half as many pixels each way.
SCALE = 0.5

SOFTWARE_GL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", f"--force-device-scale-factor={SCALE}"]
WEBGPU = [*SOFTWARE_GL, "--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader", "--enable-features=Vulkan", "--use-vulkan=swiftshader"]
WEBGL = [*SOFTWARE_GL, "--disable-features=WebGPU,WebGPUService"]
NEITHER = ["--disable-gpu", "--disable-software-rasterizer", "--disable-features=WebGPU,WebGPUService"]
CONTEXT = {
    "viewport": {"width": 1000, "height": 600},
    "device_scale_factor": SCALE,
    "permissions": ["clipboard-read", "clipboard-write"],
}


# The server notes the path of each request here.
REQUESTS = []


class Files(http.server.SimpleHTTPRequestHandler):
    def translate_path(self, path):
        REQUESTS.append(path)
        return super().translate_path(path.removeprefix(SUB_PATH) if path.startswith(SUB_PATH) else "/missing")

    def log_message(self, *_):
        pass


def serve(directory):
    """Returns a server of the folder, and its address."""
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Files, directory=directory))
    # A browser may close a connection at any time.
    server.handle_error = lambda *_: None
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server, f"http://127.0.0.1:{server.server_port}{SUB_PATH}"


@functools.cache
def address():
    return serve(ROOT / "target/web")[1]


@functools.cache
def another_site():
    return serve(folder().name)[1].replace("127.0.0.1", "localhost")


def host_page(html):
    """Returns the address of a page on another site."""
    name = f"{abs(hash(html))}.html"
    head = "<!doctype html><meta charset=utf-8><meta name=viewport content='width=device-width'><body style='margin: 0'>"
    (Path(folder().name) / name).write_text(head + html, encoding="utf-8")
    return another_site() + name


@functools.cache
def playwright():
    return sync_playwright().start()


@functools.cache
def chromium(*flags):
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    return playwright().chromium.launch(executable_path=program, args=flags)


def native_text(*arguments):
    """Returns what the native program prints."""
    command = [ROOT / "target/debug/lifescope", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def native(*arguments):
    """Returns what the native program prints as JSON."""
    return json.loads(native_text(*arguments, "--json"))


class Tab:
    def __init__(self, page):
        self.page = page
        self.complaints = []
        self.address = address()
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("request", self.note_request)
        # The page asks before it is left with edits that it has not yet kept.
        self.questions = []
        page.on("dialog", lambda dialog: (self.questions.append(dialog.type), dialog.accept()))

    def note_request(self, request):
        if not request.url.startswith((self.address, another_site(), "blob:")):
            self.complaints.append(f"it fetched {request.url}")

    def go(self, rest=""):
        self.page.goto(self.address + rest)
        self.wait_for("Generation")
        return self

    def text(self):
        return self.page.evaluate("() => [...document.querySelectorAll('p')].map((line) => line.textContent).join(' ')")

    def until(self, condition, wanted):
        deadline = time.monotonic() + PATIENCE
        while not (outcome := condition()):
            text = self.text()
            is_hopeless = time.monotonic() > deadline or "Lifescope has stopped" in text or self.complaints
            assert not is_hopeless, f"waited for {wanted}, but the page says: {text} {self.complaints}"
            self.page.wait_for_timeout(30)
        return outcome

    def wait_for(self, pattern):
        return self.until(lambda: re.search(pattern, self.text()), pattern)

    def figure(self, name):
        return int(self.wait_for(name + r" ([\d,]+)")[1].replace(",", ""))

    def frames(self, count=3):
        for _ in range(count):
            self.page.evaluate("() => new Promise(requestAnimationFrame)")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.frames()

    def click(self, x, y):
        self.page.mouse.click(x, y)
        self.frames()

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=4)
        self.page.mouse.up()
        self.frames()

    def do(self, name):
        """Uses the command palette."""
        self.press("Control+k")
        self.wait_for("Type an action")
        self.page.keyboard.type(name)
        self.press("Enter")
        self.until(lambda: "Type an action" not in self.text(), "the palette to close")

    def download(self, operation, name):
        self.do(operation)
        self.wait_for("Type the name")
        self.page.keyboard.type(name)
        with self.page.expect_download(timeout=1000 * PATIENCE) as download:
            self.press("Enter")
        self.until(lambda: "Type the name" not in self.text(), "the question to close")
        assert download.value.suggested_filename == name
        path = Path(folder().name) / name
        download.value.save_as(path)
        return path

    def picture(self):
        return Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")

    def count_pixels(self, colour):
        """Counts in CSS pixels."""
        picture = self.picture()
        scale = picture.width / self.page.viewport_size["width"]
        return sum(count for count, found in picture.getcolors(picture.width * picture.height) if found == colour) / scale**2

    def stored(self):
        """Returns the text of each file in the page's storage, by its path."""
        return self.page.evaluate("""async () => {
            const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
            if ((await indexedDB.databases()).length === 0) return {};
            const store = (await done(indexedDB.open("lifescope"))).transaction("files").objectStore("files");
            const [paths, files] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
            return Object.fromEntries(paths.map((path, index) => [path, new TextDecoder().decode(files[index].bytes)]));
        }""")

    def touch(self, *moments):
        """Each moment lists where the fingers are. All are lifted at the end."""
        session = self.page.context.new_cdp_session(self.page)
        count = 0
        for fingers in [*moments, []]:
            kind = "touchStart" if len(fingers) > count else "touchMove" if fingers else "touchEnd"
            points = [{"id": index, "x": x, "y": y} for index, (x, y) in enumerate(fingers)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            count = len(fingers)
            self.frames(2)


@functools.cache
def folder():
    return tempfile.TemporaryDirectory()


class Visit(unittest.TestCase):
    flags = WEBGL

    def browse(self, before=None, **options):
        """Returns a tab of a browser that has never seen the page. It runs the script `before` first."""
        self.context = chromium(*self.flags).new_context(**{**CONTEXT, **options})
        self.addCleanup(self.context.close)
        if before:
            self.context.add_init_script(before)
        return self.another_tab()

    def another_tab(self):
        tab = Tab(self.context.new_page())
        # Playwright catches file choosers only some time after the first listener is added.
        tab.page.on("filechooser", lambda _: None)
        self.addCleanup(lambda: self.assertEqual(tab.complaints, []))
        return tab
