// One gesture does one thing, on every page. These rules need no code from a page:
//  - The second half of a double click or double tap presses nothing, nor does a held Enter. data-repeat exempts a button.
//  - A click that closes a drawer or a menu does nothing else.
//  - A form that the browser posts is posted once.
// A script joins in like this:
//  - Handle a form with onSubmit and a button with onAction, and return the work's promise. Until that settles, the form or
//    the button takes no further press. End with `return leave(address)` to go to another page.
//  - Enter in a field does not submit such a form, unless it has data-enter. Give that only to a form that decides nothing.
//  - Change what people did not ask to change within `steadily`. A button that has just moved or appeared is then out of reach
//    for a moment. The socket's patches and `refresh` in sheet.js do so.
// edits.js is the other half: it keeps what was typed.

const controls = "button, a[href], [data-action]";
const repeatable = "[data-repeat], button[data-view]";
const [doubleTapTime, doubleTapDistance, reactionTime, navigationTime] = [500, 32, 400, 15000];

/** @type {string[]} the selectors of the forms that scripts submit */
const scripted = [];

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * Does some work, unless the element is still busy with earlier work.
 * @param {Element} element a form or a button
 * @param {() => unknown} work
 */
export async function exclusively(element, work) {
  if (element.hasAttribute("data-busy")) return;
  const pending = work();
  if (!(pending instanceof Promise)) return;
  element.setAttribute("data-busy", "");
  await pending.finally(() => element.removeAttribute("data-busy"));
}

/**
 * Handles the submission of the forms that match, present and future.
 * @param {string} selector
 * @param {(form: HTMLFormElement) => unknown} handle
 */
export function onSubmit(selector, handle) {
  scripted.push(selector);
  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!(form instanceof HTMLFormElement && form.matches(selector))) return;
    event.preventDefault();
    exclusively(form, () => handle(form));
  });
}

/** @returns {Promise<void>} settles only if the page is still here much later, because the person has stopped the navigation */
const navigation = () => new Promise((resolve) => setTimeout(resolve, navigationTime));

/** @param {string} [address] without one, the page is reloaded */
export function leave(address) {
  if (address) location.assign(address);
  else location.reload();
  return navigation();
}

/** @type {WeakMap<Element, number>} */
const settling = new WeakMap();

/**
 * The controls that are in view, each with a name that it shares with any that does the same.
 * @param {Element} root
 */
function survey(root) {
  const placed = [...root.querySelectorAll(controls)].map((control) => ({ control, box: control.getBoundingClientRect() }));
  return placed.filter(({ box }) => box.width > 0 && box.bottom > 0 && box.top < innerHeight).map(({ control, box }) => {
    const form = control.closest("form");
    const purpose = ["data-action", "data-path", "value", "href", "popovertarget"].map((name) => control.getAttribute(name));
    return { control, box, name: [form?.id, form?.dataset.to, ...purpose].join() };
  });
}

/**
 * @param {Element} root holds the buttons and links that the change may move
 * @param {() => void} change
 */
export function steadily(root, change) {
  const before = survey(root);
  change();
  for (const { control, box, name } of survey(root)) {
    const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
    const wasHere = before.some((old) => old.name === name && old.box.left < x && x < old.box.right && old.box.top < y && y < old.box.bottom);
    if (wasHere) continue;
    control.setAttribute("data-moved", ""); // the style sheet takes it out of the pointer's reach
    clearTimeout(settling.get(control));
    settling.set(control, setTimeout(() => control.removeAttribute("data-moved"), reactionTime));
  }
}

/** @type {HTMLElement[]} the drawers and menus that were open when the pointer went down */
let open = [];
let outside = false;
let byTouch = false;
let lastClick = { time: -Infinity, x: 0, y: 0, repeats: false };

addEventListener("pointerdown", ({ target, pointerType }) => {
  open = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(':popover-open:not([popover="manual"])'))];
  outside = open.length > 0 && !open.some((popover) => target instanceof Node && popover.contains(target));
  byTouch = pointerType !== "mouse";
}, true);

// Or a field under the drawer would take the focus, and bring up the keyboard.
addEventListener("mousedown", (event) => outside && event.preventDefault(), true);

/** Whether the click has closed a drawer or a menu. The browser does that first, and then lets the click through. */
function dismissed() {
  const [were, wasOutside] = [open, outside];
  [open, outside] = [[], false];
  if (wasOutside) for (const popover of were) popover.hidePopover();
  return were.some((popover) => !popover.matches(":popover-open"));
}

/**
 * Not every browser counts taps as it counts clicks.
 * @param {MouseEvent} event
 * @param {Element | null} control
 */
function isSecondHalf({ detail, timeStamp, clientX, clientY }, control) {
  const last = lastClick;
  lastClick = { time: timeStamp, x: clientX, y: clientY, repeats: control?.matches(repeatable) ?? false };
  const near = timeStamp - last.time < doubleTapTime && Math.hypot(clientX - last.x, clientY - last.y) < doubleTapDistance;
  return control !== null && (detail > 1 || (byTouch && near)) && !(last.repeats && lastClick.repeats);
}

addEventListener("click", (event) => {
  const control = event.target instanceof Element ? event.target.closest(controls) : null;
  if (event.detail > 0) { // from a pointer, and not from a key or a script
    const second = isSecondHalf(event, control);
    if (dismissed() || second) swallow(event);
  }
  if (control?.matches("button") && control.closest("[data-busy]")) swallow(event);
}, true);

addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.repeat && !(event.target instanceof HTMLTextAreaElement)) swallow(event);
}, true);

// This is the event on which browsers submit.
addEventListener("keypress", (event) => {
  const field = event.target;
  if (event.key !== "Enter" || !(field instanceof HTMLInputElement || field instanceof HTMLSelectElement) || field.type === "file") return;
  const { form } = field;
  if (!form || !scripted.some((selector) => form.matches(selector))) return;
  if (!form.hasAttribute("data-enter") || field.matches('select, [type="checkbox"], [type="radio"]')) event.preventDefault();
}, true);

addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.hasAttribute("data-busy")) swallow(event);
  else if (form.getAttribute("method") === "post") exclusively(form, navigation);
}, true);
