import { posix } from "node:path";
import { unescape as unescaped } from "node:querystring";
import markdownIt, { type Token } from "markdown-it";
import footnotes from "markdown-it-footnote";
import { parse as parseYaml } from "yaml";
import { checkArguments, shown } from "../../../src/support/arguments.js";
import { messageOf } from "../../../src/support/errors.js";
import {
  type Component,
  type FigureComponent,
  type Footnote,
  type Span,
  type TableComponent,
  wordsIn,
} from "./components.js";
import { chartBlock, LINK } from "./schema.js";
import { gridOf } from "./tables/grid.js";

/** A block token, with those between it and its closing token. */
interface Branch {
  token: Token;
  branches: Branch[];
}

/** Of lists and quotes inside each other: Word's lists have nine levels. */
const MAX_DEPTH = 9;
const FRONT_MATTER = /^\n*--- *\n((?:[\w-]+:.*\n)(?:(?:[\w-]+:|[ \t#-]).*\n|\n)*?)--- *(?:\n|$)/;
const EMPHASIS: Readonly<Record<string, "bold" | "italic" | "struck">> = { strong: "bold", em: "italic", s: "struck" };
const TOC_MARK = /^\[\[?_?toc_?\]\]?$/i;
const TABLE_CAPTION = /^Table: +/;
const HTML_TAG = /<(?:br|hr|img|\/\w+)\b[^<>]*>|<!--/i;
const CHART_EXAMPLE =
  '{ "type": "bar", "labels": ["A"], "series": [{ "name": "Sales", "values": [4] }], "caption": "…" }';

const parser = markdownIt({ html: false, linkify: true }).use(footnotes);
// Or a file's name, such as notes.md, would become a link.
parser.linkify.set({ fuzzyLink: false });
// Or a bare address would swallow the footnote's mark after it.
const addressAtStart = parser.linkify.matchAtStart.bind(parser.linkify);
parser.linkify.matchAtStart = (text) => addressAtStart(/^\S*?(?=\[\^)/.exec(text)?.[0] ?? text);

function treeOf(tokens: readonly Token[]): Branch[] {
  const open: Branch[][] = [[]];
  for (const token of tokens) {
    const branch: Branch = { token, branches: [] };
    if (token.nesting < 0) open.pop();
    else open.at(-1)?.push(branch);
    if (token.nesting > 0) open.push(branch.branches);
  }
  return open[0] ?? [];
}

/** Whether a line starts as `**Date:** …` does. Such lines are meant to stay apart, though Markdown would join them. */
function startsWithLabel(tokens: readonly Token[]): boolean {
  const [open, label, close, rest] = tokens.filter(({ type, content }) => type !== "text" || content);
  if (open?.type !== "strong_open" || close?.type !== "strong_close") return false;
  return !!(label?.content.endsWith(":") || rest?.content.startsWith(":"));
}

/** Turns one text of Markdown into components. */
export class MarkdownReader {
  readonly components: Component[];
  /** The fields of the YAML at its top, if it has any. */
  readonly frontMatter: Record<string, unknown>;
  private readonly lines: string[];
  private readonly folder: string;
  private readonly warnings: Set<string>;
  private readonly notes = new Map<number, Footnote>();

  /** Pictures with relative paths are in `folder`. */
  constructor({ markdown, folder = "/" }: { markdown: string; folder?: string | undefined }, warnings: Set<string>) {
    [this.folder, this.warnings] = [folder, warnings];
    const source = withoutIndent(markdown.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n"));
    const [matter = "", yaml = ""] = FRONT_MATTER.exec(source) ?? [];
    this.frontMatter = Object(this.yaml(yaml, "its front matter", "failsafe"));
    const body = matter.replace(/.+/g, "") + source.slice(matter.length);
    this.lines = body.split("\n");
    const found: { footnotes?: { refs?: Record<string, number> } } = {};
    const tree = treeOf(parser.parse(body, found));
    const notes = tree.at(-1)?.token.type === "footnote_block_open" ? (tree.pop()?.branches ?? []) : [];
    this.components = this.read(tree, 0);
    for (const { token, branches } of notes) this.noteOf(token).paragraphs = this.noteParagraphs(branches);
    for (const [label, id] of Object.entries(found.footnotes?.refs ?? {})) {
      if (id < 0)
        warnings.add(`nothing in the Markdown refers to the footnote [^${label.slice(1)}], so it is left out.`);
    }
  }

  private yaml(text: string, what: string, schema: "failsafe" | "core"): unknown {
    try {
      return parseYaml(text, { schema, logLevel: "error" });
    } catch (cause) {
      throw new SyntaxError(`in the Markdown, ${what} can't be read: ${messageOf(cause)}`, { cause });
    }
  }

  private noteOf({ meta }: Token): Footnote {
    const id = Number(meta?.id);
    const note = this.notes.get(id) ?? { paragraphs: [] };
    this.notes.set(id, note);
    return note;
  }

  /** A note holds only paragraphs, so each item of a list in it is one. */
  private noteParagraphs(branches: readonly Branch[]): Span[][] {
    return branches.flatMap(({ token, branches: inner }) => {
      if (token.type === "inline") return [this.spans(token.children ?? [])];
      if (token.content) return [[{ text: token.content.trimEnd(), code: true }]];
      const [first, ...rest] = this.noteParagraphs(inner);
      const marker = token.type === "list_item_open" ? [{ text: token.info ? `${token.info}. ` : "• " }] : [];
      return first ? [[...marker, ...first], ...rest] : [];
    });
  }

  private spans(tokens: readonly Token[]): Span[] {
    const spans: Span[] = [];
    const open: Array<Partial<Span>> = [];
    for (const [at, token] of tokens.entries()) {
      const [{ type, content, tag, nesting }, style] = [token, open.at(-1)];
      const href = String(token.attrGet("href") ?? "");
      if (nesting < 0) open.pop();
      else if (nesting > 0)
        open.push({
          ...style,
          ...(tag === "a" ? LINK.test(href) && { link: href } : { [EMPHASIS[tag] ?? "bold"]: true }),
        });
      else if (type === "footnote_ref") spans.push({ text: "", note: this.noteOf(token) });
      else if (type === "code_inline") spans.push({ ...style, text: content, code: true });
      else if (type === "softbreak")
        spans.push({ ...style, text: startsWithLabel(tokens.slice(at + 1, at + 6)) ? "\n" : " " });
      else spans.push({ ...style, text: type === "hardbreak" ? "\n" : content });
      this.warnAbout(token);
    }
    return spans.filter(({ text, note }) => text !== "" || note);
  }

  /** Says what won't come out as its writer meant. */
  private warnAbout({ type, content }: Token): void {
    const { warnings } = this;
    if (type === "image")
      warnings.add(`a picture in a table, heading or footnote is left out for its words, ${shown(content)}.`);
    if (type !== "text") return;
    const stray = /\[\^[^\s\]]+\]/.exec(content)?.[0];
    if (stray) warnings.add(`the Markdown has no line "${stray}: …" for that footnote, so it is printed as typed.`);
    if (HTML_TAG.test(content)) warnings.add("HTML in the Markdown, such as <br>, is printed as typed.");
  }

  private picture(token: Token): FigureComponent {
    const source = String(token.attrGet("src") ?? "");
    if (/^[a-z][\w+.-]*:|^\/\/|^$/i.test(source)) {
      throw new Error(`the Markdown's picture ${shown(source)} is not in the tree. Save it there, and give its path.`);
    }
    const [words, title] = [this.spans(token.children ?? []), token.attrGet("title")];
    const spans = title ? [{ text: String(title) }] : words;
    const image = posix.resolve("/", this.folder, unescaped(source));
    return { kind: "image", image, alt: wordsIn(words), caption: spans.length > 0 ? { spans } : undefined };
  }

  /** A picture stands between the words before it and those after it. */
  private paragraph(inline: Token): Component[] {
    const tokens = inline.children ?? [];
    const pictures = tokens.flatMap(({ type }, at) => (type === "image" ? at : []));
    return [...pictures, tokens.length].flatMap((end, index): Component[] => {
      const start = (pictures[index - 1] ?? -1) + 1;
      const spans = this.spans([
        ...tokens.slice(0, start).filter(({ nesting }) => nesting),
        ...tokens.slice(start, end),
      ]);
      const [picture, isBlank] = [tokens[end], spans.every(({ text, note }) => !note && text.trim() === "")];
      if (spans[0]) spans[0].text = spans[0].text.trimStart();
      return [...(isBlank ? [] : [{ kind: "text" as const, spans }]), ...(picture ? [this.picture(picture)] : [])];
    });
  }

  private table({ branches }: Branch): TableComponent {
    const rows = branches.flatMap((group) => group.branches);
    const header = rows[0]?.branches ?? [];
    for (const { token } of rows) {
      // The library would drop the surplus.
      const at = token.map?.[0] ?? 0;
      const typed = (this.lines[at] ?? "").replace(/^[\s>]*\||[\s|]*$/g, "").split(/(?<!\\)\|/);
      if (typed.length <= header.length || token === rows[0]?.token) continue;
      throw new Error(
        `line ${at + 1} of the Markdown has ${typed.length} cells, and its table's header has ${header.length}. Write \\| for a bar inside a cell.`,
      );
    }
    const all = rows.map((row) => row.branches.map((cell) => this.spans(cell.branches[0]?.token.children ?? [])));
    const [headers = [], ...body] = all.map((row) => row.map(wordsIn));
    const align = header.map(
      ({ token }) => /left|center|right/.exec(String(token.attrGet("style")))?.[0] as "left" | undefined,
    );
    // Markdown has no table without a header, so people leave it empty.
    const isHeaded = headers.some(Boolean);
    const grid = gridOf({ ...(isHeaded && { headers }), rows: body, align }, this.warnings);
    return { kind: "table", grid, cells: isHeaded ? all : all.slice(1) };
  }

  private chart({ content, map }: Token): FigureComponent {
    const what = `the chart at line ${(map?.[0] ?? 0) + 1}`;
    const { caption, width, height, ...chart } = Object(this.yaml(content, what, "core"));
    const name = `${what}: block`;
    const { [name]: block } = checkArguments(CHART_EXAMPLE, [{ chart, caption, width, height }], {
      [name]: chartBlock,
    });
    if (!block) throw new TypeError(`${what} is empty.`);
    return {
      ...block,
      kind: "chart",
      caption: block.caption
        ? { spans: this.spans(parser.parseInline(block.caption, {})[0]?.children ?? []) }
        : undefined,
    };
  }

  private componentsOf(branch: Branch, depth: number): Component[] {
    const { token, branches } = branch;
    const inline = branches[0]?.token as Token;
    switch (token.type) {
      case "heading_open":
        return [
          { kind: "heading", spans: this.spans(inline.children ?? []), level: Number(token.tag[1]), isMarkdown: true },
        ];
      case "paragraph_open":
        return depth === 0 && TOC_MARK.test(inline.content)
          ? [{ kind: "toc", depth: 3, entries: [] }]
          : this.paragraph(inline);
      case "bullet_list_open":
      case "ordered_list_open": {
        const start = token.tag === "ol" ? Number(token.attrGet("start") ?? 1) : undefined;
        return [
          { kind: "list", start, isExplicit: true, items: branches.map((item) => this.read(item.branches, depth + 1)) },
        ];
      }
      case "blockquote_open":
        return [{ kind: "quote", content: this.read(branches, depth + 1) }];
      case "table_open":
        return [this.table(branch)];
      case "hr":
        return [{ kind: "rule" }];
      default:
        if (token.info.trim() === "chart") return [this.chart(token)];
        return [{ kind: "code", text: token.content.replace(/\n$/, "").replaceAll("\t", "    ") }];
    }
  }

  private read(branches: readonly Branch[], depth: number): Component[] {
    if (depth > MAX_DEPTH)
      throw new RangeError(`the Markdown nests lists and quotes more than ${MAX_DEPTH} deep. Flatten them.`);
    const components = branches.flatMap((branch) => this.componentsOf(branch, depth));
    return components.filter((each, at) => {
      const [first, ...rest] = each.kind === "text" ? each.spans : [];
      if (!first || !TABLE_CAPTION.test(first.text)) return true;
      const table = [components[at - 1], components[at + 1]].find(
        (near): near is TableComponent => near?.kind === "table" && !near.caption,
      );
      if (table) table.caption = { spans: [{ ...first, text: first.text.replace(TABLE_CAPTION, "") }, ...rest] };
      return !table;
    });
  }
}

/** A template literal in a script is often indented whole, which would make all of it code. */
function withoutIndent(text: string): string {
  const least = (text.match(/^[ \t]*(?=\S)/gm) ?? []).reduce(
    (fewest, { length }) => Math.min(fewest, length),
    text.length,
  );
  return least > 0 && text.startsWith("\n") ? text.slice(1).replace(new RegExp(`^[ \\t]{1,${least}}`, "gm"), "") : text;
}
