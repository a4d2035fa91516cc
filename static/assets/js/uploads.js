// Uploads, one file or folder at a time, and the chips that stand for them until a message names them.

import * as conversation from "./conversation.js";
import { find, instantiate } from "./elements.js";
import { report } from "./problem.js";
import { put, reason } from "./server.js";
import { newID, submit } from "./socket.js";
import { transferAll } from "./transfer.js";
import { size, word } from "./words.js";

/**
 * @typedef {object} Attachment
 * @property {HTMLElement} chip
 * @property {Promise<void>} settled
 * @property {string} [path] once it is stored
 * @property {string[]} [members] of a folder, once it is stored: the files that a message names
 * @property {boolean} [claimed] a message that is on its way names it
 * @property {boolean} [failed]
 */

const chips = find("#attachments", HTMLElement);
/** @type {Set<Attachment>} */
const attachments = new Set();
let queue = Promise.resolve();

/**
 * A name that is in the workspace gets a new version, unless keepBoth is set or a file of that name is attached already.
 * @param {File[]} files
 * @param {boolean} [keepBoth]
 */
export function upload(files, keepBoth = false) {
  for (const file of files) {
    if (file.size > conversation.limits.upload) {
      report(word("upload-too-large", file.name, size(conversation.limits.upload)));
      continue;
    }
    attach(file, keepBoth);
  }
}

/**
 * @param {File} file
 * @param {boolean} keepBoth
 */
function attach(file, keepBoth) {
  const chip = instantiate("#attachment");
  const [label, progress] = [find("bdi", HTMLElement, chip), find("progress", HTMLProgressElement, chip)];
  const stop = new AbortController();
  label.textContent = file.name;

  /** @type {Attachment} */
  const attachment = { chip, settled: (queue = queue.then(transfer)) };
  enlist(attachment, stop);

  async function transfer() {
    try {
      await conversation.ensure();
      const attached = [...attachments].some(({ path }) => path?.normalize() === `/uploads/${file.name}`.normalize());
      const name = keepBoth || attached ? await freeName(file.name) : file.name;
      label.textContent = name;
      const stored = await put(conversation.filePath(`/uploads/${name}`), file, stop.signal, (part) => (progress.value = part));
      detachPath(stored.path);
      attachment.path = stored.path;
      progress.remove();
    } catch (error) {
      detach(attachment);
      attachment.failed = !stop.signal.aborted;
      if (attachment.failed) report(word("upload-failed", file.name, reason(error)));
    }
  }
}

/** How many of a folder's files a message names at most. */
const maxNamed = 20;

/**
 * A folder has one chip. A large one loses it once it is stored: the agent is told of new files anyway.
 * @param {string} name
 * @param {() => Promise<import("./transfer.js").Member[]>} list
 */
export function uploadFolder(name, list) {
  const chip = instantiate("#attachment");
  const progress = find("progress", HTMLProgressElement, chip);
  const stop = new AbortController();
  find("bdi", HTMLElement, chip).textContent = `${name}/`;
  find("use", SVGElement, chip).setAttribute("href", "#icon-folder");

  /** @type {Attachment} */
  const attachment = { chip, settled: (queue = queue.then(transfer)) };
  enlist(attachment, stop);

  async function transfer() {
    try {
      const members = await list();
      if (!members.length) throw new Error(word("folder-empty", name));
      await conversation.ensure();
      progress.max = members.length;
      const stored = await transferAll(members, {
        address: (path) => conversation.filePath(`/uploads/${path}`),
        limit: conversation.limits.upload,
        signal: stop.signal,
        onProgress: (done) => (progress.value = done),
        report,
      });
      if (stop.signal.aborted) return leaveOut(stored);
      if (stored.length < members.length) {
        const missing = word("folder-incomplete", name, members.length - stored.length, members.length);
        if (!stored.length) throw new Error(missing);
        report(missing);
        attachment.failed = attachment.claimed; // a message that was sent meanwhile comes back, since it counted on all
      }
      attachment.members = stored;
      progress.remove();
      if (stored.length > maxNamed) detach(attachment);
    } catch (error) {
      detach(attachment);
      attachment.failed = !stop.signal.aborted;
      if (attachment.failed) report(reason(error));
    }
  }
}

