import type { Sharp } from "sharp";
import { pageRanges, selectPages } from "../formats/pdf/read/pages.js";
import type { RenderCall } from "./arguments.js";

export type Request = RenderCall["options"] & { maxWidth: number; maxPages: number };

export interface Rendered {
  pages: Array<{ page: number; width: number; height: number; png: Uint8Array; sheet?: string; range?: string }>;
  totalPages: number;
  sheets?: Array<{ name: string; firstPage: number; pages: number }>;
  notes: string[];
}

/** Encodes what `draw` gives for each page that was asked for, up to the host's limit. */
export async function drawPages(
  path: string,
  totalPages: number,
  { pages, maxPages }: Request,
  draw: (page: number) => Sharp | Promise<Sharp>,
): Promise<Rendered> {
  const wanted = [...new Set(selectPages(pages, totalPages, path))];
  const rendered: Rendered = { pages: [], totalPages, notes: [] };
  for (const page of wanted.slice(0, maxPages)) {
    const { data, info } = await (await draw(page)).png().toBuffer({ resolveWithObject: true });
    rendered.pages.push({ page, width: info.width, height: info.height, png: data });
  }
  if (wanted.length > maxPages) {
    const rest = pageRanges(wanted.slice(maxPages).sort((a, b) => a - b));
    rendered.notes.push(`One call draws at most ${maxPages} pages (maxPages). Call again with pages: "${rest}".`);
  }
  return rendered;
}
