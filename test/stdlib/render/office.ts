import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { itemsOf, writeProfile } from "../../../stdlib/render/office/profile.js";
import { tempDir } from "../../support/temp.js";

/** Runs LibreOffice in a folder, as it comes but for these settings and the work of a first start. */
export async function plainOffice(dir: string, args: string[], settings = []) {
  const start = await writeProfile(dir, itemsOf(settings));
  await promisify(execFile)("soffice", [...start, ...args], { cwd: dir, env: { PATH: process.env.PATH, HOME: dir } });
}

/** An Office file as LibreOffice prints it. */
export async function printed(bytes: Uint8Array, extension: string) {
  const dir = tempDir();
  writeFileSync(join(dir, `a.${extension}`), bytes);
  await plainOffice(dir, ["--convert-to", "pdf", `a.${extension}`]);
  return readFileSync(join(dir, "a.pdf"));
}
