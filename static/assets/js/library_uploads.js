// Adds files and folders to a library. What comes while others are on their way joins their count.

import { find, onAction } from "./elements.js";
import { steadily } from "./gestures.js";
import { takeFiles } from "./intake.js";
import { reason } from "./server.js";
import { transferAll } from "./transfer.js";
import { word } from "./words.js";

/** @typedef {import("./transfer.js").Member} Member */

/** The names that `werkbank sync` skips too: Office's lock files, hidden files, and what systems leave in folders. */
const litter =
  /^(\..*|~\$.*|~.*\.tmp|thumbs\.db|desktop\.ini|\$recycle\.bin|system volume information|@eadir|#recycle|#snapshot|lost\+found)$/i;

const begin = () => ({
  stop: new AbortController(), batches: 0, total: 0, over: 0, stored: 0, skipped: 0, failures: /** @type {string[]} */ ([]),
});

/**
 * @param {object} library
 * @param {(path: string) => string} library.filePath
 * @param {number} library.limit
 * @param {() => string} library.folder the one that is shown
 * @param {() => Promise<unknown>} library.changed
 */
export function stock({ filePath, limit, folder, changed }) {
  const bar = find("#uploading", HTMLElement);
  const outcome = find("#uploaded", HTMLElement);
  let [round, queue] = [begin(), Promise.resolve()];

  /** @param {number} done of the batch that is on its way */
  function onProgress(done) {
    Object.assign(find("progress", HTMLProgressElement, bar), { max: round.total || 1, value: round.over + done });
    find("small", HTMLElement, bar).textContent = word("upload-progress", Math.floor(round.over + done), round.total);
  }

  /** @param {boolean} uploading */
  function show(uploading) {
    const { stored, total, skipped, failures } = round;
    const lines = [word("upload-count", stored, total) + (skipped ? ` ${word("upload-skipped", skipped)}` : ""), ...failures];
    steadily(document.body, () => {
      bar.hidden = !uploading;
      bar.toggleAttribute("data-live", uploading);
      outcome.className = `callout ${failures.length || stored < total ? "problem" : "good"}`;
      outcome.textContent = uploading ? failures.join("\n") : lines.join("\n");
    });
  }

  /** @param {string} failure */
  function report(failure) {
    round.failures.push(failure);
    show(true);
  }

  /** @param {() => Promise<Member[]>} list */
  function add(list) {
    if (!round.batches) round = begin();
    if (round.stop.signal.aborted) round.stop = new AbortController();
    const [into, { signal }] = [folder(), round.stop];
    round.batches++;
    show(true);
    const listed = list().then((all) => {
      const members = all.filter(({ path }) => !path.split("/").some((part) => litter.test(part)));
      round.skipped += all.length - members.length;
      round.total += members.length;
      return members;
    }, (error) => (report(reason(error)), []));
    queue = queue.then(async () => {
      const members = await listed;
      onProgress(0);
      const stored = await transferAll(members, { address: (path) => filePath(into + path), limit, signal, onProgress, report });
      round.stored += stored.length;
      round.over += members.length;
      if (--round.batches) return;
      show(false);
      changed();
    });
  }

  takeFiles({
    files: (files) => files.length && add(async () => files.map((file) => ({ path: file.name, open: async () => file }))),
    folder: (name, list) => add(async () => {
      const members = await list();
      if (!members.length) throw new Error(word("folder-empty", name));
      return members;
    }),
  });
  onAction("stop-upload", () => round.stop.abort());
  addEventListener("beforeunload", (event) => round.batches && event.preventDefault());
}
