import * as z from "zod/mini";
import { hasBytes } from "../modules/file-match.js";
import { askModel } from "../net/abort.js";
import { newStamp } from "../workspace/ids.js";
import type { Vision } from "./context.js";
import { fitted } from "./reply/spill.js";
import { defineVerb, pathInput, someText, type Verb, type VerbCall, wholeNumber } from "./verb.js";

/** What vision models take as it is. */
const IMAGE_TYPES: ReadonlyArray<[mediaType: string, mark: string, offset: number]> = [
  ["image/png", "\x89PNG", 0],
  ["image/jpeg", "\xff\xd8\xff", 0],
  ["image/gif", "GIF8", 0],
  ["image/webp", "WEBP", 8],
];

const MAX_RAW_BYTES = 1024 * 1024;

const input = z.strictObject({
  path: pathInput,
  prompt: someText,
  page: z.optional(wholeNumber(1)),
  sheet: z.optional(someText),
});

/** What the verb reads of a renderer's result. */
interface RenderResult {
  pages?: Array<{ path: string; sheet?: string; range?: string }>;
  totalPages?: number;
  note?: string;
}

export function viewImageVerb(vision: Vision, canRender: boolean): Verb<typeof input> {
  return defineVerb({
    name: "view_image",
    description: `Look at an image${canRender ? " or one page, slide or sheet of a document" : ""} and answer a question about it.`,
    input,
    mutates: false,
    async run({ path, prompt, page = 1, sheet }, call) {
      const file = await call.gateway
        .whole(path, (await call.gateway.view.open(path)).content.seen())
        .copy(call.signal);
      const { bytes, caption } = await pictureOf(call, path, file, page, sheet);
      const answer = await askModel("the vision model", call.signal, (signal) =>
        vision.describe({ bytes, mediaType: imageTypeOf(bytes) ?? "image/png", prompt, signal }),
      );
      if (typeof answer !== "string" || answer.trim() === "")
        throw new Error("the vision model gave no answer. Ask again.");
      return fitted(call, caption ? `${answer}\n\n[${caption}]` : answer, "txt");
    },
  });
}

function imageTypeOf(bytes: Uint8Array): string | undefined {
  return IMAGE_TYPES.find(([, mark, offset]) => hasBytes(bytes, mark, offset))?.[0];
}

/** What the model can't tell from the picture: that there are other pages, and what is not drawn. */
function captionOf({ pages, totalPages = 1, note }: RenderResult, page: number): string {
  const { sheet, range } = pages?.[0] ?? {};
  const place = sheet === undefined ? "" : `: sheet ${JSON.stringify(sheet)}${range ? `, ${range}` : ""}`;
  return [totalPages > 1 && `Page ${page} of ${totalPages}${place}.`, note].filter(Boolean).join(" ");
}

async function pictureOf(
  call: VerbCall,
  path: string,
  bytes: Uint8Array,
  page: number,
  sheet: string | undefined,
): Promise<{ bytes: Uint8Array; caption?: string }> {
  const { modules } = call;
  const renderer = modules.moduleFor("renders", path, bytes);
  const type = imageTypeOf(bytes);
  // A renderer turns a photograph upright, and shrinks what a provider would refuse.
  if (type && page === 1 && (!renderer || (type !== "image/jpeg" && bytes.byteLength <= MAX_RAW_BYTES)))
    return { bytes };
  if (!renderer) {
    const reason = type
      ? "has only one page"
      : "is not a PNG, JPEG, GIF or WebP image, and no mounted module renders it";
    throw new Error(`${path} ${reason}. Use describe to see what is in it.`);
  }
  return call.withAdapters(call.signal, async (scope) => {
    const result = (await modules.call(
      scope,
      renderer.adapter.name,
      ["render"],
      [path, `/tmp/view-${newStamp()}`, { pages: [page], ...(sheet !== undefined && { sheet }) }],
    )) as RenderResult;
    const image = result.pages?.[0]?.path;
    if (image === undefined) throw new Error(`${path} has no page ${page}. describe gives the number of pages.`);
    return { bytes: await modules.within(scope, () => modules.fs.readBytes(image)), caption: captionOf(result, page) };
  });
}
