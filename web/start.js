// Loads the program, or says what the browser lacks.

const message = /** @type {HTMLElement} */ (document.getElementById("message"));

// WebAssembly ends like this when it cannot get memory, and then no code of ours runs.
for (const type of ["error", "unhandledrejection"]) {
  addEventListener(type, (/** @type {any} */ event) => {
    if ((event.error ?? event.reason) instanceof WebAssembly.RuntimeError) {
      message.textContent ||=
        "Lifescope has stopped, most likely for lack of memory. Reload the page, and it will offer the work that it has kept.";
    }
  });
}

if (typeof WebAssembly === "object" && "Suspending" in WebAssembly) {
  import("./lifescope.js")
    .then(async (program) => {
      await program.default();
      await program.openPage();
    })
    .catch((error) => (message.textContent = `Lifescope could not be loaded. (${error})`));
} else {
  message.textContent =
    "Lifescope needs WebAssembly with JavaScript Promise Integration, which this browser lacks. " +
    "It is in Chrome and Edge from version 137, Firefox from 153 and Safari from 27.";
}
