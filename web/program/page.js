// The page around the canvas: its address, files and the clipboard. The other half is src/app/page.

import { isEmbedded, shareInputWithOuterPage } from "./embedded.js";
import { listenToOtherTabs } from "./files.js";
import { isForFingers, listenToScreenKeyboard } from "./keyboard.js";

export { hasScreenKeyboard, setEditedLine } from "./keyboard.js";
export { isEmbedded, isForFingers };

/**
 * @typedef {"file" | "choice" | "clipboard" | "fragment" | "problem" | "paste" | "text" | "key" | "redraw" | "hidden"
 *   | "stored"} Kind
 */

const screen = /** @type {HTMLCanvasElement} */ (document.getElementById("screen"));
// Safari can collect an input that is not in the document, and its dialog then never answers.
const chooser = /** @type {HTMLInputElement} */ (document.getElementById("chooser"));

/** @type {(kind: Kind, value?: string | File) => void} */
let report = () => {};
let isContextLost = false;
let hasDrawn = false;

if (isEmbedded()) {
  shareInputWithOuterPage(screen);
}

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
  // A phone ends a hidden page without warning, and iOS never asks before a page is left.
  addEventListener("pagehide", () => report("hidden"));
  document.addEventListener("visibilitychange", () => document.hidden && report("hidden"));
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
  listenToScreenKeyboard(report);
  listenToOtherTabs(() => report("stored"));
}

/**
 * @param {KeyboardEvent} event
 * @returns {boolean}
 */
function isForTheBrowser({ key, code, ctrlKey, metaKey, shiftKey }) {
  const isCommand = ctrlKey || metaKey;
  const isPaste = (isCommand && (key.toLowerCase() === "v" || code === "KeyV")) || (shiftKey && key === "Insert");
  const isAddressBar = isCommand && key === "l";
  return isPaste || isAddressBar || ["F5", "F6", "F12"].includes(key);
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
  chooser.value = "";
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
    const remedy = isForFingers() ? "Open a file instead." : "Paste with the keyboard instead.";
    report("problem", `The browser has refused to give the clipboard to a button. ${remedy}`);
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

/** @param {string} title */
export function setTitle(title) {
  document.title = title;
}

/** @param {string} link An embedded page keeps the link that it was given, to open it in full. */
export function showAddress(link) {
  if (!isEmbedded()) {
    history.replaceState(null, "", location.pathname + location.search + new URL(link).hash);
  }
}

let hiddenLink = location.href;

/** @param {boolean} hides Takes the link out of the address bar, or else puts it back. */
export function hideAddress(hides) {
  hiddenLink = hides ? location.href : hiddenLink;
  showAddress(hides ? address() : hiddenLink);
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
