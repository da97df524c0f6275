// The page around the canvas: its address, files, the clipboard and the keyboard. The other half is src/app/page.

/** @typedef {"file" | "choice" | "clipboard" | "fragment" | "problem" | "paste" | "text" | "key" | "redraw"} Kind */

/** A phone reports Backspace only if there is something to delete, so its field begins with this. */
const FILLER = " ".repeat(200);

const screen = /** @type {HTMLCanvasElement} */ (document.getElementById("screen"));
const keyboardField = /** @type {HTMLInputElement} */ (document.getElementById("keyboard"));

/** @type {(kind: Kind, value?: string | File) => void} */
let report = () => {};
let isTyping = false;
let isTouched = false;
let fieldText = FILLER;
let isContextLost = false;
let hasDrawn = false;

/** @returns {HTMLCanvasElement} */
export function canvas() {
  return screen;
}

/** @returns {string} The address that links lead to. */
export function address() {
  return location.origin + location.pathname;
}

/** @returns {string} */
export function fragment() {
  return location.hash;
}

/** @returns {boolean} */
export function isEmbedded() {
  return new URLSearchParams(location.search).has("embed");
}

/** @returns {boolean} Whether WebGL's context has been lost, or was lost since the last call. */
export function hasLostContext() {
  const wasLost = isContextLost;
  isContextLost = screen.getContext("webgl2")?.isContextLost() ?? false;
  return wasLost || isContextLost;
}

/**
 * @param {typeof report} onEvent
 * @param {() => boolean} risksLoss Tells whether leaving now would lose edits.
 */
export function listen(onEvent, risksLoss) {
  report = onEvent;
  addEventListener("hashchange", () => report("fragment", location.hash));
  addEventListener("beforeunload", (event) => risksLoss() && event.preventDefault());
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => takeTransfer(event, event.dataTransfer));
  addEventListener("paste", (event) => takeTransfer(event, event.clipboardData));
  // winit cancels every key that reaches it.
  addEventListener("keydown", (event) => isForTheBrowser(event) && event.stopPropagation(), { capture: true });
  // The browser restores a lost context only if the event is cancelled.
  screen.addEventListener("webglcontextlost", (event) => {
    event.preventDefault();
    isContextLost = true;
    report("redraw");
  });
  listenToScreenKeyboard();
}

/**
 * @param {KeyboardEvent} event
 * @returns {boolean}
 */
function isForTheBrowser({ key, code, ctrlKey, metaKey, shiftKey }) {
  const isCommand = ctrlKey || metaKey;
  const isPaste = (isCommand && (key.toLowerCase() === "v" || code === "KeyV")) || (shiftKey && key === "Insert");
  const isAddressBar = isCommand && key === "l";
  const leavesFrame = key === "Tab" && isEmbedded();
  return isPaste || isAddressBar || leavesFrame || ["F5", "F6", "F12"].includes(key);
}

/**
 * @param {Event} event
 * @param {DataTransfer | null} transfer
 */
function takeTransfer(event, transfer) {
  event.preventDefault();
  const files = [...(transfer?.files ?? [])];
  const text = transfer?.getData("text/plain");
  files.forEach((file) => report("file", file));
  if (text && files.length === 0) {
    report("paste", text);
  }
}

/** @returns {void} */
export function chooseFile() {
  const chooser = document.createElement("input");
  chooser.type = "file";
  chooser.onchange = chooser.oncancel = () => report("choice", chooser.files?.[0]);
  try {
    chooser.showPicker();
  } catch {
    report("choice");
    report("problem", "The browser has refused to show its file chooser. Drop the file on the page instead.");
  }
}

/** @returns {Promise<void>} */
export async function readClipboard() {
  try {
    report("clipboard", await navigator.clipboard.readText());
  } catch {
    report("problem", "The browser has refused to give the clipboard to a button. Press Ctrl+V instead.");
  }
}

/**
 * @param {string} text
 * @returns {Promise<void>}
 */
export async function writeClipboard(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    const remedy = text === location.href ? "The link is in its address bar." : "Save a file instead.";
    report("problem", `The browser has refused to put it on the clipboard. ${remedy}`);
  }
}

/**
 * A canvas cannot bring up a phone's keyboard, so a hidden field has the focus while a text is being edited.
 * @param {boolean} isEditing
 */
export function setTyping(isEditing) {
  const hadKeyboard = hasScreenKeyboard();
  isTyping = isEditing;
  if (hasScreenKeyboard() !== hadKeyboard) {
    (hadKeyboard ? screen : keyboardField).focus();
  }
}

/** @returns {boolean} */
export function hasScreenKeyboard() {
  return isTyping && isTouched;
}

/** @returns {void} */
function listenToScreenKeyboard() {
  screen.addEventListener("pointerdown", (event) => (isTouched = event.pointerType === "touch"));
  // Safari shows the keyboard only within an event from the user.
  screen.addEventListener("touchend", () => hasScreenKeyboard() && keyboardField.focus());
  keyboardField.onfocus = () => (keyboardField.value = fieldText = FILLER);
  keyboardField.addEventListener("keydown", (event) => event.key === "Enter" && report("key", "Enter"));
  // Such a keyboard rewrites whole words, so its work is told as what it has taken away and added.
  keyboardField.oninput = () => {
    const [before, after] = [[...fieldText], [...keyboardField.value]];
    const firstChange = before.findIndex((letter, index) => letter !== after[index]);
    const kept = firstChange < 0 ? before.length : firstChange;
    before.slice(kept).forEach(() => report("key", "Backspace"));
    if (after.length > kept) {
      report("text", after.slice(kept).join(""));
    }
    fieldText = keyboardField.value;
  };
}

/** @param {string} title */
export function setTitle(title) {
  document.title = title;
}

/** @param {string} link */
export function showAddress(link) {
  history.replaceState(null, "", new URL(link).hash);
}

/** @returns {void} */
export function openWholePage() {
  open(address() + location.hash, "_blank", "noopener");
}

/**
 * Tells screen readers what the canvas shows. The first call also takes away the note that the page is loading.
 * @param {string} figures
 * @param {string} news
 */
export function narrate(figures, news) {
  setText("figures", figures);
  setText("news", news);
  if (!hasDrawn) {
    hasDrawn = true;
    showMessage("");
  }
}

/** @param {string} text This covers the canvas, unless it is empty. */
export function showMessage(text) {
  setText("message", text);
}

/** @param {string} cause */
export function showCrash(cause) {
  showMessage(`Lifescope has stopped. Reload the page, and it will offer the work that it has kept. (${cause})`);
}

/**
 * @param {string} id
 * @param {string} text
 */
function setText(id, text) {
  const element = document.getElementById(id);
  if (element && element.textContent !== text) {
    element.textContent = text;
  }
}
