// A plain static host: no special headers, so that what works here works anywhere.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, posix } from "node:path";

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * Serves `folder` on this machine only.
 * @param {string} folder
 * @param {{ port?: number, base?: string, onServed?: (body: Buffer, file: string) => void }} [options] Port 0 picks a free one; `base` is the sub-path.
 * @returns {Promise<{ url: string, close: () => void }>}
 */
export async function serve(folder, { port = 0, base = "/", onServed } = {}) {
  const server = createServer(async (request, response) => {
    try {
      const path = posix.normalize(decodeURIComponent(request.url?.split("?")[0] ?? "").replaceAll("\\", "/"));
      if (!path.startsWith(base)) throw new Error("outside the site");
      const file = join(folder, path.slice(base.length), path.endsWith("/") ? "index.html" : "");
      const body = await readFile(file);
      onServed?.(body, file);
      response.writeHead(200, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" }).end(body);
    } catch {
      response.writeHead(404).end("Not found");
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  const close = () => void server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${address.port}${base}`, close };
}
