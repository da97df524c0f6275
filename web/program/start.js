// Loads the program, or says what the browser lacks. It is no module, since a sandboxed frame could not load that.

const message = /** @type {HTMLElement} */ (document.getElementById("message"));
const folder = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src).href;
const isFramed = parent !== window;

// WebAssembly ends like this when it cannot get memory, and then no code of ours runs.
for (const type of ["error", "unhandledrejection"]) {
  addEventListener(type, (/** @type {any} */ event) => {
    if ((event.error ?? event.reason) instanceof WebAssembly.RuntimeError) {
      message.textContent ||=
        "Lifescope has stopped, most likely for lack of memory. Reload the page, and it will offer the work that it has kept.";
    }
  });
}

// `embed.js` shows its own picture until this frame has drawn, which empties the message, and again if it fails.
if (isFramed) {
  parent.postMessage({ lifescope: "loading" }, "*");
  const tell = () => parent.postMessage({ lifescope: message.textContent ? "failed" : "drawn", text: message.textContent }, "*");
  new MutationObserver(tell).observe(message, { childList: true });
}

if (typeof WebAssembly === "object" && "Suspending" in WebAssembly) {
  start().catch((error) => {
    const isSandboxed = origin === "null" && isFramed;
    message.textContent = isSandboxed
      ? "Lifescope cannot run in this frame. Its sandbox needs allow-same-origin as well as allow-scripts."
      : `Lifescope could not be loaded. (${error})`;
  });
} else {
  message.textContent =
    "Lifescope needs WebAssembly with JavaScript Promise Integration, which this browser lacks. " +
    "It is in Chrome and Edge from version 137, Firefox from 153 and Safari from 27.";
}

/** @returns {Promise<void>} */
async function start() {
  const program = await import(`${folder}lifescope.js`);
  const address = `${folder}lifescope_bg.wasm`;
  // A browser may refuse its cache, as some do to the frames of another site.
  const module = fetchOnce(address).catch(() => fetch(address, { cache: "force-cache" }));
  await program.default({ module_or_path: module });
  await program.openPage();
  if (!isFramed) {
    // The page works as well without, for as long as there is a network.
    navigator.serviceWorker?.register("offline.js").catch(() => {});
  }
}

/**
 * All frames of a page share one download, and so does the service worker.
 * @param {string} address
 * @returns {Promise<Response>}
 */
async function fetchOnce(address) {
  return navigator.locks.request(address, async () => {
    const cache = await caches.open(folder);
    if (!(await cache.match(address))) {
      await cache.add(address);
      await dropOlderPrograms();
    }
    return cache.match(address);
  });
}

/** @returns {Promise<void>} A service worker does this itself, once it has all of the new version. */
async function dropOlderPrograms() {
  const home = new URL("..", folder).href;
  const isOlder = (/** @type {string} */ name) => name !== folder && name.replace(/[^/]+\/$/, "") === home;
  if (!(await navigator.serviceWorker?.getRegistration())) {
    await Promise.all((await caches.keys()).filter(isOlder).map((name) => caches.delete(name)));
  }
}
