import * as z from "zod/mini";
import { head, lineBudget, Page, plural, share } from "./reply/budget.js";
import { assertText, lineWindow } from "./reply/lines.js";
import { defineVerb, described, pathInput, wholeNumber } from "./verb.js";

export const readFileVerb = defineVerb({
  name: "read_file",
  description: "Read a text file as numbered lines.",
  input: z.strictObject({
    path: pathInput,
    start_line: z.optional(wholeNumber(1)),
    end_line: z.optional(wholeNumber(1)),
    start_column: z.optional(described(wholeNumber(1), "to go on in a long line")),
    encoding: z.optional(z.string()),
  }),
  mutates: false,
  async run({ path, start_line: first = 1, end_line: last = Infinity, start_column: column = 1, encoding }, call) {
    if (last < first) throw new Error(`end_line ${last} is before start_line ${first}.`);
    const bytes = await (await call.workspace.view.open(path)).content.bytes();
    if (!/^utf-?16/i.test(encoding ?? "")) assertText(call, path, bytes);
    const count = Math.min(last - first + 1, call.budget.lines);
    const { lines, total } = await lineWindow(bytes, { path, encoding, first, count });
    if (total === 0) return `(${path} is empty)`;
    if (first > total) throw new Error(`${path} has ${plural(total, "line")}, so start_line ${first} is past its end.`);

    const page = new Page(call.budget);
    const room = lines.length === 1 ? share(call.budget, 0.75) : lineBudget(call.budget);
    for (const [index, line] of lines.entries()) {
      const from = index === 0 ? column : 1;
      const text = line().slice(from - 1);
      const start = head(text, room);
      const goOn = `"start_line":${first + index},"end_line":${first + index},"start_column":${from + start.length}`;
      const rest = start.length < text.length ? `… [${text.length - start.length} more characters: ${goOn}]` : "";
      if (!page.add(`${first + index}\t${start}${rest}`)) break;
    }
    const next = first + page.lines.length;
    return page.text(
      next <= Math.min(last, total) && `lines ${first}-${next - 1} of ${total}; go on with "start_line":${next}`,
    );
  },
});
