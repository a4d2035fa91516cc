// What every page has, whether or not it has a script of its own. ui.Document loads it.

import "./edits.js";
import "./gestures.js";
import "./notice.js";
import { base, viewer } from "./server.js";

// A page and what is typed in it belong to one person. When another signs in on this browser, it becomes theirs.
const tabs = new BroadcastChannel(`viewer ${base}`);
if (viewer) tabs.postMessage(viewer);
tabs.onmessage = ({ data }) => viewer && data !== viewer && startOver();
addEventListener("pageshow", ({ persisted }) => persisted && startOver());

function startOver() {
  document.body.remove(); // a warning about unsaved work can hold the reload up
  location.reload();
}
