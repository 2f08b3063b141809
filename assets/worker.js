// Starts the binary that this worker is named after.

/* global importScripts, wasm_bindgen */
importScripts(`./${self.name}.js`);
// Unlike a rejection, a reported error reaches the page.
wasm_bindgen({ module_or_path: `./${self.name}_bg.wasm` }).catch(reportError);
