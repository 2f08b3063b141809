// Starts the WebAssembly module, so that importing this file is all the set-up there is.

import init from "./terrace.js";
// As text, because a bundler that moves this file can leave a .wasm file behind, as Vite does in development.
import base64 from "./module.js";

const text = atob(base64);
const bytes = new Uint8Array(text.length);
for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
await init({ module_or_path: bytes });

export * from "./terrace.js";
