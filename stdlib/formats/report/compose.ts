import { colourAfter } from "../charts/palette.js";
import { crossReference, readBlocks } from "./blocks.js";
import { type Component, everyComponent, type HeadingComponent, spansIn, wordsIn } from "./components.js";
import type { Size } from "./figures.js";
import { guessLanguage, isLanguage, isLeftwardLanguage, ownWordsIn } from "./language.js";
import type { Spec } from "./schema.js";
import { type Colours, coloursOf } from "./theme.js";
import { isCramped } from "./widths.js";

/** A spec with all that both formats decide alike settled. */
export interface Report {
  spec: Spec;
  title: string | undefined;
  subtitle: string | undefined;
  author: string | undefined;
  /** The lines under the title, if it has a page of its own. */
  cover: string[] | undefined;
  language: string;
  /** Whether its language runs from right to left. */
  isLeftward: boolean;
  /** The same, if the language was named, and not guessed. */
  statedLeftward: boolean | undefined;
  colours: Colours;
  components: Component[];
  warnings: Set<string>;
}

/** A stretch of pages that lie the same way. */
export interface ReportSection {
  /** Its pages are the report's, turned on their side. */
  isTurned: boolean;
  components: Component[];
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** Takes out a first heading that repeats the title or, as Markdown's only `#`, is the title. Gives the title. */
function takeTitle(components: Component[], given: string | undefined): string | undefined {
  const first = components.find(({ kind }) => kind !== "toc" && kind !== "pageBreak");
  if (first?.kind !== "heading" || first.spans.some(({ note }) => note)) return given;
  const words = wordsIn(first.spans);
  const others = everyComponent(components)
    .filter((each) => each.kind === "heading")
    .filter((each) => each !== first);
  const isOnlyTop = first.isMarkdown && first.level === 1 && others.every(({ level }) => level > 1);
  const isOpening = first.isMarkdown || components[0]?.kind !== "pageBreak";
  if (given ? !isOpening || lettersOf(words) !== lettersOf(given) : !isOnlyTop) return given;
  components.splice(components.indexOf(first), 1);
  return given || words;
}

/** Where `#` is the title, `##` is the first level. */
function raiseHeadings(headings: readonly HeadingComponent[]): void {
  const top = headings.reduce((least, { level }) => Math.min(least, level), Infinity);
  if (headings.every(({ isMarkdown }) => isMarkdown)) for (const heading of headings) heading.level -= top - 1;
}

function fillContents({ components, language }: Report, headings: readonly HeadingComponent[]): void {
  for (const [at, toc] of components.entries()) {
    if (toc.kind !== "toc") continue;
    const own = components[at - 1]?.kind === "heading" ? components[at - 1] : undefined;
    toc.title ??= own ? undefined : ownWordsIn(language).contents;
    toc.entries = headings.filter((heading) => heading !== own && heading.level <= toc.depth);
    for (const entry of toc.entries) entry.isTarget = true;
    if (toc.entries.length === 0) throw new Error("{ toc: true } has no headings to list. Add some, or leave it out.");
  }
}

function numberCaptions(all: readonly Component[], words: { figure: string; table: string }): void {
  const counts = { figure: 0, table: 0 };
  for (const each of all) {
    const kind = each.kind === "table" ? "table" : "figure";
    if ("caption" in each && each.caption) each.caption.label = { word: words[kind], number: ++counts[kind] };
  }
}

/** A chart with no colours of its own starts with the theme's. */
function colourCharts(all: readonly Component[], colour: string): void {
  for (const { chart } of all.filter((each) => each.kind === "chart")) {
    chart.firstSlice = colour;
    if (chart.series.some(({ color }) => color)) continue;
    for (const [at, series] of chart.series.entries()) series.color = colourAfter(colour, at);
  }
}

export async function composeReport(spec: Spec): Promise<Report> {
  const warnings = new Set<string>();
  const { components, frontMatter } = await readBlocks(spec.content, warnings);
  const cover = typeof spec.cover === "object" ? spec.cover : {};
  const matter = (field: string): string | undefined =>
    [frontMatter[field]]
      .flat()
      .filter((each) => typeof each === "string")
      .join(", ") || undefined;
  const title = takeTitle(components, cover.title ?? spec.title ?? matter("title"));
  if (spec.cover && !title)
    throw new Error('a cover needs a title. Give the spec one, such as title: "Annual report".');
  const author = cover.author ?? spec.author ?? matter("author");
  const all = everyComponent(components);
  const texts = all.map((each) =>
    each.kind === "table" ? each.grid.rows[0]?.cells.join(" ") : wordsIn(spansIn(each)),
  );
  const stated = [spec.language, matter("lang"), matter("language")].find(isLanguage);
  const language = stated ?? guessLanguage([title, ...texts].join(" "));
  const report: Report = {
    spec,
    title,
    subtitle: cover.subtitle ?? spec.subtitle ?? matter("subtitle"),
    author,
    cover: spec.cover ? [author, cover.date ?? matter("date")].flatMap((line) => line || []) : undefined,
    language,
    isLeftward: isLeftwardLanguage(language),
    statedLeftward: stated === undefined ? undefined : isLeftwardLanguage(language),
    colours: coloursOf(spec.theme?.color),
    components,
    warnings,
  };
  const headings = all.filter((each) => each.kind === "heading");
  raiseHeadings(headings);
  let anchors = 0;
  crossReference(components, warnings, () => ++anchors);
  fillContents(report, headings);
  if (spec.numberCaptions)
    numberCaptions(all, spec.numberCaptions === true ? ownWordsIn(language) : spec.numberCaptions);
  if (spec.theme?.color) colourCharts(all, spec.theme.color);
  // After a cover, the contents have their pages to themselves.
  if (report.cover && components[0]?.kind === "toc") components.splice(1, 0, { kind: "pageBreak" });
  return report;
}

/** Puts wide tables on turned pages, each with the heading and the one paragraph that lead up to it. */
export function sectionsOf({ components }: Report, room: Size, isPortrait: boolean): ReportSection[] {
  const turned = components.map(
    (each) => isPortrait && each.kind === "table" && (each.landscape ?? isCramped(each.grid, room.width)),
  );
  for (const at of turned.flatMap((isTurned, index) => (isTurned ? index : []))) {
    const isIntroduced =
      components[at - 1]?.kind === "text" && (components[at - 2]?.kind === "heading" || turned[at - 2]);
    let start = isIntroduced ? at - 1 : at;
    while (/^(heading|pageBreak)$/.test(components[start - 1]?.kind ?? "")) start--;
    turned.fill(true, start, at);
  }
  const sections: ReportSection[] = [];
  for (const [at, component] of components.entries()) {
    const isTurned = turned[at] as boolean;
    if (component.kind === "pageBreak" && at === components.length - 1) continue;
    if (sections.at(-1)?.isTurned !== isTurned) sections.push({ isTurned, components: [] });
    sections.at(-1)?.components.push(component);
  }
  return sections.length > 0 ? sections : [{ isTurned: false, components: [] }];
}
