// The open conversation's title, in the bar and on the tab.

import * as conversation from "./conversation.js";
import { find } from "./elements.js";
import { onNews } from "./news.js";
import { request } from "./server.js";
import { word } from "./words.js";

const heading = find("#title", HTMLElement);
let [needed, gone, stale, loading] = [false, false, false, false];

function nameTab() {
  document.title = [needed && word("tab-needs-you"), heading.textContent, "Werkbank"].filter(Boolean).join(" · ");
}

/** One request at a time, so that an old answer never replaces a newer one. */
async function load() {
  stale = true;
  if (loading) return;
  loading = true;
  while (stale && !gone) {
    stale = false;
    const summary = await request("GET", conversation.apiPath()).then((response) => response.json()).catch(() => undefined);
    if (!summary) continue; // the socket tells of a lost connection
    heading.textContent = summary.title || heading.textContent;
    conversation.view.toggleAttribute("data-pinned", summary.pinned);
    nameTab();
  }
  loading = false;
}

onNews(() => conversation.id && load());
conversation.onSignal("created", () => (conversation.view.dataset.id = conversation.id));
conversation.onSignal("deleted", () => {
  gone = true;
  conversation.view.dataset.id = "";
});
conversation.onSignal("questions", (open) => {
  needed = open !== "0" && !document.querySelector("[data-guest]"); // a reader cannot answer
  nameTab();
});
