// The three ways in for a file or a folder: button, drop and paste.

import { find, onAction } from "./elements.js";

/** @typedef {import("./transfer.js").Member} Member */

/**
 * @typedef {object} Taker
 * @property {(files: File[], keepBoth?: boolean) => void} files
 * @property {(name: string, list: () => Promise<Member[]>) => void} folder
 * @property {() => void} [dropped]
 */

/** @param {Taker} take */
export function takeFiles(take) {
  const chooser = find("#chooser", HTMLInputElement);
  const folderChooser = find("#folder-chooser", HTMLInputElement);
  const zone = find("#drop-zone", HTMLElement);

  onAction("choose-files", () => chooser.click());
  onAction("choose-folder", () => folderChooser.click());

  chooser.addEventListener("change", () => {
    take.files([...(chooser.files ?? [])]);
    chooser.value = ""; // so that the same file can be chosen again
  });

  folderChooser.addEventListener("change", () => {
    const members = [...(folderChooser.files ?? [])].map((file) => ({ path: file.webkitRelativePath, open: async () => file }));
    if (members.length) take.folder(members[0].path.split("/")[0], async () => members);
    folderChooser.value = "";
  });

  document.addEventListener("paste", (event) => {
    const data = event.clipboardData;
    // Office programs put a picture of the copied text beside the text.
    if (!data?.files.length || (data.types.includes("text/plain") && data.types.includes("text/html"))) return;
    event.preventDefault();
    take.files([...data.files], true); // every pasted screenshot is called image.png
  });

  for (const type of /** @type {const} */ (["dragenter", "dragover"])) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      zone.hidden = false;
    });
  }

  zone.addEventListener("dragleave", () => (zone.hidden = true));
  zone.addEventListener("pointermove", () => (zone.hidden = true)); // a drag that ended unseen

  document.addEventListener("drop", (event) => {
    zone.hidden = true;
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    const files = [];
    for (const item of event.dataTransfer.items) {
      const [file, entry] = [item.getAsFile(), item.webkitGetAsEntry()];
      if (entry?.isDirectory) take.folder(entry.name, () => membersOf(entry));
      else if (file) files.push(file);
    }
    take.files(files);
    take.dropped?.();
  });
}

/**
 * @param {FileSystemEntry} entry
 * @param {Member[]} members those found so far
 */
async function membersOf(entry, members = []) {
  if (entry.isFile) {
    const open = () => new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    members.push({ path: entry.fullPath.slice(1), open });
    return members;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (;;) {
    /** A folder comes in batches. @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return members;
    for (const inner of batch) await membersOf(inner, members);
  }
}
