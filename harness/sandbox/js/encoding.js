// TextEncoder, TextDecoder, atob and btoa.
(/** @param {Host} host */ function (host) {
  "use strict";
  class TextEncoder {
    encoding = "utf-8";
    encode(text = "") {
      return new Uint8Array(host.encode(String(text)));
    }
  }

  class TextDecoder {
    #decode;
    #begun = false;
    constructor(label = "utf-8", { fatal = false, ignoreBOM = false } = {}) {
      this.encoding = host.encoding(label);
      if (!this.encoding) throw new RangeError(`The encoding "${label}" is not known`);
      if (fatal) throw new RangeError('The option fatal is not supported. Look for "\\uFFFD" in the text instead');
      this.ignoreBOM = ignoreBOM;
      this.#decode = host.decoder(this.encoding);
    }
    /** @param {ArrayBuffer | ArrayBufferView} input */
    decode(input = new ArrayBuffer(0), { stream = false } = {}) {
      if (!ArrayBuffer.isView(input) && !(input instanceof ArrayBuffer)) throw new TypeError("decode takes a Uint8Array or an ArrayBuffer");
      const bytes = ArrayBuffer.isView(input) ? new Uint8Array(input.buffer, input.byteOffset, input.byteLength) : new Uint8Array(input);
      const text = this.#decode(bytes, !stream);
      const marked = !this.#begun && !this.ignoreBOM && text.startsWith("\uFEFF");
      this.#begun = stream && (this.#begun || text !== "");
      return marked ? text.slice(1) : text;
    }
  }

  return {
    TextEncoder,
    TextDecoder,
    atob: (/** @type {unknown} */ text) => host.ofBase64(String(text)),
    btoa: (/** @type {unknown} */ text) => host.toBase64(String(text)),
  };
});