/** @param {string} path a file that is in the workspace already */
export function reattach(path) {
  const chip = instantiate("#attachment");
  find("bdi", HTMLElement, chip).textContent = path.slice(path.lastIndexOf("/") + 1);
  find("progress", HTMLElement, chip).remove();
  detachPath(path);
  enlist({ chip, path, settled: Promise.resolve() });
}

/**
 * @param {Attachment} attachment
 * @param {AbortController} [transfer]
 */
function enlist(attachment, transfer) {
  attachments.add(attachment);
  chips.append(attachment.chip);
  find("button", HTMLButtonElement, attachment.chip).onclick = () => {
    transfer?.abort();
    detach(attachment);
    leaveOut(attachment.members ?? (attachment.path ? [attachment.path] : []));
    find("#text", HTMLElement).focus();
  };
}

/**
 * The files stay in the workspace, but the model gets no news of them.
 * @param {string[]} files
 */
function leaveOut(files) {
  if (files.length) submit({ type: "leave_out", id: newID(), files }).catch((error) => report(reason(error)));
}

/** @param {string} wanted */
async function freeName(wanted) {
  const taken = new Set((await conversation.listPaths()).map((path) => path.normalize()));
  let name = wanted;
  for (let n = 2; taken.has(`/uploads/${name}`.normalize()); n++) name = wanted.replace(/(\.[^.]*)?$/, `-${n}$1`);
  return name;
}

/** @param {Attachment} attachment */
function detach(attachment) {
  attachments.delete(attachment);
  attachment.chip.remove();
}

/** @param {string} path */
function detachPath(path) {
  for (const attachment of attachments) {
    if (attachment.path === path && !attachment.claimed) detach(attachment);
    attachment.members &&= attachment.members.filter((member) => member !== path);
  }
}

/** The stored files that wait for the next message. */
export function attachedPaths() {
  return [...attachments].flatMap(({ path, members, claimed }) => (!claimed && (members ?? path)) || []);
}

export function anyAttached() {
  return [...attachments].some(({ claimed }) => !claimed);
}

/**
 * Gives the attached files to one message. They come back if it is not sent.
 * @param {(paths: Promise<string[]>) => Promise<void>} send
 */
export async function withAttached(send) {
  const claimed = [...attachments].filter((attachment) => !attachment.claimed);
  for (const attachment of claimed) attachment.claimed = true;
  const paths = Promise.all(claimed.map(({ settled }) => settled)).then(() => {
    if (claimed.some(({ failed }) => failed)) throw new Error(word("upload-missing"));
    for (const { chip } of claimed) chip.hidden = true;
    return [...new Set(claimed.flatMap((attachment) => (attachments.has(attachment) && (attachment.members ?? attachment.path)) || []))];
  });
  try {
    await send(paths);
    claimed.forEach(detach);
  } catch (error) {
    for (const attachment of claimed) attachment.claimed = attachment.failed = attachment.chip.hidden = false;
    throw error;
  }
}

conversation.onSignal("removed", detachPath);

conversation.onSignal("renamed", (value) => {
  /** @type {[string, string]} */
  const [from, to] = JSON.parse(value);
  for (const attachment of attachments) {
    attachment.members &&= attachment.members.map((member) => (member === from ? to : member));
    if (attachment.path !== from) continue;
    attachment.path = to;
    find("bdi", HTMLElement, attachment.chip).textContent = to.slice(to.lastIndexOf("/") + 1);
  }
});

addEventListener("beforeunload", (event) => {
  if ([...attachments].some(({ path, members }) => !path && !members)) event.preventDefault();
});
