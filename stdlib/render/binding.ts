import { posix } from "node:path";
import type { AdapterContext } from "../../src/modules/types.js";
import type { EnvFs } from "../../src/workspace/env-fs.js";
import { damaged, passwordNeeded } from "../formats/damage.js";
import { imageKind } from "../formats/image/kind.js";
import type { TreeFile } from "../formats/image/open.js";
import { isPdf } from "../formats/pdf/read/kind.js";
import type { render } from "./api.js";
import { RENDER_ENGINE } from "./engine.js";
import type { Converter } from "./office/converter.js";
import { officeKind, VIEWED_KINDS } from "./office/kind.js";
import type { RenderSettings } from "./options.js";
import type { Rendered, Request } from "./pages.js";

type Result = Awaited<ReturnType<typeof render>>;

/** What this host can draw. */
interface Abilities {
  settings: RenderSettings;
  convert: Converter | undefined;
  /** As the model is told, such as "PDFs and images". */
  kinds: string;
}

async function draw(
  file: TreeFile,
  request: Request,
  { settings, convert, kinds }: Abilities,
  ctx: AdapterContext,
): Promise<Rendered & Pick<Result, "format">> {
  const { path, bytes } = file;
  const kind = imageKind(bytes) ? "image" : officeKind(bytes);
  const isViewed = VIEWED_KINDS.includes(kind ?? "") && !settings.convertOffice;
  const run = (name: string, content = bytes): Promise<Rendered> =>
    ctx.offload(RENDER_ENGINE, name, [{ path, bytes: content }, request, kind]);
  if (kind === "encrypted") throw passwordNeeded(path);
  if (request.sheet !== undefined && !(isViewed && kind === "xlsx"))
    throw new Error(`${path} can't be drawn by sheet here. Leave out sheet, and ask for a page.`);
  if (kind === "image") return { format: "image", ...(await run("renderImage")) };
  const isForConverter =
    isViewed && kind === "docx" && convert && (await ctx.offload(RENDER_ENGINE, "isLongWordFile", [file]));
  if (isViewed && !isForConverter) {
    try {
      return { format: "office", ...(await run("renderOoxml")) };
    } catch (error) {
      // LibreOffice needs less memory for a long file.
      if (!convert || request.sheet !== undefined || (error as { limit?: string }).limit !== "memoryMb") throw error;
    }
  }
  if (!kind && isPdf(bytes)) return { format: "pdf", ...(await run("renderPdf")) };
  if (kind && convert) return { format: "office", ...(await run("renderPdf", await convert(file, kind, ctx))) };
  if (bytes.length === 0) throw damaged(path, "it is empty");
  const what = kind ? `is a ${kind} file, and this host has no LibreOffice` : "is damaged, or of another kind";
  throw new Error(`${path} ${what}: only ${kinds} can be drawn. Use the describe tool to see what is in it.`);
}

export function renderBinding(abilities: Abilities, fs: EnvFs, ctx: AdapterContext): typeof render {
  const { maxWidth, maxPages } = abilities.settings;
  return async (...args) => {
    const { input, outDir, options } = (await import("./arguments.js")).renderArguments(args);
    const file = { path: input, bytes: await fs.readBytes(input) };
    const request = { ...options, maxWidth: options.maxWidth ?? maxWidth, maxPages };
    const { notes, pages, ...about } = await draw(file, request, abilities, ctx);
    const written: Result["pages"] = [];
    for (const { png, ...page } of pages) {
      const sheet = options.sheet === undefined ? "" : `-${page.sheet?.replace(/[/\\\p{Cc}]/gu, "_")}`;
      const path = posix.join(outDir, `${posix.parse(input).name}${sheet}-p${page.page}.png`);
      await fs.writeFile(path, png);
      written.push({ path, ...page, bytes: png.length });
    }
    return { pages: written, ...about, ...(notes.length > 0 && { note: notes.join(" ") }) };
  };
}
