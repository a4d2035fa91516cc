// Keeps the latest in view, until the reader scrolls up, selects text or opens a step.

import { find } from "./elements.js";

const scroller = find("#scroller", HTMLElement);
const button = find("#latest", HTMLButtonElement);
let following = true;
let lastTop = 0;
let lastWidth = scroller.offsetWidth;

const distance = () => scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop;

export function toLatest() {
  following = true;
  scroller.scrollTop = scroller.scrollHeight;
  lastTop = scroller.scrollTop;
  button.hidden = true;
}

function noteScroll() {
  const reflowed = scroller.offsetWidth !== lastWidth; // turning a phone moves the view, but the reader has not
  lastWidth = scroller.offsetWidth;
  if (scroller.scrollTop !== lastTop && !reflowed) following = distance() < 4 || (following && scroller.scrollTop > lastTop);
  lastTop = scroller.scrollTop;
  button.hidden = following || distance() < 80;
}

function keepUp() {
  noteScroll(); // the event for the reader's last move may still be on its way
  const selection = getSelection();
  if (selection && !selection.isCollapsed && scroller.contains(selection.anchorNode) && distance() >= 4) following = false;
  if (following) toLatest();
  else noteScroll();
}

/**
 * When content shrinks and grows again the browser moves the view, which must not count as the reader's move.
 * @param {() => void} change
 */
export function changing(change) {
  noteScroll();
  change();
  lastTop = scroller.scrollTop;
  keepUp();
}

/** @param {Element} element comes to the top of the view, which then stays there */
export function goTo(element) {
  scroller.scrollTop += element.getBoundingClientRect().top - scroller.getBoundingClientRect().top - 24;
  following = false;
  lastTop = scroller.scrollTop;
  noteScroll();
}

/**
 * Keeps what the reader sees in its place while something loads above it. Not every browser does, and none at the very top.
 * @param {() => void} change
 */
export function holdingStill(change) {
  const { top, bottom } = scroller.getBoundingClientRect();
  const inView = (/** @type {Element} */ entry) => entry.getBoundingClientRect().bottom > top && entry.getBoundingClientRect().top < bottom;
  const seen = [...scroller.querySelectorAll(".sought, .log > :not(.gap, .group), .fold[open] > summary, .fold[open] > .steps > :not(.gap)")].filter(inView);
  const anchor = seen.find((entry) => entry.matches(".sought")) ?? seen[0];
  const before = anchor?.getBoundingClientRect().top;
  changing(() => {
    change();
    if (anchor?.isConnected) scroller.scrollBy(0, anchor.getBoundingClientRect().top - before);
  });
}

scroller.addEventListener("scroll", noteScroll, { passive: true });
scroller.addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("summary")) requestAnimationFrame(() => (following = distance() < 4));
});
button.addEventListener("click", () => {
  getSelection()?.removeAllRanges();
  toLatest();
});
scroller.addEventListener("load", keepUp, { capture: true }); // a chart has found its height
new ResizeObserver(keepUp).observe(scroller);
