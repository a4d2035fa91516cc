// What shows how far a run has come: the meter's clock, and the plan's current item.

import { onSignal, view } from "./conversation.js";
import { find } from "./elements.js";
import { word } from "./words.js";

const clock = find("#clock", HTMLElement);
const connection = find("#connection", HTMLElement);
const plan = find("#plan", HTMLDetailsElement);
const items = find("#plan-items", HTMLElement);
let ticker = 0;
let origin = 0;

/** @param {number} milliseconds */
function showTime(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) clock.textContent = `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  else if (minutes > 0) clock.textContent = `${minutes} min ${seconds % 60} s`;
  else clock.textContent = seconds > 0 ? `${seconds} s` : word("under-a-second");
}

onSignal("worked", (value) => {
  origin = Date.now() - Number(value);
  showTime(Number(value));
  clearInterval(ticker);
});

/** Without a connection, nobody knows whether the agent is at work. */
function tick() {
  if (view.dataset.state === "running" && !connection.hasChildNodes()) showTime(Date.now() - origin);
}

onSignal("working", () => (ticker = setInterval(tick, 1000)));

function showCurrentItem() {
  const item = items.querySelector('[data-state="in_progress"]');
  if (item instanceof HTMLElement) items.scrollTop = item.offsetTop - (items.clientHeight - item.offsetHeight) / 2;
}

onSignal("plan", showCurrentItem);
onSignal("planned", () => (plan.open ||= matchMedia("(height >= 44rem)").matches)); // a low window needs the room for the log
plan.addEventListener("toggle", showCurrentItem);
