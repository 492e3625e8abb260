import { unescape as unescaped } from "node:querystring";
import { shown } from "../../../src/support/arguments.js";
import { sumBy } from "../../../src/support/lists.js";
import {
  type Caption,
  type Component,
  everyComponent,
  type Footnote,
  type HeadingComponent,
  type Span,
  spansIn,
  wordsIn,
} from "./components.js";
import { type Block, CELL_LIMIT, MAX_REPORT_CELLS } from "./schema.js";
import { gridOf } from "./tables/grid.js";

function captionOf(text: string | undefined): Caption | undefined {
  return text ? { spans: [{ text }] } : undefined;
}

function componentOf(block: Exclude<Block, { markdown: string }>, warnings: Set<string>): Component | false {
  if ("heading" in block) return { kind: "heading", spans: [{ text: block.heading.trim() }], level: block.level };
  if ("text" in block) return { kind: "text", spans: block.text };
  if ("pageBreak" in block) return block.pageBreak && { kind: "pageBreak" };
  if ("toc" in block) return block.toc && { kind: "toc", title: block.title, depth: block.depth ?? 3, entries: [] };
  if ("bullets" in block) {
    const items = block.bullets.map((spans): Component[] => [{ kind: "text", spans }]);
    return { kind: "list", start: block.numbered ? 1 : undefined, items, isExplicit: block.numbered !== undefined };
  }
  const caption = captionOf(block.caption);
  if ("chart" in block) return { ...block, kind: "chart", caption };
  if ("image" in block) return { ...block, kind: "image", caption };
  return { kind: "table", grid: gridOf(block.table, warnings), caption, landscape: block.landscape };
}

function isEmpty(component: Component): boolean {
  if (component.kind === "heading") return wordsIn(component.spans) === "";
  return component.kind === "table" && component.grid.columns.length === 0;
}

/** What a spec's blocks hold, and the front matter of their Markdown. */
export async function readBlocks(
  blocks: readonly Block[],
  warnings: Set<string>,
): Promise<{ components: Component[]; frontMatter: Record<string, unknown> }> {
  const groups: Component[][] = [];
  let frontMatter = {};
  for (const block of blocks) {
    if ("markdown" in block) {
      const read = new (await import("./markdown.js")).MarkdownReader(block, warnings);
      frontMatter = { ...read.frontMatter, ...frontMatter };
      groups.push(read.components);
    } else groups.push([componentOf(block, warnings) || []].flat());
  }
  const components = groups.flat().filter((each) => !isEmpty(each));
  const grids = everyComponent(components).flatMap((each) => (each.kind === "table" ? each.grid : []));
  const cells = sumBy(grids, ({ rows, columns }) => rows.filter(({ role }) => role === "body").length * columns.length);
  if (cells > MAX_REPORT_CELLS && blocks.some((block) => "markdown" in block))
    throw new RangeError(`content must have ${CELL_LIMIT}, and has ${cells}.`);
  return { components, frontMatter };
}

/** As GitHub makes the `#name` of a heading. */
function slugOf(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
}

/** Numbers the footnotes, gives each heading an anchor, and points links within the document at those. */
export function crossReference(components: readonly Component[], warnings: Set<string>, newId: () => number): void {
  const all = everyComponent(components);
  const anchors = new Map<string, HeadingComponent>();
  const counts = new Map<string, number>();
  for (const heading of all.filter((each) => each.kind === "heading")) {
    const slug = slugOf(wordsIn(heading.spans));
    const count = counts.get(slug) ?? 0;
    counts.set(slug, count + 1);
    // Word hides a bookmark whose name starts so.
    heading.anchor = `_Toc${newId()}`;
    anchors.set(count > 0 ? `${slug}-${count}` : slug, heading);
  }
  const notes: Footnote[] = [];
  const point = (span: Span): void => {
    if (!span.link?.startsWith("#")) return;
    const name = unescaped(span.link.slice(1));
    const heading = anchors.get(slugOf(name));
    if (heading) heading.isTarget = true;
    else warnings.add(`no heading is named ${shown(`#${name}`)}, so the link to it is plain text.`);
    span.link = heading && `#${heading.anchor}`;
  };
  for (const span of all.flatMap(spansIn)) {
    point(span);
    if (!span.note) continue;
    span.text = span.note.mark?.text ?? `${notes.push(span.note)}`;
    span.note.mark ??= span;
  }
  for (const span of notes.flatMap(({ paragraphs }) => paragraphs.flat())) {
    if (span.note) throw new Error("a footnote can't have a footnote of its own. Put its words in the first.");
    point(span);
  }
}
