// Turns <life-scope> elements, and markup for LifeViewer, into viewers. docs/web.md describes it.
//
// A viewer is a still picture until it is to run. Then it is a frame that holds Lifescope's page.

(() => {
  "use strict";

  /** @typedef {{left: number, top: number, length: number, state: number}} Run */
  /** @typedef {{runs: Run[], width: number, height: number, rule: string}} Pattern */

  const home = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src);

  /** Each frame takes up to two graphics contexts, and browsers allow a page 16. */
  const MAX_FRAMES = 6;
  /** A viewer starts by itself once it has been in view for this many milliseconds, so scrolling past costs nothing. */
  const DWELL = 400;
  /** A frame that has loaded and has said nothing after this many milliseconds is not Lifescope. */
  const PATIENCE = 5000;
  /** As in the program, a fitted view leaves this many cells around the pattern, and has at most this zoom. */
  const MARGIN = 8;
  const CLOSEST_FIT = 24;

  /** These are the cells and the background of each theme, as in crates/simulator/src/script/colours.rs. */
  const THEMES = (
    "Mono fff 000,Blues 0ff 000,Fire ff9000 000,Poison 0ff 000,Yellow ff0 002080,Gray b0b0b0 000,Inverse 000 fff," +
    "Day 00f fff,Occupied f0f0f0 000,Red f0f0f0 000,LifeHistory 00f000 000,Generations ff0 000,Golly fff 303030," +
    "MCell ff0 000,Catagolue 000 c0ffee,Caterer fff 36393e,Life32 000080 fff,Margolus ff0 000,PCA b0b0b0 000,Book 000 fff"
  )
    .split(",")
    .map((theme) => theme.split(" "));

  const style = new CSSStyleSheet();
  style.replaceSync(`
    :host { display: block; position: relative; contain: strict; container-type: size; max-width: 100%; background: #181e27;
      width: var(--lifescope-width, 480px); height: var(--lifescope-height, 360px); font: 15px system-ui, sans-serif; }
    :host([hidden]) { display: none; }
    /* A finger must be able to reach the page around it. */
    @media (pointer: coarse) { :host { max-height: 80svh; } }
    iframe, .still { position: absolute; inset: 0; width: 100%; height: 100%; border: 0; }
    .still { z-index: 1; display: grid; grid-template: minmax(0, 1fr) 44px / auto minmax(0, 1fr); background: #181e27; }
    .still[hidden] { display: none; }
    canvas, p { grid-area: 1 / 1 / 2 / 3; }
    canvas { width: 100%; height: 100%; cursor: pointer; }
    p { align-self: end; margin: 0; padding: 6px 10px; font-size: 13px; color: #e4e9f0; background: #181e27e0; }
    p:empty { display: none; }
    button { min-width: min(88px, 35cqw); margin: 4px 6px; border: 0; border-radius: 6px; font: inherit; color: #000;
      background: #4cc9b8; cursor: pointer; }
    a { justify-self: end; align-self: center; padding-right: 10px; text-align: right; color: #9ca9ba; }`);

  /**
   * @param {string} text
   * @returns {Pattern | undefined} There is none unless the text is RLE.
   */
  function readRle(text) {
    // The cells may follow on the header's own line.
    const header = /^[ \t]*x *=.*?(?= [\dbo.A-X$]*[$!]|$)/im.exec(text);
    const body = text.slice(header ? header.index + header[0].length : 0).replace(/^[ \t]*#.*/gm, "").split("!")[0];
    const code = body.replace(/\s/g, "");
    if (!/^[\dbo.$p-yA-X]+$/.test(code) || !(header || text.includes("!"))) {
      return undefined;
    }
    const pattern = { runs: /** @type {Run[]} */ ([]), width: 0, height: 0, rule: header?.[0] ?? "" };
    let [left, top] = [0, 0];
    for (const [, count, symbol] of code.matchAll(/(\d*)([p-y]?[A-X]|\D|$)/g)) {
      const length = Number(count || 1);
      if (symbol === "$") {
        [left, top] = [0, top + length];
        continue;
      }
      if (!["b", ".", ""].includes(symbol)) {
        pattern.runs.push({ left, top, length, state: /[A-X]/.test(symbol) ? symbol.charCodeAt(symbol.length - 1) - 64 : 1 });
        pattern.width = Math.max(pattern.width, left + length);
        pattern.height = top + 1;
      }
      left += length;
    }
    return pattern;
  }

  /**
   * Reads what a script says of the first picture. The program obeys the rest.
   * @param {string} text
   */
  function readScript(text) {
    const look = { live: "#5eead4", dead: "#0a1018", starts: false, numbers: /** @type {Record<string, number>} */ ({}) };
    const scripts = text.replace(/"(?:[^"\\\n]|\\.)*"/g, "").replace(/^[ \t]*#\w/gm, "").split(/(?<!\S)\[\[\s/).slice(1);
    const words = scripts.flatMap((script) => script.split(/(?<!\S)\]\]/)[0].trim().split(/\s+/));
    let isOpening = true;
    words.forEach((word, index) => {
      const [first, ...rest] = words.slice(index + 1, index + 5);
      const [above, below = 1] = (first ?? "").split("/").map(Number);
      isOpening &&= !["PAUSE", "POI"].includes(word) && !(word === "T" && above > 0);
      if (word === "AUTOSTART") {
        look.starts = first !== "OFF";
      } else if (word === "WIDTH" || word === "HEIGHT" || (isOpening && ["ZOOM", "Z", "X", "Y"].includes(word))) {
        look.numbers[word === "Z" ? "ZOOM" : word] = above / below;
      } else if (word === "THEME" && isOpening) {
        const theme = THEMES[above] ?? THEMES.find(([name]) => name.toLowerCase() === first?.toLowerCase());
        [look.live, look.dead] = theme ? [`#${theme[1]}`, `#${theme[2]}`] : [look.live, look.dead];
      } else if (/^COLOU?R$/.test(word) && ["ALIVE", "1", "BACKGROUND", "0"].includes(first)) {
        const colour = /^\d/.test(rest[0]) ? `rgb(${rest.join(" ")})` : rest[0];
        if (CSS.supports("color", colour)) {
          look[first === "ALIVE" || first === "1" ? "live" : "dead"] = colour;
        }
      }
    });
    return look;
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Pattern | undefined} pattern
   * @param {ReturnType<typeof readScript>} look
   */
  function draw(canvas, pattern, { live, dead, numbers: { ZOOM, X, Y } }) {
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    // This keeps the picture off the graphics card.
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
    pen.fillStyle = dead;
    pen.fillRect(0, 0, canvas.width, canvas.height);
    if (!pattern) {
      return;
    }
    const { runs, width, height, rule } = pattern;
    const lean = /\d[a-z-]*H\b/i.test(rule) ? 0.5 : 0;
    const hasTrails = /History|Super/i.test(rule);
    const fitting = Math.min(canvas.width / (width + lean * height + 2 * MARGIN), canvas.height / (height + 2 * MARGIN));
    const fitted = Math.min(fitting < 1 ? fitting : Math.floor(fitting), CLOSEST_FIT * devicePixelRatio);
    const zoom = ZOOM ? (ZOOM < 0 ? -1 / ZOOM : ZOOM) * devicePixelRatio : fitted;
    const middle = [(width >> 1) + (X || 0), (height >> 1) + (Y || 0)];
    pen.fillStyle = live;
    for (const { left, top, length, state } of runs) {
      const x = canvas.width / 2 + zoom * (left - middle[0] - lean * (top - middle[1]));
      const y = canvas.height / 2 + zoom * (top - middle[1]);
      pen.globalAlpha = state === 1 || (hasTrails && state % 2) ? 1 : 0.35;
      pen.fillRect(Math.round(x), Math.round(y), Math.ceil(zoom * length), Math.ceil(zoom));
    }
  }

  /**
   * @param {Element} element
   * @returns {string}
   */
  function textOf(element) {
    if (element instanceof HTMLTextAreaElement) {
      return element.value;
    }
    const part = (/** @type {Node} */ node) => (node instanceof Element ? textOf(node) : node instanceof Text ? node.data : "");
    const text = [...element.childNodes].map(part).join("").replaceAll("\u00a0", " ");
    return element.matches("br, p, div, li") ? `${text}\n` : text;
  }

  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag
   * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
   * @returns {HTMLElementTagNameMap[Tag]}
   */
  function make(tag, properties) {
    return Object.assign(document.createElement(tag), properties);
  }

  /** @type {Set<Viewer>} These have a frame. The one that was started first comes first. */
  const running = new Set();
  /** @type {Set<Viewer>} */
  const inView = new Set();
  const viewerOf = (/** @type {{target: Element}} */ change) => /** @type {Viewer} */ (change.target);
  let scrollTimer = 0;

  const visibility = new IntersectionObserver((changes) => {
    changes.forEach((change) => inView[change.isIntersecting ? "add" : "delete"](viewerOf(change)));
    clearTimeout(scrollTimer);
    scrollTimer = setTimeout(() => inView.forEach((viewer) => viewer.startByItself()), DWELL);
  });
  const nearness = new IntersectionObserver(
    (changes) => changes.forEach((change) => viewerOf(change).setNear(change.isIntersecting)),
    { rootMargin: "100%" },
  );
  const sizes = new ResizeObserver((changes) => changes.forEach((change) => viewerOf(change).drawIfNear()));

  addEventListener("message", ({ source, data }) => running.forEach((viewer) => viewer.hear(source, data)));

  class Viewer extends HTMLElement {
    #canvas = make("canvas", { role: "img", ariaLabel: "A pattern of the Game of Life", onclick: () => this.run() });
    #button = make("button", { type: "button", textContent: "Run", onclick: () => this.run() });
    #link = make("a", { textContent: "Open in Lifescope", target: "_blank", rel: "noopener" });
    #note = make("p", { role: "status" });
    #still = make("div", { className: "still" });
    /** @type {HTMLIFrameElement | undefined} */
    #frame;
    #text = "";
    #look = readScript("");
    #isNear = false;
    #hasAnswered = false;

    constructor() {
      super();
      this.#still.append(this.#canvas, this.#note, this.#button, this.#link);
      const shadow = this.attachShadow({ mode: "open" });
      shadow.adoptedStyleSheets = [style];
      shadow.append(this.#still);
      new MutationObserver(() => this.#read()).observe(this, { childList: true, characterData: true, subtree: true });
    }

    connectedCallback() {
      this.#read();
      [visibility, nearness, sizes].forEach((observer) => observer.observe(this));
    }

    disconnectedCallback() {
      this.#stop("");
      inView.delete(this);
      [visibility, nearness, sizes].forEach((observer) => observer.unobserve(this));
    }

    /** Starts the program. If too many viewers run, the oldest becomes a picture again, and first one out of view. */
    run() {
      if (!(typeof WebAssembly === "object" && "Suspending" in WebAssembly)) {
        return this.#fail("This browser cannot run the pattern, since it lacks JavaScript Promise Integration.");
      }
      if (this.#frame) {
        return;
      }
      if (running.size >= MAX_FRAMES) {
        ([...running].find((viewer) => !inView.has(viewer)) ?? [...running][0]).#stop("");
      }
      const frame = make("iframe", { title: "Lifescope", src: `${home}?embed#v=1&run=1&${this.#field()}` });
      const checkAnswer = () => frame === this.#frame && !this.#hasAnswered && this.#fail("Lifescope could not be loaded.");
      frame.onload = () => setTimeout(checkAnswer, PATIENCE);
      this.#frame = frame;
      this.#hasAnswered = false;
      this.#note.textContent = "Loading…";
      this.shadowRoot?.append(frame);
      running.add(this);
    }

    startByItself() {
      if (this.#look.starts && (running.size < MAX_FRAMES || [...running].some((viewer) => !inView.has(viewer)))) {
        this.run();
      }
    }

    /**
     * @param {MessageEventSource | null} source
     * @param {{lifescope?: string, text?: string} | null} news
     */
    hear(source, news) {
      if (source !== this.#frame?.contentWindow) {
        return;
      }
      this.#hasAnswered = true;
      if (news?.lifescope === "drawn") {
        this.#still.hidden = true;
      } else if (news?.lifescope === "failed") {
        this.#fail(String(news.text));
      }
    }

    /** @param {boolean} isNear A picture that is far from the view gives its memory back. */
    setNear(isNear) {
      this.#isNear = isNear;
      this.#canvas.width = this.#canvas.height = 1;
      this.drawIfNear();
    }

    drawIfNear() {
      if (this.#isNear && !this.#still.hidden) {
        draw(this.#canvas, readRle(this.#text), this.#look);
      }
    }

    #read() {
      // The text may be indented as the page's source is.
      this.#text = `${textOf(this).replace(/^[ \t]+/gm, "").trim()}\n`;
      this.#look = readScript(this.#text);
      this.#look.starts ||= this.hasAttribute("autostart");
      this.#link.href = `${home}#v=1&${this.#field()}`;
      for (const side of ["width", "height"]) {
        const pixels = this.#look.numbers[side.toUpperCase()] || Number(this.getAttribute(side));
        if (pixels > 0) {
          this.style.setProperty(`--lifescope-${side}`, `${Math.min(pixels, 4096)}px`);
        }
      }
      this.#stop("");
      if (inView.has(this)) {
        this.startByItself();
      }
    }

    #field() {
      return new URLSearchParams({ rle: this.#text });
    }

    /** @param {string} cause */
    #fail(cause) {
      this.#look.starts = false;
      this.#stop(cause);
    }

    /** @param {string} note */
    #stop(note) {
      this.#frame?.remove();
      this.#frame = undefined;
      running.delete(this);
      this.#note.textContent = note;
      this.#still.hidden = false;
      this.drawIfNear();
    }
  }

  /** @type {WeakSet<Element>} These texts of the page have been looked at. */
  const seen = new WeakSet();
  /** @type {WeakMap<Element, Element>} */
  const sourcesOfViewers = new WeakMap();

  /** A viewer takes the place of LifeViewer's canvas, or else follows the text. */
  function adoptLifeViewersMarkup() {
    const meta = /** @type {HTMLMetaElement | null} */ (document.querySelector("meta[name=LifeViewer]"));
    const [className, tag = "code"] = meta?.content.match(/\S+/g) ?? ["rle"];
    const sources = [`div.${CSS.escape(className)}`, "div.codebox"].map((box) => `${box} ${CSS.escape(tag)}`);
    for (const source of document.querySelectorAll(sources.join())) {
      const marked = source.closest(`div.${CSS.escape(className)}`);
      const box = marked ?? /** @type {Element} */ (source.closest("div.codebox"));
      if (seen.has(source) || box.querySelector("life-scope")) {
        continue;
      }
      const text = textOf(source);
      // An element that is still empty may get its text later.
      text && seen.add(source);
      // A forum's code may be anything.
      if (!(marked || (/[=$]/.test(text) && readRle(text)))) {
        continue;
      }
      const viewer = document.createElement("life-scope");
      sourcesOfViewers.set(viewer, source);
      viewer.textContent = text;
      const canvas = box.querySelector("canvas");
      for (const side of ["width", "height"]) {
        viewer.setAttribute(side, canvas?.getAttribute(side) ?? "");
      }
      canvas ? canvas.replaceWith(viewer) : box.append(viewer);
    }
  }

  /**
   * LifeViewer's pages call this from a link beside the text, which the reader may have edited.
   * @param {Element} link
   */
  function updateViewer(link) {
    const viewer = /** @type {Viewer | null | undefined} */ (link.closest(":has(life-scope)")?.querySelector("life-scope"));
    const source = viewer && sourcesOfViewers.get(viewer);
    if (source && textOf(source) !== viewer.textContent) {
      viewer.textContent = textOf(source);
    }
    // The viewer reads a new text first.
    queueMicrotask(() => viewer?.run());
    return false;
  }

  function begin() {
    // A page may have the script's tag once for each viewer.
    if (!customElements.get("life-scope")) {
      customElements.define("life-scope", Viewer);
      Object.assign(window, { updateViewer });
      adoptLifeViewersMarkup();
      // A forum adds posts and previews as it goes.
      let timer = 0;
      const look = () => {
        timer = 0;
        adoptLifeViewersMarkup();
      };
      new MutationObserver(() => (timer ||= setTimeout(look, DWELL))).observe(document.body, { childList: true, subtree: true });
    }
  }

  document.readyState === "loading" ? document.addEventListener("DOMContentLoaded", begin) : begin();
})();
