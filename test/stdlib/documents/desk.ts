import { execFileSync } from "node:child_process";
import { buffer } from "node:stream/consumers";
import { documents } from "foundry-workbench/stdlib";
import { createAdapterTestEnv } from "foundry-workbench/testing";
import PDFDocument from "pdfkit";

/** An environment with the module, these files, and `call("pdf.create", ...args)` to use it from a script. */
export async function desk(files: Record<string, Uint8Array | string> = {}, others = []) {
  const test = await createAdapterTestEnv([documents(), ...others]);
  for (const [path, content] of Object.entries(files)) await test.fs.writeFile(path, content);
  const source = (name) => `import * as documents from "env:documents";
    export default ({ args }) => documents.${name}(...args);`;
  async function verb(name: string, input: object) {
    const reply = await test.env.tools.find((tool) => tool.name === name).do(input);
    return reply.data ?? reply.message;
  }
  return {
    ...test,
    call: (name: string, ...args: unknown[]) => test.script<any>(source(name), { args }),
    run: (name: string, ...args: unknown[]) => test.runScript(source(name), { args }),
    verb,
    findings: async (path: string) => JSON.parse(await verb("describe", { path })).findings,
  };
}

/** A PDF that plain pdfkit draws, on A4 with no margins. */
export function drawn(paint, options = {}) {
  const doc = new PDFDocument({ size: "A4", margin: 0, ...options });
  paint(doc);
  doc.end();
  return buffer(doc);
}

export function poppler(program: string, bytes: Uint8Array, ...options: string[]) {
  const args = [...options, "-", ...(program === "pdftotext" ? ["-"] : [])];
  return execFileSync(program, args, { input: bytes, encoding: "utf8", maxBuffer: 1 << 26 });
}

/** Each word as Poppler places it. */
export function wordsOf(bytes: Uint8Array) {
  const pages = poppler("pdftotext", bytes, "-bbox").split("<page ").slice(1);
  return pages.flatMap((page, index) =>
    Array.from(page.matchAll(/xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)">(.*?)</g), ([, ...found]) => {
      const [left, top, right, bottom] = found.map(Number);
      return { page: index + 1, text: found[4], left, top, right, bottom };
    }),
  );
}

export const squeezed = (text: string) => text.replace(/\s+/g, " ").trim();
