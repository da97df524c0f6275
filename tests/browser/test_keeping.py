"""Files, storage and links."""

import base64
import json
from urllib.parse import quote

from visit import ROOT, Visit, address, native

SETTINGS = "/lifescope/settings.toml"
GLIDER = "x = 3, y = 3\nbo$2bo$3o!"
EMBER = (0xFF, 0xB4, 0x54)

TRANSFER = """([type, name, contents]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(atob(contents), (letter) => letter.charCodeAt(0))], name));
    const event = type === "drop" ? new DragEvent(type, {dataTransfer: transfer}) : new ClipboardEvent(type, {clipboardData: transfer});
    dispatchEvent(event);
}"""

# Visitors have their work stored like this, so it never changes.
STORE_AS_VERSION_1 = """(files) => new Promise((resolve) => {
    const request = indexedDB.open("lifescope", 1);
    request.onupgradeneeded = () => {
        const store = request.result.createObjectStore("files");
        for (const [path, bytes] of Object.entries(files)) {
            store.put({bytes: new Uint8Array(bytes).buffer, lastModified: Date.now()}, path);
        }
    };
    request.onsuccess = () => resolve(request.result.close());
})"""
NOTE_PERSISTING = "navigator.storage.persist = async () => (window.hasAsked = true)"


def hand_over(tab, way, name, contents):
    tab.page.evaluate(TRANSFER, [way, name, base64.b64encode(contents).decode()])


def paste(tab, text):
    tab.page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
    tab.press("Control+v")


class Files(Visit):
    def test_files_open_by_chooser_drop_and_paste(self):
        tab = self.browse().go("#v=1&preset=block")
        snapshot = ROOT / "tests/fixtures/snapshot-1.lifescope"
        with tab.page.expect_file_chooser() as chooser:
            tab.press("Control+o")
        chooser.value.set_files(snapshot)
        tab.wait_for(f"Population {native('info', snapshot)['population']:,}\\.")
        self.assertEqual(tab.page.title(), "snapshot-1.lifescope - Lifescope")

        hand_over(tab, "drop", "glider.rle", GLIDER.encode())
        tab.wait_for(r"Population 5\.")
        hand_over(tab, "paste", "row.cells", b"OOOOOOO\n")
        tab.wait_for(r"Population 7\.")
        hand_over(tab, "drop", "broken.rle", b"x = 1, y = 1, rule = Nonsense\no!")
        tab.wait_for(r"Population 7\..*broken.rle.*Open Nonsense.rule here first")
        self.assertNotIn("/lifescope/", tab.text())

        tab.press("Escape")
        paste(tab, GLIDER)
        tab.click(500, 150)
        tab.wait_for(r"Population 12\.")

    def test_settings_presets_and_rules_survive_a_reload(self):
        tab = self.browse().go("#v=1&preset=beehive")
        tab.wait_for("Population 6")
        tab.do("Ember theme")
        tab.do("Keep as a preset")
        rule = "@RULE Mine\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:permute\n"
        hand_over(tab, "drop", "Mine.rule", rule.encode())
        tab.until(lambda: len(tab.stored()) == 3 and "#ffb454" in tab.stored().get(SETTINGS, ""), "three files")
        self.assertIn("version = 1", tab.stored()[SETTINGS])

        tab.page.goto("about:blank")
        tab.go("#v=1&rle=" + quote("x = 1, y = 1, rule = Mine\no!"))
        tab.wait_for("Population 1. Rule Mine")
        tab.do("Your own")
        tab.wait_for("Population 6. Rule B3/S23")
        tab.until(lambda: tab.count_pixels(EMBER) > 1000, "the theme")

    def test_what_version_1_of_the_storage_holds_opens(self):
        tab = self.browse()
        tab.page.goto(address() + "manifest.json")
        fixtures = {
            SETTINGS: "settings-1.toml",
            "/lifescope/presets/1.lifescope": "snapshot-1.lifescope",
            "/lifescope/recovery/2.lifescope": "snapshot-2.lifescope",
        }
        files = {path: list((ROOT / "tests/fixtures" / name).read_bytes()) for path, name in fixtures.items()}
        tab.page.evaluate(STORE_AS_VERSION_1, files)
        tab.go("#v=1&preset=block").wait_for("unsaved work to restore")
        tab.until(lambda: tab.count_pixels((0x16, 0x0D, 0x0A)) > 1000, "the stored background")
        tab.do("Restore")
        tab.wait_for(r"Generation 1,099,511,627,776\. Population 7\.")
        tab.do("Your own")
        tab.wait_for(r"Generation 77\. Population 5\.")

    def test_work_that_is_open_in_one_tab_is_not_offered_in_another(self):
        first = self.browse().go("#v=1&preset=block")
        first.wait_for("Population 4")
        first.click(500, 400)
        first.until(lambda: any("recovery" in path for path in first.stored()), "a recovery file")
        second = self.another_tab().go("#v=1&preset=block")
        second.do("Keep as a preset")
        second.until(lambda: any("presets" in path for path in second.stored()), "the file thread")
        self.assertNotIn("unsaved work", second.text())
        first.page.close()
        second.page.reload()
        second.wait_for("unsaved work")

    def test_a_second_tab_sees_a_preset_that_the_first_keeps(self):
        first = self.browse(NOTE_PERSISTING).go("#v=1&preset=beehive")
        second = self.another_tab().go("#v=1&preset=block")
        first.wait_for("Population 6")
        first.do("Keep as a preset")
        first.until(lambda: first.page.evaluate("window.hasAsked"), "the request to persist")
        second.until(lambda: second.do("Drawing 1") or "Population 6" in second.text(), "the preset")

    def test_a_download_leaves_the_work_unsaved_and_a_refused_copy_is_not_called_done(self):
        tab = self.browse("navigator.clipboard.writeText = () => Promise.reject()").go("#v=1&preset=block")
        tab.wait_for("Population 4")
        tab.click(500, 400)
        tab.download("Save as", "cancelled.rle")
        tab.wait_for("Began the download")
        tab.press("Control+c")
        tab.wait_for("refused")
        self.assertNotIn("Copied", tab.text())
        tab.page.reload()
        tab.wait_for("unsaved work to restore")

    def test_a_page_that_is_hidden_writes_what_is_waiting(self):
        tab = self.browse().go("#v=1&preset=block")
        tab.wait_for("Population 4")
        # From here on nothing falls due.
        tab.page.evaluate("() => { const now = performance.now(); performance.now = () => now; setTimeout = () => 0; }")
        tab.press("g")
        self.assertNotIn("show_graph", tab.stored().get(SETTINGS, ""))
        tab.page.evaluate("dispatchEvent(new Event('pagehide'))")
        tab.until(lambda: "show_graph = true" in tab.stored().get(SETTINGS, ""), "the settings")

    def test_it_asks_before_a_long_search_is_left(self):
        haul = json.dumps({**native("search", "--root", "a", "--soups", 2), "seconds": 60})
        tab = self.browse().go("#v=1&preset=block")
        tab.wait_for("Population 4")
        would_ask = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"
        self.assertFalse(tab.page.evaluate(would_ask))
        hand_over(tab, "drop", "haul.json", haul.encode())
        tab.until(lambda: tab.page.evaluate(would_ask), "a question")

    def assert_carries_on_without_storage(self, script, complaint):
        tab = self.browse(script).go("#v=1&preset=block")
        tab.wait_for("Population 4")
        tab.click(500, 400)
        tab.wait_for(f"Population 5.*cannot be kept for recovery.*{complaint}")
        tab.page.reload()
        tab.wait_for("Running")
        self.assertEqual(tab.questions, ["beforeunload"])
        tab.go("#v=1&preset=block").wait_for("Population 4")
        self.assertIn("2o$2o!", tab.download("Save as", "block.rle").read_text())

    def test_it_carries_on_when_storage_is_forbidden(self):
        script = "indexedDB.open = () => { throw new DOMException('', 'SecurityError'); }"
        self.assert_carries_on_without_storage(script, "refuses its storage")

    def test_it_carries_on_when_storage_is_full(self):
        script = "IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError'); }"
        self.assert_carries_on_without_storage(script, "storage is full")


