// The service worker, which keeps one whole version of the page for use without a network.
//
// Each version has a folder of its own, named by its contents. So no cache can mix the files of two.

// `scripts/web` fills these in.
const VERSION = "@VERSION@";
const FILES = "@FILES@".split(" ");

/** A network that has not answered after this many milliseconds counts as none. */
const PATIENCE = 3000;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const home = worker.registration.scope;
// `start.js` keeps the program under the same name.
const cacheName = `${home}${VERSION}/`;

worker.addEventListener("install", (event) => event.waitUntil(keepAll().then(() => worker.skipWaiting())));
worker.addEventListener("activate", (event) => event.waitUntil(dropOthers().then(() => worker.clients.claim())));
worker.addEventListener("fetch", (event) => {
  const address = event.request.url.split(/[?#]/)[0];
  if (address === home || address === `${home}index.html`) {
    event.respondWith(newestPage(event.request));
  } else if (FILES.some((file) => address === home + file)) {
    event.respondWith(caches.match(address, { cacheName }).then((kept) => kept ?? fetch(event.request)));
  }
});

/** @returns {Promise<void>} It fails unless all files of this version arrive, and the last version then stays. */
async function keepAll() {
  const cache = await caches.open(cacheName);
  const page = await fetch(home, { cache: "no-cache" });
  if (!(await page.clone().text()).includes(VERSION)) {
    throw new Error("the site has another version by now");
  }
  await Promise.all(FILES.map(async (file) => (await cache.match(file)) ?? cache.add(file)));
  await cache.put(home, page);
}

/** @returns {Promise<unknown>} A page that is still open has loaded all its files, and needs them no more. */
async function dropOthers() {
  const others = (await caches.keys()).filter((name) => name !== cacheName && name.replace(/[^/]+\/$/, "") === home);
  return Promise.all(others.map((name) => caches.delete(name)));
}

/**
 * @param {Request} request
 * @returns {Promise<Response>}
 */
async function newestPage(request) {
  const kept = await caches.match(home, { cacheName });
  if (!kept) {
    return fetch(request);
  }
  const fresh = await fetch(home, { cache: "no-cache", signal: AbortSignal.timeout(PATIENCE) }).catch(() => null);
  return fresh?.ok && !fresh.redirected ? fresh : kept;
}
