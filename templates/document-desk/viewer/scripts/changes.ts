import { docx } from "env:documents";
import { extract, type SlideText } from "env:slides";
import { type Cell, diff } from "env:spreadsheets";

type Pair = { before: string; after: string };
type Found = { lines: string[]; total: number };

const MOST_LINES = 40;
const MOST_CHARACTERS = 160;

/** What differs between two versions of a workbook, Word file or deck, a line each. */
export default async function changes(pair: Pair): Promise<Found> {
  const compare = /\.xl/.test(pair.after) ? ofWorkbook : /\.do/.test(pair.after) ? ofDocument : ofDeck;
  const { lines, total } = await compare(pair);
  return { lines: lines.slice(0, MOST_LINES), total };
}

function quoted(text: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  return `“${line.length > MOST_CHARACTERS ? `${line.slice(0, MOST_CHARACTERS)}…` : line}”`;
}

async function ofWorkbook({ before, after }: Pair): Promise<Found> {
  const { structure, cells, totalCells } = await diff(before, after, { limit: MOST_LINES });
  const shown = (cell: Cell, formula?: string | null): string => {
    const value =
      typeof cell === "string"
        ? quoted(cell.replace("T00:00:00.000Z", ""))
        : typeof cell === "number"
          ? Number(cell.toPrecision(15))
          : (cell ?? "empty");
    return formula ? `${value} (=${formula})` : String(value);
  };
  const lines = cells.map(
    (each) => `${each.cell}: ${shown(each.before, each.formulaBefore)} → ${shown(each.after, each.formula)}`,
  );
  return { lines: [...structure, ...lines], total: structure.length + totalCells };
}

async function ofDocument({ before, after }: Pair): Promise<Found> {
  const verbs = { insertion: "Added", deletion: "Removed", move: "Moved", formatting: "Formatted" };
  const { path } = await docx.compare(before, after, "/tmp/compared.docx");
  const [old, now, compared] = [await docx.revisions(before), await docx.revisions(after), await docx.revisions(path)];
  const comments = now.comments.filter(({ text }) => !old.comments.some((comment) => comment.text === text));
  const lines = [
    ...compared.changes.map(({ type, text, paragraph }) =>
      text.trim() === paragraph.trim()
        ? `${verbs[type]} ${quoted(text)}`
        : `${verbs[type]} ${quoted(text)} in ${quoted(paragraph)}`,
    ),
    ...comments.map(({ text }) => `Commented ${quoted(text)}`),
    ...(old.changes.length === now.changes.length
      ? []
      : [`Tracked changes: ${old.changes.length} → ${now.changes.length}`]),
  ];
  return { lines, total: lines.length };
}

/** By their words, tables and charts' figures. A slide is paired by all of those, else by its title, else by most of its text. */
async function ofDeck({ before, after }: Pair): Promise<Found> {
  const textsOf = ({ title, body, notes }: SlideText): string[] => [title, ...body, notes].filter(Boolean);
  const lacking = (one: SlideText, other: SlideText): string[] =>
    textsOf(one).filter((text) => !textsOf(other).includes(text));
  const [unpaired, slides] = [new Set(await extract(before)), await extract(after)];
  const pairs = new Map<SlideText, SlideText>();
  const tests: Array<(old: SlideText, now: SlideText) => boolean> = [
    (old, now) => textsOf(old).join() === textsOf(now).join(),
    (old, now) => old.title === now.title,
    (old, now) => lacking(old, now).length <= textsOf(old).length / 2,
  ];
  for (const test of tests) {
    for (const now of slides.filter((slide) => !pairs.has(slide))) {
      const old = [...unpaired].find((each) => test(each, now));
      if (old && unpaired.delete(old)) pairs.set(now, old);
    }
  }
  const order = slides.flatMap((now) => pairs.get(now)?.slide ?? []);
  const isReordered = order.some((slide, at) => slide < (order[at - 1] ?? 0));
  const lines = [
    ...Array.from(unpaired, ({ slide, title }) => `Removed slide ${slide}, ${quoted(title)}`),
    ...(isReordered ? [`Slides are now in the order ${order.join(", ")}`] : []),
    ...slides.flatMap((now) => {
      const old = pairs.get(now);
      if (!old) return `Added slide ${now.slide}, ${quoted(now.title)}`;
      return [
        ...lacking(old, now).map((text) => `Slide ${now.slide}: removed ${quoted(text)}`),
        ...lacking(now, old).map((text) => `Slide ${now.slide}: added ${quoted(text)}`),
        ...(old.hidden === now.hidden ? [] : [`Slide ${now.slide}: ${now.hidden ? "hidden" : "shown"}`]),
      ];
    }),
  ];
  return { lines, total: lines.length };
}
