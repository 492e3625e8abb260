import type { MarkedPiece } from "./marks.js";

export type Marks = Omit<MarkedPiece, "text">;

/** What an HTML element does to its text, by its name in lower case and its CSS. */
export function marksOfElement(name: string, style: string): Marks {
  return {
    raised: name === "sup" || /vertical-align\s*:\s*super/i.test(style),
    lowered: name === "sub" || /vertical-align\s*:\s*sub/i.test(style),
    struck: /^(?:s|strike|del)$/.test(name) || /text-decoration[^;]{0,80}line-through/i.test(style),
  };
}
