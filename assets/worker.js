// Starts the binary that this worker is named after.

/* global importScripts, wasm_bindgen */
const [binary] = self.name.split("/");
importScripts(`./${binary}.js`);
// Unlike a rejection, a reported error reaches the page.
wasm_bindgen({ module_or_path: `./${binary}_bg.wasm` }).catch(reportError);
