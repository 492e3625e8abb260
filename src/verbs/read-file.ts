import * as z from "zod/mini";
import type { TextSection } from "../support/findings.js";
import { plural } from "../support/wording.js";
import { Content } from "../vfs/content.js";
import { startOf, windowOf } from "../vfs/large-text.js";
import type { LineWindow } from "../vfs/lines.js";
import { head, lineBudget, Page, partOfBudget } from "./reply/budget.js";
import { assertText, isBinary } from "./reply/lines.js";
import { defineVerb, described, pathInput, type Verb, type VerbCall, wholeNumber } from "./verb.js";

const textInput = z.strictObject({
  path: pathInput,
  start_line: z.optional(wholeNumber(1)),
  end_line: z.optional(wholeNumber(1)),
  start_column: z.optional(described(wholeNumber(1), "to go on in a long line")),
  encoding: z.optional(z.string()),
});
const pagedInput = z.extend(textInput, { page: z.optional(wholeNumber(1)) });

/** How a module cites a page, a slide or a slide's notes. */
const PLACE = /^(?:page|slide) (\d+)\b ?(.*)$/;
const WORD_FILE = /\.do[ct][xm]$/i;
/** How a module cites the running text of a Word file, as against a header, a footnote or a comment. */
const IN_BODY = /^(?:body$|section )/;

/** `hasPages` says whether a mounted module gives a document's text by page. */
export function readFileVerb(hasPages: boolean): Verb<typeof textInput | typeof pagedInput> {
  return defineVerb({
    name: "read_file",
    description: `Read a text file${hasPages ? ", a Word file, or one page of a PDF or deck," : ""} as numbered lines.`,
    input: hasPages ? pagedInput : textInput,
    mutates: false,
    run: readFile,
  });
}

async function readFile(input: z.output<typeof pagedInput>, call: VerbCall): Promise<string> {
  const { path, page, start_line: first = 1, end_line: last = Infinity, start_column: column = 1 } = input;
  if (last < first) throw new Error(`end_line ${last} is before start_line ${first}.`);
  const { gateway, signal } = call;
  const file = (await gateway.view.open(path)).content.seen();
  const extracted = page === undefined ? await wordText(call, path, file) : await pageText(call, path, file, page);
  if (!extracted && !/^utf-?16/i.test(input.encoding ?? "")) await assertText(call, path, file);
  const [content, encoding] = extracted ? [extracted, undefined] : [file, input.encoding];
  const name = page === undefined ? path : `page ${page} of ${path}`;
  const count = Math.min(last - first + 1, call.budget.lines);
  const window = await windowOf(content, { path, encoding, first, count, signal });
  if (window.total === 0) return `(${name} is empty)`;
  if (first > window.total)
    throw new Error(`${name} has ${plural(window.total, "line")}, so start_line ${first} is past its end.`);
  return numbered(call, window, { first, last: Math.min(last, window.total), column });
}

async function sectionsOf(call: VerbCall, path: string, file: Content): Promise<TextSection[] | undefined> {
  const bytes = await call.gateway.whole(path, file).bytes(call.signal);
  return call.withAdapters(call.signal, (scope) => call.checker.text(scope, path, bytes));
}

/** A Word file has no pages, so it is read whole. Undefined for any other file, or if no module reads it. */
async function wordText(call: VerbCall, path: string, file: Content): Promise<Content | undefined> {
  if (!WORD_FILE.test(path) || !isBinary(await startOf(file, call.signal))) return undefined;
  const sections = await sectionsOf(call, path, file);
  const places = (sections ?? []).map(({ where }) => (IN_BODY.test(where) ? "body" : where));
  const parts = sections?.map(({ text }, at) =>
    places[at] === "body" && (places[at - 1] ?? "body") === "body" ? text : `[${places[at]}]\n${text}`,
  );
  return parts && Content.taking(parts.join("\n"));
}

async function pageText(call: VerbCall, path: string, file: Content, page: number): Promise<Content> {
  if (!isBinary(await startOf(file, call.signal)))
    throw new Error(`${path} is text, and has no pages. Leave out page, or give start_line.`);
  const sections = await sectionsOf(call, path, file);
  const parts = (sections ?? []).flatMap(({ where, text }) => {
    const [, number, part] = PLACE.exec(where) ?? [];
    return number ? [{ number: Number(number), text: part ? `[${part}]\n${text}` : text }] : [];
  });
  const pages = parts.at(-1)?.number;
  if (!pages) {
    const otherWay = WORD_FILE.test(path) ? "Leave out page." : "Search it with grep, or read it in a script.";
    const way = sections ? otherWay : "Use describe on it.";
    throw new Error(`${path} can't be read by page. ${way}`);
  }
  if (page > pages) throw new Error(`${path} has no page ${page}: its pages are 1 to ${pages}.`);
  const text = parts.flatMap((part) => (part.number === page ? [part.text] : [])).join("\n");
  if (text.trim() === "") throw new Error(`page ${page} of ${path} has no text: it may be a scan. Use describe on it.`);
  return Content.taking(text);
}

async function numbered(
  { budget }: VerbCall,
  { lines, total }: LineWindow,
  { first, last, column }: { first: number; last: number; column: number },
): Promise<string> {
  const reply = new Page(budget);
  const room = first === last ? partOfBudget(budget, 0.75) : lineBudget(budget);
  let number = first;
  for await (const { text, more } of lines(room.bytes + 1, column - 1)) {
    const from = number === first ? column : 1;
    const start = head(text, room);
    const left = text.length - start.length + more;
    const goOn = `"start_line":${number},"end_line":${number},"start_column":${from + start.length}`;
    const rest = left > 0 ? `… [${left} more characters: ${goOn}]` : "";
    if (!reply.add(`${number}\t${start}${rest}`)) break;
    number++;
  }
  return reply.text(number <= last && `lines ${first}-${number - 1} of ${total}; go on with "start_line":${number}`);
}
