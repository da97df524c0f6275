"""The same jobs, with WebGPU and without."""

import base64
import gzip

from PIL import Image

from visit import NEITHER, WEBGL, WEBGPU, Visit, address, native, native_text

EMPTY = "#v=1&rle=x=0,y=0%0A!&view=0_0_60x40&live=ff00ff"
MAGENTA = (255, 0, 255)

LITTLE_MEMORY = "Object.defineProperty(Navigator.prototype, 'deviceMemory', {get: () => 0.008})"
KEEP_DEVICES = """
    window.devices = [];
    const requestDevice = GPUAdapter.prototype.requestDevice;
    GPUAdapter.prototype.requestDevice = async function (options) {
        devices.push(await requestDevice.call(this, options));
        return devices.at(-1);
    };
"""
COUNT_TEXTURES = """
    window.storing = new Set();
    const [create, destroy] = [GPUDevice.prototype.createTexture, GPUTexture.prototype.destroy];
    GPUDevice.prototype.createTexture = function (options) {
        const texture = create.call(this, options);
        if (texture.usage & GPUTextureUsage.STORAGE_BINDING) storing.add(texture);
        return texture;
    };
    GPUTexture.prototype.destroy = function () {
        storing.delete(this);
        destroy.call(this);
    };
"""
LOSE_CONTEXT = """async () => {
    const loser = document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context");
    loser.loseContext();
    await new Promise((resolve) => setTimeout(resolve, 500));
    loser.restoreContext();
}"""
COUNT_KERNELS = """() => {
    globalThis.kernels = 0;
    const set = WebAssembly.Table.prototype.set;
    WebAssembly.Table.prototype.set = function (index, value) {
        set.call(this, index, value);
        kernels += typeof value === "function";
    };
}"""
COMPILE = """async (code) => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
    return messages.map(({ message }) => message);
}"""


def soup_link(rule, size):
    return f"#v=1&soup=0.4&seed=7&rule={rule}:T{size[0]},{size[1]}&live=ff00ff"


class Everywhere:
    def assert_steps_as_the_native_program(self, tab, link, generations):
        saved = tab.download("Save as", "cells.lifescope")
        ours = native("run", saved, "-g", 0, "--engine", "cpu")
        theirs = native("run", link, "-g", generations, "--engine", "cpu")
        self.assertGreater(theirs["population"], 0)
        self.assertEqual([ours[key] for key in ("generation", "digest")], [generations, theirs["digest"]])

    def run_soup(self, tab, link, engine):
        tab.page.evaluate("(link) => location.hash = link", link)
        tab.wait_for(r"Generation 0\. Population [1-9]")
        tab.do(f"{engine} engine")
        tab.wait_for(rf"\. {engine} ")
        tab.press("Tab")
        tab.wait_for(r"Generation 100\.")
        self.assertIn(f". {engine} ", tab.text())
        self.assert_steps_as_the_native_program(tab, link, 100)

    def test_a_painting_runs_and_is_offered_again_after_a_reload(self):
        tab = self.browse().go(EMPTY)
        tab.wait_for("Paused. Generation 0. Population 0")
        tab.drag((500, 300), (800, 300))
        painted = tab.until(lambda: (count := tab.figure("Population")) > 20 and tab.count_pixels(MAGENTA) > 2000 and count, "paint")
        tab.press("Enter")
        tab.until(lambda: tab.figure("Generation") > 5, "a run")
        self.assertNotEqual(tab.figure("Population"), painted)

        tab.page.reload()
        tab.wait_for("unsaved work to restore")
        self.assertEqual(tab.questions, [])
        tab.do("Restore")
        tab.wait_for(rf"Generation 0\. Population {painted}\.")

    def test_a_soup_gets_the_digest_of_the_native_program(self):
        tab = self.browse().go(EMPTY)
        for rule in self.rules:
            with self.subTest(rule):
                self.run_soup(tab, soup_link(rule, (530, 200)), self.engine)

    def test_a_picture_and_a_gif_are_downloaded(self):
        tab = self.browse(viewport={"width": 700, "height": 400}).go("#v=1&preset=glider&live=ff00ff")
        tab.wait_for("Population 5")
        picture = Image.open(tab.download("Take a picture", "glider.png")).convert("RGB")
        self.assertIn(MAGENTA, [colour for _, colour in picture.getcolors()])
        with Image.open(tab.download("Record a film", "glider.gif")) as film:
            self.assertEqual(film.n_frames, 100)

    def test_a_lost_device_loses_no_generation(self):
        # Cells have their pure colour only when they are at least a pixel wide.
        link = soup_link("B3/S23", (530, 200)) + "&view=0_0_60x40"
        tab = self.browse(self.preparation).go(link)
        tab.do(f"{self.engine} engine")
        tab.wait_for(rf"\. {self.engine} engine")
        tab.press("Tab")
        tab.wait_for(r"Generation 100\.")
        self.lose_the_device(tab)
        tab.press("Tab")
        tab.wait_for(r"Generation 200\..* CPU engine")
        tab.until(lambda: tab.count_pixels(MAGENTA) > 1000, "the cells to be drawn again")
        self.assert_steps_as_the_native_program(tab, link, 200)


