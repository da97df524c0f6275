// A page within another. The wheel, the keys and a finger scroll the outer page until the reader chooses this one.
//
// It is chosen for as long as its canvas has the focus. winit cancels every event that reaches it, so the others are
// stopped on their way there.

const SCROLLING_KEYS = ["Tab", "PageUp", "PageDown", "Home", "End"];

/** @returns {boolean} */
export function isEmbedded() {
  return new URLSearchParams(location.search).has("embed");
}

/** @param {HTMLCanvasElement} screen */
export function shareInputWithOuterPage(screen) {
  document.documentElement.classList.add("embedded");
  const isChosen = () => document.hasFocus() && document.activeElement === screen;
  /** @type {(type: string, isForOuterPage: (event: any) => boolean) => void} */
  const stop = (type, isForOuterPage) =>
    addEventListener(type, (event) => isForOuterPage(event) && event.stopPropagation(), { capture: true, passive: true });
  stop("wheel", () => !isChosen());
  stop("touchstart", () => !isChosen());
  stop("pointermove", ({ pointerType }) => pointerType === "touch" && !isChosen());
  stop("keydown", ({ key }) => SCROLLING_KEYS.includes(key));

  // A finger that comes down may be about to scroll, in which case it is cancelled and never lifted.
  let isFingerDown = false;
  const focus = screen.focus.bind(screen);
  screen.focus = () => isFingerDown || focus({ preventScroll: true });
  addEventListener("pointerdown", ({ pointerType }) => (isFingerDown = pointerType === "touch"), { capture: true });
  addEventListener("pointercancel", () => (isFingerDown = false));
  addEventListener("pointerup", () => {
    isFingerDown = false;
    screen.focus();
  });

  addEventListener("keyup", ({ key }) => key === "Escape" && screen.blur());
  new IntersectionObserver((changes) => changes.at(-1)?.isIntersecting || screen.blur()).observe(screen);
}
