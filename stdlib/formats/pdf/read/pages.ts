import * as z from "zod/mini";

const RANGE = /^(\d+)(?:([-–])(\d*))?$/;

function rangesIn(text: string): Array<RegExpExecArray | null> {
  return text.split(",").map((part) => RANGE.exec(part.replace(/\s/g, "")));
}

/** A page, a list of pages, `"1-3,7"`, `"5-"` or `"all"`. */
export const pagesArgument = z.union([
  z.int(),
  z.array(z.int()).check(z.minLength(1)),
  z
    .string()
    .check(z.refine((text) => text === "all" || rangesIn(text).every(Boolean), 'ranges such as "1-3,7", or "all"')),
]);

/** The pages that a `pagesArgument` names, in its order. Without one, all of them. */
export function selectPages(
  pages: z.output<typeof pagesArgument> | undefined,
  count: number,
  path: string,
  noun = "page",
): number[] {
  const existing = (page: number): number => {
    if (page >= 1 && page <= count) return page;
    throw new RangeError(`${path} has no ${noun} ${page}: its ${noun}s are 1 to ${count}.`);
  };
  const span = (first: number, last: number): number[] =>
    Array.from({ length: Math.abs(last - first) + 1 }, (_, step) => first + step * Math.sign(last - first));
  if (pages === undefined || pages === "all") return span(1, count);
  if (typeof pages !== "string") return [pages].flat().map(existing);
  return rangesIn(pages).flatMap((range) => {
    const [, first, dash, last] = range ?? [];
    return span(existing(Number(first)), existing(Number(dash ? last || count : first)));
  });
}

/** Ascending pages as `"1-3,7"`. */
export function pageRanges(pages: readonly number[]): string {
  return pages
    .map((page, index) => {
      if (pages[index - 1] !== page - 1) return `,${page}`;
      return pages[index + 1] === page + 1 ? "" : `-${page}`;
    })
    .join("")
    .slice(1);
}
