"""A phone's screen, and the game."""

from visit import WEBGL, Visit

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
MAGENTA = (255, 0, 255)
MORE_BUTTON = (362, 24)
PALETTE_BUTTON = (276, 24)
FILTER_FIELD = (150, 345)
FIRST_PATTERN = (50, 440)

COUNT_SOUNDS = """
    window.loudest = 0;
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function () {
        loudest = Math.max(loudest, ...this.buffer.getChannelData(0));
        start.call(this);
    };
"""


class Phone(Visit):
    def test_one_finger_paints_and_two_pan_and_pinch(self):
        tab = self.browse(**PHONE).go("#v=1&preset=block&view=0_0_39x39&live=ff00ff")
        tab.wait_for("Population 4")
        # A tap that closes a menu paints nothing.
        for place in (MORE_BUTTON, (60, 700)):
            tab.touch([place])
            tab.frames(5)
        tab.touch([(100, 600)])
        tab.wait_for("Population 5")
        tab.touch([(100, 650)], [(150, 650)], [(190, 650)])
        tab.wait_for("Population 15")

        before = tab.count_pixels(MAGENTA)
        tab.touch([(120, 600)], [(153, 602)], [(153, 602), (200, 600)], [(130, 600), (230, 600)])
        tab.until(lambda: tab.count_pixels(MAGENTA) > 2 * before, "larger cells")
        tab.touch([(10, 300)], [(10, 300), (10, 400)], [(380, 300), (380, 400)])
        tab.until(lambda: tab.count_pixels(MAGENTA) < before / 2, "the cells to leave")
        self.assertEqual(tab.figure("Population"), 15)

    def test_a_field_stays_in_view_and_keeps_the_focus_while_the_keyboard_takes_the_room(self):
        for ratio in (1, 3):
            size = {"width": 390, "height": 720}
            self.flags = [*WEBGL, f"--force-device-scale-factor={ratio}"]
            tab = self.browse(**{**PHONE, "viewport": size}, device_scale_factor=ratio).go("#v=1&preset=block")
            self.assertEqual(tab.page.evaluate("document.querySelector('canvas').width"), 390 * ratio)
            tab.do("Patterns")
            has_keyboard = lambda: tab.page.evaluate("document.activeElement.id") == "keyboard"
            tab.until(lambda: not has_keyboard(), "the keyboard to close with the palette")
            # On a busy machine a tap may last so long that it counts as holding.
            tab.until(lambda: tab.page.touchscreen.tap(*FILTER_FIELD) or tab.frames() or has_keyboard(), "the keyboard")
            for height, letters in ((430, "pent"), (300, "adec")):
                tab.page.set_viewport_size({**size, "height": height})
                tab.frames(5)
                tab.page.keyboard.insert_text(letters)
                tab.frames()
                canvas = tab.page.locator("canvas").bounding_box()
                self.assertEqual((has_keyboard(), round(canvas["height"])), (True, 720))
                self.assertTrue(22 <= canvas["y"] + FILTER_FIELD[1] <= height - 22, canvas)
            tab.press("Enter")
            tab.page.set_viewport_size(size)
            tab.frames(5)
            tab.until(lambda: tab.page.touchscreen.tap(*FIRST_PATTERN) or tab.frames() or "Population 12" in tab.text(), "it")
            self.context.close()

    def test_the_screens_keyboard_types_and_swipes_steer_a_game_with_sound(self):
        tab = self.browse(COUNT_SOUNDS, **PHONE).go("#v=1&preset=block")
        tab.touch([PALETTE_BUTTON])
        tab.until(lambda: tab.page.evaluate("document.activeElement.id") == "keyboard", "the keyboard")
        tab.page.keyboard.insert_text("play troll")
        tab.press("Backspace", "Backspace")
        tab.page.keyboard.insert_text("n")
        tab.press("Enter")
        heading = tab.wait_for(r"Tron.*Heading (\w+)")[1]
        turn, end = ("down", (200, 400)) if heading in ("left", "right") else ("right", (300, 300))
        tab.touch([(200, 300)], [end])
        tab.wait_for(f"Heading {turn}")
        tab.until(lambda: tab.page.evaluate("loudest") > 0.1, "a sound")
