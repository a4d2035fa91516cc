// A library's page: its listing and search, which change without a new page so that an upload goes on, and its viewer.

import { find, onAction } from "./elements.js";
import { onSubmit } from "./gestures.js";
import "./inbox.js";
import { stock } from "./library_uploads.js";
import { encodePath, libraryPath, reason, request } from "./server.js";
import { refresh, showResult } from "./sheet.js";
import { manageFiles, pathOf } from "./versions.js";
import * as viewer from "./viewer.js";

const { name = "", folder = "", maxUpload } = find("#library", HTMLElement).dataset;
const page = `/libraries/${encodeURIComponent(name)}`;
const contents = find("#contents", HTMLElement);
const search = find("#library-search", HTMLElement);
const words = find("input", HTMLInputElement, search);

/** @param {string} path from the library's root */
const filePath = (path) => `${libraryPath(name)}/files/${encodePath(path)}`;

/** @param {string} sentence */
const report = (sentence) => showResult("problem", sentence).scrollIntoView({ block: "nearest" });

const update = () => refresh().catch((error) => report(reason(error)));

function changed() {
  viewer.refresh();
  return update();
}

/** @param {string} query */
async function go(query) {
  history.pushState(null, "", location.pathname + query);
  await arrive();
  if (document.activeElement === document.body) contents.focus({ preventScroll: true }); // the link has gone
  const { top } = contents.getBoundingClientRect();
  if (top < 0 || top > innerHeight * 0.6) search.scrollIntoView(); // after the last row of a page, or on a phone
}

async function arrive() {
  words.value = new URLSearchParams(location.search).get("q") ?? "";
  find("#result", HTMLElement).replaceChildren();
  contents.ariaBusy = "true";
  await update();
  contents.ariaBusy = null;
}

addEventListener("popstate", arrive);

contents.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a[data-within]");
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.search);
});

// It returns no promise, so that other words need not wait for the answer to these.
onSubmit("#library-search", () => void go(words.value.trim() && `?${new URLSearchParams({ q: words.value })}`));

viewer.serve({ address: () => page, report, refocus: (opener) => (opener ?? contents).focus({ preventScroll: true }) });
manageFiles((path) => filePath(path.slice(folder.length)), changed);

onAction("keep-encoding", (button) =>
  request("POST", `${page}/encoding`, { path: pathOf(button), encoding: button.getAttribute("value") }).then(changed, viewer.complain));

if (document.querySelector("#chooser")) stock({ filePath, limit: Number(maxUpload), folder: () => contents.dataset.into ?? "", changed });
