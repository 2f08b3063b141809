// Loads the WebAssembly module, so that importing this file is all the set-up there is.

import init from "./terrace.js";

const url = new URL("./terrace_bg.wasm", import.meta.url);
// Node cannot fetch a file. Naming the module through a variable keeps bundlers from looking for it.
const files = "node:fs/promises";
const isOnDisk = url.protocol === "file:" && "process" in globalThis;
/** @type {URL | Uint8Array<ArrayBuffer>} */
const source = isOnDisk ? await (await import(/* @vite-ignore */ /* webpackIgnore: true */ files)).readFile(url) : url;
await init({ module_or_path: source });

export * from "./terrace.js";
