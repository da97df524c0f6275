// Plays the game's sounds. The other half is crates/window/src/sound/web_audio.rs.

/** @type {AudioContext | undefined} */
let audio;

// Safari lets sound begin only within an event from the user.
for (const type of ["keydown", "pointerup"]) {
  addEventListener(type, () => audio?.resume(), { capture: true });
}

/**
 * @param {Float32Array} samples
 * @param {number} rate
 */
export function play(samples, rate) {
  audio ??= new AudioContext();
  const buffer = new AudioBuffer({ length: samples.length, sampleRate: rate });
  buffer.getChannelData(0).set(samples);
  const source = new AudioBufferSourceNode(audio, { buffer });
  source.connect(audio.destination);
  source.start();
}

/** @returns {void} */
export function silence() {
  audio?.close();
  audio = undefined;
}
