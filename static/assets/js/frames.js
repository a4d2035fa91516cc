// Applies the server's frames in order, in slices, so that the page keeps answering.

import { signal, view } from "./conversation.js";
import { restoreEdits } from "./edits.js";
import { find } from "./elements.js";
import { steadily } from "./gestures.js";
import { arrived } from "./outbox.js";
import { apply } from "./patch.js";
import { changing } from "./scroll.js";

// A slice ends after so many milliseconds, or characters of a reply, whose layout is yet to come.
const [sliceTime, sliceText] = [10, 8000];
const dock = find(".dock", HTMLElement);

/** The last event that the page shows. */
export let shown = 0;
/** @type {Promise<unknown>} */
let turn = Promise.resolve();

/**
 * Runs a job between two frames.
 * @template T
 * @param {() => Promise<T>} job
 */
export function inTurn(job) {
  const done = turn.then(job);
  turn = done.catch(() => {});
  return done;
}

/** Unlike a timer, a message is not held up in a background tab. */
function pause() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve)).then(() => port1.close());
}

/** @type {import("./socket.js").Patches[]} frames that have come while others were being applied, and go together */
const waiting = [];

/** @param {import("./socket.js").Patches} frame */
export function show(frame) {
  if (waiting.push(frame) === 1) inTurn(() => applyAll(waiting.splice(0))).catch(reportError);
}

/** @param {import("./socket.js").Patches[]} frames */
async function applyAll(frames) {
  const patches = frames.flatMap(({ patches = [] }) => patches);
  const commands = frames.flatMap(({ commands = [] }) => commands);
  const opening = view.ariaBusy === "true";
  let next = 0;
  do {
    changing(() => steadily(dock, () => {
      commands.splice(0).forEach(arrived);
      const end = performance.now() + sliceTime;
      for (let text = 0; next < patches.length && (opening || (text < sliceText && performance.now() < end)); next++) {
        if (patches[next].op === "write") text += patches[next].html?.length ?? 0;
        apply(patches[next]);
      }
      if (opening) view.ariaBusy = "false";
      restoreEdits();
    }));
    await pause();
  } while (next < patches.length);
  shown = frames.reduce((last, { seq }) => seq ?? last, shown);
  if (opening) signal("opened");
}
