"""A phone's screen, and the game."""

from visit import Visit

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
MAGENTA = (255, 0, 255)
PALETTE_BUTTON = (335, 55)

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
        tab.touch([(100, 600)])
        tab.wait_for("Population 5")
        tab.touch([(100, 650)], [(150, 650)], [(190, 650)])
        tab.wait_for("Population 15")

        before = tab.count_pixels(MAGENTA)
        tab.touch([(150, 600)], [(153, 602)], [(153, 602), (200, 600)], [(130, 600), (230, 600)])
        tab.until(lambda: tab.count_pixels(MAGENTA) > 2 * before, "larger cells")
        tab.touch([(10, 300)], [(10, 300), (10, 400)], [(380, 300), (380, 400)])
        tab.until(lambda: tab.count_pixels(MAGENTA) < before / 2, "the cells to leave all but the minimap")
        self.assertEqual(tab.figure("Population"), 15)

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
