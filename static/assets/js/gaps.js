// The parts of a long log that the page opened without. Each loads when it comes near the view, or when a link leads into it.

import { id, onSignal, signal } from "./conversation.js";
import { find, onAction } from "./elements.js";
import { inTurn, shown } from "./frames.js";
import { apply } from "./patch.js";
import { report } from "./problem.js";
import { goTo, holdingStill } from "./scroll.js";
import { reason, request } from "./server.js";
import { word } from "./words.js";

const [margin, patience] = [400, 30000];
const scroller = find("#scroller", HTMLElement);
const watcher = new IntersectionObserver(
  (changes) => changes.reverse().forEach(({ target, isIntersecting }) => isIntersecting && target instanceof HTMLElement && fill(target, true)),
  { root: scroller, rootMargin: `${margin}px` },
);

const gaps = () => [...scroller.querySelectorAll(".gap")].filter((gap) => gap instanceof HTMLElement);

/** Watching anew reports a gap that has stayed in view. */
function watch() {
  watcher.disconnect();
  gaps().forEach((gap) => watcher.observe(gap));
}

/** @param {HTMLElement} gap */
function near(gap) {
  const [own, view] = [gap.getBoundingClientRect(), scroller.getBoundingClientRect()];
  return gap.checkVisibility() && own.bottom >= view.top - margin && own.top <= view.bottom + margin;
}

/**
 * No frame is applied meanwhile, so the part fits what the page shows.
 * @param {HTMLElement} gap
 * @param {boolean} [ifNear] when its turn has come
 * @returns {Promise<boolean>} false if it failed
 */
function fill(gap, ifNear) {
  return inTurn(async () => {
    if (!gap.isConnected || (ifNear && !near(gap))) return true;
    const { kind, from, to } = gap.dataset;
    const loading = request("GET", `/c/${id}/part?kind=${kind}&from=${from}&to=${to}&through=${shown}`).then((answer) => answer.json());
    /** @type {import("./socket.js").Patches} */
    const { patches = [] } = await Promise.race([loading, new Promise((_, reject) => setTimeout(reject, patience, word("too-slow")))]);
    holdingStill(() => {
      if (gap.contains(document.activeElement)) scroller.focus({ preventScroll: true });
      patches.forEach(apply);
      gap.remove();
    });
    signal("filled");
    return true;
  }).catch((error) => {
    report(word("part-not-loaded", reason(error)));
    return false;
  });
}

/**
 * Shows the message of an event, or one of its calls.
 * @param {number} seq
 * @param {string} [row] the call's id
 */
async function reveal(seq, row) {
  const entry = () => scroller.querySelector(`[data-event="${seq}"]`) ?? scroller.querySelector(`[data-seq="${seq}"]:not(.group)`);
  const wanted = () => (row ? document.getElementById(row) : entry());
  const around = () => gaps().findLast(({ dataset }) => Number(dataset.from) <= seq && seq <= Number(dataset.to));
  for (let gap; !wanted() && (gap = around()); ) if (!(await fill(gap))) return;
  // A reply that was cut off has become a part of the next one.
  const target = wanted() ?? [...scroller.querySelectorAll("[data-event]")].find((next) => Number(next.getAttribute("data-event")) > seq);
  if (!(target instanceof HTMLElement) || target.closest("[hidden]")) return;
  for (let fold = target.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
  scroller.querySelector(".sought")?.classList.remove("sought");
  target.classList.add("sought");
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  goTo(target);
}

function followFragment() {
  const seq = /^#e-(\d+)$/.exec(location.hash)?.[1];
  if (seq) reveal(Number(seq));
}

onSignal("opened", watch);
onSignal("filled", watch);
onSignal("opened", followFragment);
addEventListener("hashchange", followFragment);
onAction("fill-gap", ({ parentElement }) => parentElement && fill(parentElement));
onAction("reveal", (button) => reveal(Number(button.getAttribute("value")), button.dataset.row));
