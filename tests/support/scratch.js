import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** An empty folder outside the checkout, which lasts as long as the process. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "terrace-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
