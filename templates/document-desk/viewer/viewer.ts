import { posix } from "node:path";
import { createWorkingEnvironment, type WorkingEnvironment } from "foundry-workbench";
import { archives, documents, email, render, slides, spreadsheets } from "foundry-workbench/stdlib";

const MAX_TEXT_LENGTH = 50_000;
const DRAW = `import { render } from "env:render";
export default ({ path, page }) => render(path, "/tmp", { pages: [page], scale: 2, maxWidth: 1400 });`;

/** A picture that we drew, or plain text. A file's own HTML or SVG never reaches the page as markup. */
export type Preview = { note?: string | undefined } & ({ png: string; pages: number } | { text: string });

const renderer = render();

/** Works in an environment of its own, so that looking at a file leaves nothing in the agent's tree or history. */
export async function previewOf(
  file: { path: string; bytes: Uint8Array },
  page: number,
  signal: AbortSignal,
): Promise<Preview> {
  const env = await createWorkingEnvironment({
    stdlib: [renderer, documents(), spreadsheets(), slides(), archives(), email()],
  });
  try {
    const path = `/inbox/${posix.basename(file.path)}`;
    await env.mount(file.bytes, path);
    const hasPages = renderer.renders?.extensions?.includes(posix.extname(path).toLowerCase());
    return hasPages ? await drawn(env, path, page, signal) : await written(env, path);
  } finally {
    await env.close();
  }
}

async function drawn(env: WorkingEnvironment, path: string, page: number, signal: AbortSignal): Promise<Preview> {
  await env.fs.writeFile("/scripts/draw.js", DRAW);
  const run = await env.runScript("/scripts/draw.js", { path, page }, { signal });
  if (!run.ok) return { text: "", note: run.error?.split("\n", 1)[0]?.replace("env:render.render: ", "") };
  const { pages, totalPages, note } = run.result as { pages: [{ path: string }]; totalPages: number; note?: string };
  return { png: Buffer.from(await env.fs.readBytes(pages[0].path)).toString("base64"), pages: totalPages, note };
}

async function written(env: WorkingEnvironment, path: string): Promise<Preview> {
  const text = await env.fs.readFile(path).catch(() => undefined);
  if (text !== undefined) {
    const note = text.length > MAX_TEXT_LENGTH ? "This is the start. Download the file for the rest." : undefined;
    return { text: text.slice(0, MAX_TEXT_LENGTH), note };
  }
  const reply = await env.tools.find(({ name }) => name === "describe")?.do({ path });
  return { text: String(reply?.data ?? reply?.message), note: "It can't be shown here. This is what the agent sees." };
}
