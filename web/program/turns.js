// Decides when a suspended thread runs again. The other half is crates/core/src/platform/browser/waiting.rs.

/** @type {(() => void)[]} */
const waitingForATurn = [];
/** @type {(() => void)[]} */
const waitingToBeShown = [];
let isInView = true;

// A message is the quickest way to a new task, before which the browser handles input and draws. A timer takes 4 ms.
const turns = new MessageChannel();
turns.port1.onmessage = () => waitingForATurn.shift()?.();

document.addEventListener("visibilitychange", resumeIfShown);
new IntersectionObserver((changes) => {
  isInView = changes[changes.length - 1].isIntersecting;
  resumeIfShown();
}).observe(document.documentElement);

/** @returns {Promise<void>} */
export function nextTurn() {
  return new Promise((resume) => {
    waitingForATurn.push(resume);
    turns.port2.postMessage(null);
  });
}

/**
 * Waits for a signal, but no longer than the time given.
 * @param {Promise<void>} signal
 * @param {number | undefined} milliseconds
 * @returns {Promise<void>}
 */
export function turnAfter(signal, milliseconds) {
  return new Promise((resume) => {
    const timer = milliseconds === undefined ? undefined : setTimeout(resume, Math.ceil(milliseconds));
    signal.then(() => {
      clearTimeout(timer);
      resume(nextTurn());
    });
  });
}

/** @returns {boolean} */
export function isHidden() {
  return document.hidden || !isInView;
}

/** @returns {Promise<void>} */
export function turnWhenShown() {
  return new Promise((resume) => waitingToBeShown.push(resume));
}

/** @returns {void} */
function resumeIfShown() {
  if (!isHidden()) {
    waitingToBeShown.splice(0).forEach((resume) => resume());
  }
}
