// A phone's keyboard. A canvas cannot bring it up, so a hidden field has the focus while a text is being edited.
//
// The canvas keeps its size meanwhile, so nothing is laid out anew. It only slides up until the text is in view.

/** A phone reports Backspace only if there is something to delete, so its field begins with this. */
const FILLER = " ".repeat(200);
/** This many pixels stay in view below the line that is being edited. */
const MARGIN = 32;
/** A keyboard has gone this many milliseconds after the editing has ended. */
const CLOSING_TIME = 1000;

const screen = /** @type {HTMLCanvasElement} */ (document.getElementById("screen"));
const field = /** @type {HTMLInputElement} */ (document.getElementById("keyboard"));
const view = /** @type {VisualViewport} */ (visualViewport);

/** @type {number | undefined} */
let lineBottom;
/** @type {{width: number, height: number} | undefined} */
let heldSize;
let wasTouched = false;
let fieldText = FILLER;
let closingTimer = 0;

/** @returns {boolean} Whether the device is mainly used with fingers. */
export function isForFingers() {
  return matchMedia("(pointer: coarse)").matches;
}

/** @returns {boolean} */
export function hasScreenKeyboard() {
  return lineBottom !== undefined && (wasTouched || isForFingers());
}

/** @param {number | undefined} bottom The line that is being edited ends this far down the canvas, if there is one. */
export function setEditedLine(bottom) {
  const hadKeyboard = hasScreenKeyboard();
  lineBottom = bottom;
  if (hasScreenKeyboard() && !hadKeyboard) {
    clearTimeout(closingTimer);
    heldSize ??= { width: innerWidth, height: screen.clientHeight };
    field.focus({ preventScroll: true });
  } else if (hadKeyboard && !hasScreenKeyboard()) {
    closingTimer = setTimeout(releaseSize, CLOSING_TIME);
    screen.focus();
  }
  if (heldSize) {
    placeCanvas();
  }
}

/** @param {(kind: "key" | "text", value: string) => void} report */
export function listenToScreenKeyboard(report) {
  view.onresize = view.onscroll = placeCanvas;
  screen.addEventListener("pointerdown", (event) => (wasTouched = event.pointerType === "touch"));
  // Safari shows the keyboard only within an event from the user.
  screen.addEventListener("touchend", () => hasScreenKeyboard() && field.focus({ preventScroll: true }));
  field.onfocus = () => (field.value = fieldText = FILLER);
  field.addEventListener("keydown", ({ key }) => ["Enter", "Escape"].includes(key) && report("key", key));
  // Such a keyboard rewrites whole words, so its work is told as what it has taken away and added.
  field.oninput = () => {
    const [before, after] = [[...fieldText], [...field.value]];
    const firstChange = before.findIndex((letter, index) => letter !== after[index]);
    const kept = firstChange < 0 ? before.length : firstChange;
    before.slice(kept).forEach(() => report("key", "Backspace"));
    if (after.length > kept) {
      report("text", after.slice(kept).join(""));
    }
    fieldText = field.value;
  };
}

/** @returns {void} */
function placeCanvas() {
  const isOver = heldSize && !hasScreenKeyboard() && view.height >= heldSize.height;
  // A phone that has been turned has another width.
  if (!heldSize || isOver || innerWidth !== heldSize.width) {
    return releaseSize();
  }
  const hidden = Math.min((lineBottom ?? 0) + MARGIN, heldSize.height) - view.height;
  screen.style.height = `${heldSize.height}px`;
  screen.style.translate = `0 ${view.offsetTop - Math.max(0, hidden)}px`;
}

/** @returns {void} */
function releaseSize() {
  heldSize = undefined;
  screen.style.height = screen.style.translate = "";
}