class WithWebGpu(Everywhere, Visit):
    flags = WEBGPU
    engine = "GPU"
    # The browser has its own compiler for WGSL, so there is a rule for each kernel.
    rules = ["B3/S23", "345/2/4", "LifeHistory", "R2,C0,M1,S7..11,B7..8,NM", "R3,C0,M0,S8..14,B9..11,NC"]
    preparation = KEEP_DEVICES

    def lose_the_device(self, tab):
        tab.page.evaluate("() => devices.forEach((device) => device.destroy())")

    def test_the_cpu_takes_over_after_an_internal_error_of_the_driver(self):
        link = soup_link("B3/S23", (530, 200))
        tab = self.browse(KEEP_DEVICES).go(link)
        tab.do("GPU engine")
        tab.wait_for(r"\. GPU engine")
        event = "new GPUUncapturedErrorEvent('uncapturederror', {error: new GPUInternalError('too long')})"
        tab.page.evaluate(f"devices.at(-1).dispatchEvent({event})")
        tab.press("Tab")
        tab.wait_for(r"Generation 100\..* CPU engine")
        self.assert_steps_as_the_native_program(tab, link, 100)

    def test_the_textures_of_a_replaced_universe_are_freed(self):
        tab = self.browse(COUNT_TEXTURES).go(soup_link("B3/S23", (530, 200)))
        tab.do("GPU engine")
        tab.until(lambda: tab.page.evaluate("storing.size"), "textures")
        tab.do("CPU engine")
        tab.until(lambda: tab.page.evaluate("storing.size") == 0, "their end")

    def test_a_rule_is_compiled_to_a_module_of_its_own(self):
        tab = self.browse().go(EMPTY)
        tab.page.evaluate(COUNT_KERNELS)
        self.run_soup(tab, "#v=1&soup=0.4&seed=7&size=100x100&rule=B36/S23", "CPU")
        self.assertGreater(tab.page.evaluate("kernels"), 0)

    def test_the_browser_accepts_the_kernel_of_a_search(self):
        # On a software adapter the page searches on the CPU, so this compiles what a card would get.
        kernels = native_text("shader", "--search")
        tab = self.browse()
        tab.page.goto(address() + "manifest.json")
        self.assertEqual(tab.page.evaluate(COMPILE, kernels), [])


class WithoutWebGpu(Everywhere, Visit):
    flags = WEBGL
    engine = "CPU"
    rules = [*WithWebGpu.rules, "B2-a/S12"]
    preparation = None

    def lose_the_device(self, tab):
        tab.page.evaluate(LOSE_CONTEXT)
        # Keys are lost for as long as there is nothing to draw with.
        tab.until(lambda: tab.count_pixels(MAGENTA) > 1000, "a new context")

    def test_it_says_that_it_steps_on_the_cpu(self):
        tab = self.browse().go()
        tab.wait_for("Running.* CPU engine.*no WebGPU")
        tab.do("GPU engine")
        tab.wait_for("CPU engine.*this browser has no WebGPU")

    def test_hashlife_gets_the_digest_of_the_native_program(self):
        self.run_soup(self.browse().go(EMPTY), "#v=1&soup=0.4&seed=7&size=100x100&rule=B3/S23", "HashLife")

    def test_long_work_shows_progress_and_is_cancelled(self):
        tab = self.browse().go("#v=1&preset=glider")
        tab.wait_for("Population 5")
        tab.page.evaluate("location.hash = 'v=1&soup=0.5&size=4000x4000&gen=1e15'")
        tab.wait_for("Loading")
        tab.press("Escape")
        tab.until(lambda: "Loading" not in tab.text(), "the end of the task")
        self.assertEqual(tab.figure("Population"), 5)

    def test_a_grid_that_does_not_fit_is_refused(self):
        tab = self.browse().go("#v=1&preset=glider")
        tab.wait_for("Population 5")
        tab.page.evaluate("location.hash = 'v=1&soup=0.5&size=200000x200000'")
        tab.wait_for(r"Population 5\..*too many")

    def test_a_link_that_repeats_one_node_without_end_is_refused(self):
        file = base64.urlsafe_b64encode(gzip.compress(b"[M2]\n" + b"$\n" * 10**6)).decode().rstrip("=")
        self.browse(LITTLE_MEMORY).go("#v=1&pattern=" + file).wait_for("nodes needs .* of memory")

    def test_running_out_of_memory_keeps_the_last_generation(self):
        link = "#v=1&soup=0.3&size=20x20&rule=B2/S"
        tab = self.browse(LITTLE_MEMORY).go(link + "&speed=max")
        tab.do("CPU engine")
        tab.wait_for(r"\. CPU engine")
        tab.press("Enter")
        tab.wait_for("Paused.*memory")
        reached = native("info", tab.download("Save as", "reached.lifescope"))["generation"]
        tab.wait_for(f"Generation {reached:,}\\.")
        self.assert_steps_as_the_native_program(tab, link, reached)


class WithNeither(Visit):
    flags = NEITHER

    def test_it_says_what_is_needed(self):
        tab = self.browse()
        tab.page.goto(address())
        tab.wait_for("needs WebGPU or WebGL2")

    def test_an_old_browser_is_told_which_would_do(self):
        tab = self.browse("delete WebAssembly.Suspending")
        tab.page.goto(address())
        tab.wait_for("Promise Integration.*Firefox")
