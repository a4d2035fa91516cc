// Finds and makes elements. All markup comes from the server's templates.

import { exclusively } from "./gestures.js";

/**
 * Finds an element that the templates always provide.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function find(selector, type, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page has no ${selector}.`);
  return element;
}

/** @param {string} html markup that the server rendered */
export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/** @param {string} selector a <template> */
export function instantiate(selector) {
  return find("*", HTMLElement, document.importNode(find(selector, HTMLTemplateElement).content, true));
}

/**
 * Handles clicks on the elements with data-action="name", present and future. One takes no click while its handler's promise is pending.
 * @param {string} name
 * @param {(element: HTMLElement) => unknown} handle
 */
export function onAction(name, handle) {
  document.addEventListener("click", ({ target }) => {
    const element = target instanceof Element && target.closest(`[data-action="${name}"]`);
    if (element instanceof HTMLElement) exclusively(element, () => handle(element));
  });
}
