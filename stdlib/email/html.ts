import { compile } from "html-to-text";

/** Far deeper than nested layout tables and quoted replies go, and within the stack. Deeper text becomes "...". */
const MAX_DEPTH = 500;
const LINE = { leadingLineBreaks: 1, trailingLineBreaks: 1 };

const convert = compile({
  wordwrap: false,
  limits: { maxDepth: MAX_DEPTH, maxInputLength: Number.POSITIVE_INFINITY },
  formatters: {
    // Word wraps each cell's text in a paragraph, which would put every cell on a line of its own.
    cell(element, walk, builder): void {
      const [only, ...others] = element.children.filter(({ type, data }) => type === "tag" || data?.trim());
      walk(only?.name === "p" && others.length === 0 ? only.children : element.children, builder);
      builder.addLiteral("\t");
    },
  },
  selectors: [
    ...["h1", "h2", "h3", "h4", "h5", "h6"].map((selector) => ({ selector, options: { uppercase: false } })),
    ...["td", "th"].map((selector) => ({ selector, format: "cell" })),
    ...["img", "title"].map((selector) => ({ selector, format: "skip" })),
    { selector: "tr", format: "block", options: LINE },
    { selector: "a", options: { hideLinkHrefIfSameAsText: true } },
  ],
});

/** An HTML body as text. A table's row is a line, with tabs between its cells. */
export function textOfHtml(html: string): string {
  return convert(html)
    .split("\n")
    .map((line) => line.trimEnd().replaceAll("\t ", "\t"))
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}
