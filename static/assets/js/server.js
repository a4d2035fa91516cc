// Requests to the server, with failures turned into sentences.

import { language, word } from "./words.js";

export const base = document.documentElement.dataset.base ?? "";
/** The person whom the page was made for. Requests name them, so that the page never acts as another who has signed in since. */
export const viewer = document.documentElement.dataset.viewer ?? "";
const identity = { "Werkbank-Viewer": encodeURIComponent(viewer), "Werkbank-Language": language };

/** A request that failed. The status is 0 if no answer came. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} [body]
   */
  constructor(status, body = "") {
    const detail = detailOf(body);
    super(status === 0 ? word("unreachable") : status === 401 ? word("signed-out") : (detail ?? word("odd-answer", status)));
    this.status = status;
    /** Whether Werkbank answered, and not a proxy. */
    this.ours = detail !== undefined;
  }
}

/**
 * @param {string} body perhaps a problem document
 * @returns {string | undefined}
 */
function detailOf(body) {
  try {
    return JSON.parse(body).detail;
  } catch {
    return undefined;
  }
}

/**
 * Throws a Refusal unless the request succeeds.
 * @param {string} method
 * @param {string} path below the base
 * @param {unknown} [body] sent as JSON, unless it is a Blob or a form
 */
export async function request(method, path, body) {
  const content = body === undefined || body instanceof Blob || body instanceof FormData
    ? { body, headers: identity }
    : { body: JSON.stringify(body), headers: { ...identity, "Content-Type": "application/json" } };
  const response = await fetch(base + path, { method, ...content }).catch(() => {
    throw new Refusal(0);
  });
  if (!response.ok) throw new Refusal(response.status, await response.text());
  return response;
}

/**
 * Uploads with XMLHttpRequest, because fetch does not report progress.
 * @param {string} path below the base
 * @param {Blob} content
 * @param {AbortSignal} signal
 * @param {(fraction: number) => void} onProgress
 * @returns {Promise<{path: string}>} the file as stored
 */
export function put(path, content, signal, onProgress) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const xhr = new XMLHttpRequest();
    xhr.upload.onprogress = ({ loaded, total }) => onProgress(total ? loaded / total : 0);
    xhr.onloadend = () => {
      if (xhr.status === 201) resolve(JSON.parse(xhr.responseText));
      else reject(new Refusal(xhr.status, xhr.responseText));
    };
    signal.addEventListener("abort", () => xhr.abort());
    xhr.open("PUT", base + path);
    for (const [name, value] of Object.entries(identity)) xhr.setRequestHeader(name, value);
    xhr.send(content);
  });
}

/** @param {string} path of a file */
export const encodePath = (path) => path.split("/").map(encodeURIComponent).join("/");

/** @param {string} name */
export const libraryPath = (name) => `/api/v1/libraries/${encodeURIComponent(name)}`;

/** @param {unknown} error */
export function reason(error) {
  return error instanceof Error ? error.message : String(error);
}
