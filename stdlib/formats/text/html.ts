import { compile, type DomNode } from "html-to-text";
import { type Marks, marksOfElement } from "./html-marks.js";
import { type MarkedPiece, markedText, tickBox } from "./marks.js";
import { inFont } from "./symbol-fonts.js";

/** Far deeper than nested layout tables and quoted replies go, and within the stack. Deeper text becomes "...". */
const MAX_DEPTH = 500;
const LINE = { leadingLineBreaks: 1, trailingLineBreaks: 1 };

/** Put around the whole text, since a formatter is the only way to the parsed tree. */
const ROOT = "whole-text";
const BLOCKS = /^(?:p|div|br|li|t[dhr]|h[1-6]|blockquote)$/;
const HIDDEN = /(?:^|;)\s*(?:display\s*:\s*none|mso-hide\s*:\s*all)/i;

type Setting = Marks & { font?: string | undefined };

function settingOf({ name = "", attribs = {} }: DomNode, outer: Setting): Setting {
  const style: string = attribs.style ?? "";
  const { raised, lowered, struck } = marksOfElement(name, style);
  return {
    raised: outer.raised || raised,
    lowered: outer.lowered || lowered,
    struck: outer.struck || struck,
    font: /font-family\s*:\s*["']?([^;,"']+)/i.exec(style)?.[1] ?? attribs.face ?? outer.font,
  };
}

/** Rewrites the text below a node as it looks: with marks, in its font's signs, and without what is hidden. */
function showAsSeen(root: DomNode): void {
  let line: Array<MarkedPiece & { node: DomNode }> = [];
  const endLine = (): void => {
    const [first, ...rest] = line;
    if (first) first.node.data = markedText(line);
    for (const { node } of rest) node.data = "";
    line = [];
  };
  const visit = (node: DomNode, outer: Setting, depth: number): void => {
    const { name = "", attribs = {} } = node;
    if (node.type === "text") line.push({ ...outer, node, text: inFont(node.data ?? "", outer.font) });
    if (node.type !== "tag" || depth > MAX_DEPTH) return;
    if (HIDDEN.test(attribs.style ?? "") || "hidden" in attribs) node.children = [];
    if (name === "input" && /^(?:checkbox|radio)$/i.test(attribs.type ?? "")) {
      node.children = [{ type: "text", data: tickBox("checked" in attribs), children: [] }];
    }
    // Text is only joined across tags that add nothing to it.
    const isBoundary = BLOCKS.test(name) || /^(?:a|pre|title|hr)$/.test(name);
    if (isBoundary) endLine();
    const setting = settingOf(node, outer);
    for (const child of node.children) visit(child, setting, depth + 1);
    if (isBoundary) endLine();
  };
  visit(root, {}, 0);
  endLine();
}

const convert = compile({
  wordwrap: false,
  limits: { maxDepth: MAX_DEPTH, maxInputLength: Number.POSITIVE_INFINITY },
  baseElements: { selectors: [ROOT] },
  formatters: {
    seen(element, walk, builder): void {
      showAsSeen(element);
      walk(element.children, builder);
    },
    // Word wraps each cell's text in a paragraph, which would put every cell on a line of its own.
    cell(element, walk, builder): void {
      const [only, ...others] = element.children.filter(({ type, data }) => type === "tag" || data?.trim());
      walk(only?.name === "p" && others.length === 0 ? only.children : element.children, builder);
      builder.addLiteral("\t");
    },
  },
  selectors: [
    { selector: ROOT, format: "seen" },
    ...["h1", "h2", "h3", "h4", "h5", "h6"].map((selector) => ({ selector, options: { uppercase: false } })),
    ...["td", "th"].map((selector) => ({ selector, format: "cell" })),
    ...["img", "title"].map((selector) => ({ selector, format: "skip" })),
    { selector: "tr", format: "block", options: LINE },
    { selector: "a", options: { hideLinkHrefIfSameAsText: true } },
  ],
});

/** An HTML body as text. A table's row is a line, with tabs between its cells. */
export function textOfHtml(html: string): string {
  return convert(`<${ROOT}>${html}`)
    .split("\n")
    .map((line) => line.trimEnd().replaceAll("\t ", "\t"))
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}
