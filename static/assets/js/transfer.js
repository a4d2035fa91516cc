// Uploads many files, a few at a time. One that fails is named, and the rest goes on.

import { put, reason, Refusal } from "./server.js";
import { size, word } from "./words.js";

/** @typedef {{path: string, open: () => Promise<File>}} Member a file, whose path begins with its folder's name */

/** How many files are on their way at once, and how many failures are told one by one. */
const [atOnce, maxTold] = [3, 3];

/**
 * @param {Member[]} members
 * @param {object} how
 * @param {(path: string) => string} how.address where a member goes
 * @param {number} how.limit the size of the largest file
 * @param {AbortSignal} how.signal
 * @param {(done: number) => void} how.onProgress counts the files that are over, and the parts of those on their way
 * @param {(failure: string) => void} how.report
 * @returns {Promise<string[]>} the paths of those that were stored
 */
export async function transferAll(members, { address, limit, signal, onProgress, report }) {
  /** @type {string[]} */
  const stored = [];
  const parts = Array.from({ length: atOnce }, () => 0);
  let [taken, over, failures, hopeless] = [0, 0, 0, false];

  /** @param {string} failure */
  const tell = (failure) => failures++ < maxTold && !signal.aborted && report(failure);

  await Promise.all(parts.map(async (_, lane) => {
    /** @param {number} part */
    const advance = (part) => {
      parts[lane] = part;
      onProgress(parts.reduce((sum, each) => sum + each, over));
    };
    while (taken < members.length && !signal.aborted && !hopeless) {
      const { path, open } = members[taken++];
      try {
        const file = await open();
        if (file.size <= limit) stored.push((await put(address(path), file, signal, advance)).path);
        else tell(word("upload-too-large", path, size(limit)));
      } catch (error) {
        hopeless ||= error instanceof Refusal && error.status !== 400 && error.status !== 409; // it is not about this one file
        tell(word("upload-failed", path, reason(error)));
      }
      over++;
      advance(0);
    }
  }));
  return stored;
}
