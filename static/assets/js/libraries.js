// The list of libraries, and making one.

import { saving } from "./edits.js";
import { find } from "./elements.js";
import { leave, onSubmit } from "./gestures.js";
import "./inbox.js";
import { base, libraryPath, Refusal, request } from "./server.js";
import { attempt } from "./sheet.js";
import { word } from "./words.js";

onSubmit("#new-library", (form) => attempt(form, async () => {
  const name = find("#library-name", HTMLInputElement).value.trim();
  const description = find("#description", HTMLTextAreaElement).value;
  await saving(form, async () => {
    // The description waits, since it would replace that of a library which has this name already.
    const { status } = await request("PUT", libraryPath(name), {}).catch((error) => {
      if (error instanceof Refusal && error.status === 404) return error; // it is somebody else's
      throw error;
    });
    if (status !== 201) throw new Error(word("name-taken", name));
    if (description) await request("PUT", libraryPath(name), { description });
  });
  await leave(`${base}/libraries/${encodeURIComponent(name)}`);
}));