class Links(Visit):
    def test_a_copied_link_shows_the_same_to_another_visitor_and_to_the_native_program(self):
        tab = self.browse().go("#v=1&preset=pulsar")
        tab.wait_for("Population 48")
        tab.click(500, 400)
        tab.do("Ember theme")
        tab.press("]")
        tab.wait_for("Population 49")
        tab.frames(60)
        tab.do("Copy link")
        tab.wait_for("Copied a link")
        link = tab.page.evaluate("navigator.clipboard.readText()")
        self.assertEqual(tab.page.url, link)
        self.assertEqual(native("run", link, "-g", 0)["population"], 49)

        other = self.browse().go(link[link.index("#") :])
        other.wait_for("Population 49")
        for visitor in (tab, other):
            visitor.press("Escape")
        tab.until(lambda: abs(tab.count_pixels(EMBER) / max(other.count_pixels(EMBER), 1) - 1) < 0.1, "the same view")

    def test_a_link_leaves_the_visitors_settings_and_work_alone(self):
        tab = self.browse().go("#v=1&preset=block")
        tab.wait_for("Population 4")
        tab.click(500, 400)
        tab.wait_for("Population 5")
        paste(tab, "https://example.org/#v=1&preset=pulsar&live=ff00ff&speed=1000&colouring=age")
        tab.wait_for("Population 48")
        tab.press("g")
        settings = tab.until(lambda: "show_graph = true" in (text := tab.stored().get(SETTINGS, "")) and text, "settings")
        for key in ("live", "speed", "colouring"):
            self.assertNotIn(key, settings)
        tab.page.reload()
        tab.wait_for("unsaved work")
        tab.until(lambda: tab.do("Restore") or "Population 5" in tab.text(), "the tab with the drawing")

    def test_the_address_has_a_link_only_while_that_leads_to_the_pattern(self):
        tab = self.browse().go("#v=1&preset=block")
        tab.wait_for("Population 4")
        tab.press("Space")
        tab.wait_for("Generation 1")
        self.assertIn("preset=block", tab.page.url)
        tab.click(700, 450)
        tab.until(lambda: tab.page.url == address(), "a plain address")
        tab.press("Control+z")
        tab.until(lambda: "preset=block" in tab.page.url, "the link again")
        tab.do("Beehive")
        tab.until(lambda: tab.page.url == address(), "a plain address")
        for population in (6, 7):
            tab.page.evaluate("location.hash = 'v=1&preset=pulsar'")
            tab.wait_for("Population 48")
            tab.page.go_back()
            tab.wait_for(f"Population {population}\\.")
            tab.click(400 + 30 * population, 450)
            tab.wait_for(f"Population {population + 1}\\.")

    def test_the_text_of_a_link_stays_text(self):
        markup = "<img src=x onerror=alert(1)>"
        tab = self.browse().go("#v=1&rle=" + quote(f"#N {markup}\n{GLIDER}"))
        tab.until(lambda: tab.page.title() == f"{markup} - Lifescope", "the title")
        tab.page.evaluate("(hash) => location.hash = hash", "v=1&preset=" + quote(markup))
        tab.wait_for("Population 5.*no preset '<img")
        self.assertEqual((tab.page.locator("img").count(), tab.questions), (0, []))
