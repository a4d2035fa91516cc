// Commands for a review, and what a run of it would cost.

import { request } from "./server.js";
import { language, word } from "./words.js";

/** @typedef {{name: string, question: string, type?: string, options?: string[]}} Column */
/** @typedef {{name: string, documents?: string[], columns?: Column[], remove?: string[]}} Call the arguments of the tool */

/** crypto.randomUUID would need HTTPS. */
export const newID = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** @param {string} conversation */
export const apiPath = (conversation) => `/api/v1/conversations/${conversation}`;

/** @param {number} figure */
const roughly = (figure) => figure.toLocaleString(language, { maximumSignificantDigits: 2 });

/**
 * Estimates a call. However often `start` is called, it runs once.
 * @param {string} conversation
 * @param {Call} call
 * @returns {Promise<{words: string, start: () => Promise<unknown>}>}
 */
export async function plan(conversation, call) {
  const likely = await (await request("POST", `${apiPath(conversation)}/review-plan`, call)).json();
  const sentences = [
    likely.rows ? word("plan-work", likely.cells, likely.rows, roughly(likely.input_tokens + likely.output_tokens)) : word("plan-none"),
    likely.cost > 0 && word("plan-cost", roughly(likely.cost)),
    likely.units > 0 && word("plan-units", roughly(likely.units)),
    likely.unsized > 0 && word("plan-unsized", likely.unsized),
    likely.call_limit > 0 && likely.rows > likely.call_limit && word("plan-limit", likely.call_limit),
    ...(likely.notes ?? []),
  ];
  const command = { type: "send", id: newID(), text: word("run-message", call.name), call: { name: "review", arguments: call } };
  return { words: sentences.filter(Boolean).join("\n"), start: () => request("POST", `${apiPath(conversation)}/commands`, command) };
}
