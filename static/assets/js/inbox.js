// The count beside each link to the inbox, and assigning a request from its card.

import { find, onAction } from "./elements.js";
import { base, reason, request } from "./server.js";

const countEvery = 20_000;

/** Counts what waits for the person. A failure leaves the last count: other parts of the page tell of a lost connection. */
export async function countInbox() {
  const links = document.querySelectorAll(`:is(nav, .places) a[href="${base}/inbox"]`);
  if (document.hidden || links.length === 0) return;
  const inbox = await request("GET", "/api/v1/inbox").then((response) => response.json()).catch(() => undefined);
  if (!inbox) return;
  for (const link of links) link.setAttribute("data-count", String(inbox.waiting.length));
}

countInbox();
setInterval(countInbox, countEvery);
document.addEventListener("visibilitychange", countInbox);

/**
 * @param {Element} button
 * @param {(assignment: HTMLElement, choice: HTMLSelectElement) => Promise<void>} work
 */
async function withAssignment(button, work) {
  const assignment = /** @type {HTMLElement} */ (button.closest("[data-assignment]"));
  try {
    await work(assignment, find("select", HTMLSelectElement, assignment));
  } catch (error) {
    find("[role=status]", HTMLElement, assignment).append(` ${reason(error)}`);
  }
}

/**
 * @param {HTMLElement} assignment
 * @param {boolean} choosing
 */
function showChoice(assignment, choosing) {
  const offer = find('[data-action="offer-colleagues"]', HTMLElement, assignment);
  offer.hidden = choosing;
  find(":has(> select)", HTMLElement, assignment).hidden = !choosing;
  (choosing ? find("select", HTMLElement, assignment) : offer).focus();
}

onAction("offer-colleagues", (button) => withAssignment(button, async (assignment, choice) => {
  /** @type {{names: string[]}} */
  const { names } = await (await request("GET", "/api/v1/colleagues")).json();
  const present = assignment.querySelector(".assignee")?.getAttribute("data-name");
  choice.length = 1;
  choice.append(...names.map((name) => new Option(name, name, name === present, name === present)));
  showChoice(assignment, true);
}));

onAction("assign", (button) => withAssignment(button, async (assignment, choice) => {
  await request("PUT", assignment.dataset.assignment ?? "", { assignee: choice.value });
  showChoice(assignment, false);
}));
