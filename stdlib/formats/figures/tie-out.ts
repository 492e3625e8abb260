import type { FileToRead, Finding, Sought, TieOut, TieOutRequest } from "../../../src/support/findings.js";
import { groupBy } from "../../../src/support/lists.js";
import { firstFew } from "../../../src/support/wording.js";
import { chartMismatches } from "./checks/charts.js";
import { asksForInvention, type TypedFigure, typedFigures } from "./checks/claims.js";
import { inputFaults } from "./checks/input-faults.js";
import { wrongShares } from "./checks/shares.js";
import { splitNames } from "./checks/split-names.js";
import { wrongStatements } from "./checks/stated.js";
import { DOUBT, wrongTotals } from "./checks/totals.js";
import { type FigureSources, printedNumbers, typedFindings, untraced } from "./checks/typed.js";
import { decimalMarkOf, type Figure, figuresInProse, roundStep, standsFor } from "./figure.js";
import { Aggregates } from "./inputs/aggregates.js";
import { stacked } from "./inputs/dataset.js";
import { MAX_LIMITS } from "./inputs/filters.js";
import { withDigits } from "./inputs/number-words.js";
import { joinedNumbers, multiplesAsked, numbersIn } from "./inputs/numbers.js";
import { evidenceIn, type InputEvidence } from "./inputs/open.js";
import { type Pages, type Paper, paperOf, SUMMARY_ROWS } from "./paper/paper.js";
import { readPages } from "./paper/read.js";
import { type ScriptFacts, scriptFacts } from "./script.js";

/** A run that gathers from more tables is judged by their stack, and by the first of them. */
const MAX_TABLES = 40;
/** Each typed figure is a finding of its own, up to so many. */
const MAX_TYPED = 6;
/** A file with more typed figures than this is data that was entered, and the first will do to show it. */
const MAX_TRACED = 100;
const NAMED_INPUTS = 3;
const DECORATION = /\.(png|jpe?g|gif|webp|[ot]tf)\b/i;

function disagreements(paper: Paper, inputs: readonly Aggregates[], script: ScriptFacts): Finding[] {
  const inTables = [
    ...wrongTotals(paper, script, inputs),
    ...wrongShares(paper, inputs),
    ...chartMismatches(paper, inputs),
  ];
  const stated = wrongStatements(paper, inputs).filter(({ kind }) => !inTables.some((each) => each.kind === kind));
  return [...inTables, ...stated];
}

function aggregatesOf(evidence: readonly InputEvidence[], script: ScriptFacts, { text }: Paper): Aggregates[] {
  const datasets = evidence.flatMap((each) => each.datasets).filter(({ roles }) => roles.length > 0);
  const alike = groupBy(datasets, ({ fields, weights }) =>
    [weights === undefined, ...fields.map(({ name, kind }) => `${name.toLowerCase()} ${kind}`)].join(),
  );
  const stacks = [...alike.values()].filter(({ length }) => length > 1).map(stacked);
  return [...datasets.slice(0, MAX_TABLES), ...stacks].map((dataset) => new Aggregates(dataset, script, text));
}

async function evidenceFrom(files: readonly FileToRead[], maxFileBytes: number): Promise<InputEvidence[]> {
  const evidence: InputEvidence[] = [];
  for (const file of files) evidence.push(await evidenceIn(file, maxFileBytes));
  return evidence;
}

function named(evidence: ReadonlyArray<{ path: string }>): string {
  return firstFew(evidence, NAMED_INPUTS, ({ path }) => path);
}

interface Tracing {
  request: TieOutRequest;
  paper: Paper;
  script: ScriptFacts;
  evidence: InputEvidence[];
  inputs: Aggregates[];
  quoted: Figure[];
  told: string;
}

function sourcesOf({ request, evidence, inputs, quoted, told }: Tracing): FigureSources {
  const printed = printedNumbers(request.printed);
  const numbers = joinedNumbers([
    numbersIn(told),
    multiplesAsked(told, quoted),
    printed,
    ...evidence.map((each) => each.numbers()),
  ]);
  return { numbers, inputs, quoted, printed: printed.plain.toReversed() };
}

/** Condensing a table takes a scan of it, so it is asked for only where nothing else accounts for a typed figure. */
function soughtFor(all: TypedFigure[], tracing: Tracing): Sought | undefined {
  const { request, paper, script } = tracing;
  if (all.length === 0 || ![...request.inputs, ...(request.others ?? [])].some((file) => file.canCondense)) return;
  const typed = all.slice(0, 2 * MAX_TRACED);
  const sizes = untraced(typed, sourcesOf(tracing), { all: paper.figures, typed }).map(({ figure }) =>
    Math.abs(figure.value),
  );
  if (sizes.length === 0) return;
  // A cell may have it as a fraction, in cents, or in thousands, millions or billions.
  const numbers = sizes.flatMap((size) =>
    [1, 0.01, 100, 1e-3, 1e-6, 1e-9].map((by) => Number((size * by).toPrecision(15))),
  );
  const { code, strings, limits } = script;
  return { text: paper.text, strings: [...strings], code, limits: limits.slice(0, MAX_LIMITS), numbers };
}

/** Looks for typed figures in what the runs read, and only then in the other files. */
async function traceTyped(
  all: TypedFigure[],
  tracing: Tracing,
): Promise<Omit<TieOut, "checked"> & { checked?: string[] }> {
  const { request, paper, script, evidence, inputs, quoted, told } = tracing;
  const claims = all.filter(({ isClaim }) => isClaim).slice(0, MAX_TRACED);
  const shown = { all: paper.figures, typed: all.slice(0, 2 * MAX_TRACED) };
  const checked = ["typed amounts against the inputs"];
  if (claims.length === 0) return { findings: [], checked, unchecked: [] };
  let left = untraced(claims, sourcesOf(tracing), shown);
  if (left.length > 0 && asksForInvention(told))
    return { findings: [], unchecked: ["typed amounts, since made-up figures were asked for"] };
  if (left.length === 0) return { findings: [], checked, unchecked: [] };
  if (!request.others) return { findings: [], unchecked: [], wantsOthers: true };
  const others = await evidenceFrom(request.others, request.maxFileBytes);
  const more = aggregatesOf(others, script, paper);
  const { explained } = inputFaults(
    more,
    left.map(({ figure }) => figure),
    { paper, script, told: "", quoted: [] },
  );
  const sources = {
    numbers: joinedNumbers(others.map((each) => each.numbers())),
    inputs: [...inputs, ...more],
    quoted: [...others.flatMap((each) => each.quoted), ...quoted],
    printed: [],
  };
  left = untraced(
    left.filter(({ figure }) => !explained.has(figure)),
    sources,
    shown,
  );
  if (left.length === 0) return { findings: [], checked, unchecked: [] };
  // A picture that a script read is a logo or a chart. One that it didn't may be what the agent read the figure in.
  const opaque = [
    ...evidence.filter(({ path }) => !DECORATION.test(path) || script.code.includes("env:ocr")),
    ...others,
  ].filter(({ isOpaque }) => isOpaque);
  const subject = `typed amounts such as ${left[0]?.figure.text}`;
  if (opaque.length > 0) return { findings: [], unchecked: [`${subject}, which may be in ${named(opaque)}`] };
  const hasGrounds = [...evidence, ...others].some((each) => !each.isOpaque) || quoted.some(({ unit }) => unit !== "");
  if (!hasGrounds) return { findings: [], unchecked: [`${subject}, with no input to find them in`] };
  return { findings: typedFindings(left, MAX_TYPED), checked, unchecked: [] };
}

/** Analyses an input, which this process then keeps for a while. */
export async function readAhead(file: FileToRead, maxFileBytes: number): Promise<void> {
  await evidenceIn(file, maxFileBytes);
}

/** Holds a deliverable's figures against each other, and against what it was made from. `read` is its pages, if known. */
export async function tieOutFigures(request: TieOutRequest, read?: Pages): Promise<TieOut> {
  const { file, maxFileBytes } = request;
  const pages = read ?? (await readPages(file, maxFileBytes));
  if (!pages) return { findings: [], checked: [], unchecked: ["its figures, which can't be read in this format"] };
  const drawn =
    pages.charts.length > 0 ? [] : request.charts.map((chart) => ({ ...chart, where: "a chart", heading: "" }));
  const paper = paperOf({ ...pages, charts: [...pages.charts, ...drawn] });
  const scans = pages.hasScans ? ["figures in its scanned pages"] : [];
  const before: Paper[] = [];
  for (const original of request.originals) {
    const old = await readPages(original, maxFileBytes).catch(() => undefined);
    if (old) before.push(paperOf(old));
  }
  const likeness = ({ value, before: label }: Figure): string => `${value} ${label}`;
  const inherited = new Set(before.flatMap(({ figures }) => figures.map(likeness)));
  const figures = paper.figures.filter((figure) => !inherited.has(likeness(figure)));

  const script = scriptFacts(request.scripts);
  const evidence = figures.length > 0 ? await evidenceFrom(request.inputs, maxFileBytes) : [];
  const inputs = aggregatesOf(evidence, script, paper);
  const told = withDigits(request.told?.join("\n") ?? "");
  const quoted = [...figuresInProse(told, decimalMarkOf([told])), ...evidence.flatMap((each) => each.quoted)];
  const faults = inputFaults(inputs, figures, { paper, script, told: told.toLowerCase(), quoted });
  // A total of a table's rows stands or falls with them.
  const isTotal = (figure: Figure): boolean =>
    paper.figures.some((sum) => sum.parts && standsFor({ ...figure, step: figure.step + sum.step }, sum.value));
  // The scale of a chart that was drawn on the page.
  const isTick = (figure: Figure): boolean =>
    drawn.length > 0 &&
    figure.place === "prose" &&
    !/\p{L}{3}/u.test(figure.context) &&
    Math.abs(figure.value) < roundStep(figure) * 100;
  const isOpen = ({ figure }: TypedFigure): boolean =>
    !faults.explained.has(figure) && !isTotal(figure) && !isTick(figure);
  // A script that reads nothing has its subjects from what the agent read by itself.
  const seen = evidence.length > 0 ? evidence : await evidenceFrom(request.others ?? [], maxFileBytes);
  const typed = typedFigures(figures, {
    ...{ paper, script, inputs: seen === evidence ? inputs : aggregatesOf(seen, script, paper) },
    quoted: before.length > 0 ? [] : seen.flatMap((each) => each.quoted),
  }).filter(isOpen);
  if (typed.length > 0 && evidence.length === 0 && !request.others)
    return { findings: [], checked: [], unchecked: [], wantsOthers: true };
  const tracing = { request, paper, script, evidence, inputs, quoted, told };
  const sought = soughtFor(typed, tracing);
  const traced = sought ? { findings: [], checked: [], unchecked: [] } : await traceTyped(typed, tracing);
  const chosen = typed.find(({ isClaim }) => !isClaim)?.figure;

  const ofItself = (each: Paper): Finding[] => [
    ...inputs.flatMap((input) => splitNames(input, each)),
    ...disagreements(each, inputs, script),
  ];
  const old = new Set(before.flatMap(ofItself).map(({ message }) => message));
  const own = ofItself(paper).filter(({ message }) => !old.has(message));
  const doubt = own.find(({ kind }) => kind === DOUBT);
  const splits = own.filter(({ kind }) => kind === "split-name");
  const findings = [
    ...faults.findings.filter(({ kind }) => kind !== "split-name" || splits.length === 0),
    ...own.filter((finding) => finding.kind !== DOUBT && (!splits.includes(finding) || finding === splits[0])),
    ...traced.findings,
  ];
  const unloaded = request.inputs.filter(({ canCondense, condensed }) => canCondense || condensed);
  const loaded = evidence.filter((_, at) => !unloaded.includes(request.inputs[at] as FileToRead));
  const tabular = loaded.filter(({ datasets }) => datasets.length > 0);
  const unread = loaded.filter(({ isOpaque, path }) => isOpaque && !DECORATION.test(path));
  const hasTables = paper.tables.length > 0;
  const isLong = paper.tables.some(({ rows }) => rows.length > SUMMARY_ROWS);
  const checked = [
    ...(hasTables
      ? [`its ${paper.charts.length > 0 ? "totals, shares and charts" : "totals and shares"} against its tables`]
      : []),
    ...(tabular.length > 0 ? [`its figures for known slips in reading ${named(tabular)}`] : []),
    ...(figures.length > 0 && (script.code !== "" || evidence.length > 0) ? (traced.checked ?? []) : []),
  ];
  return {
    findings,
    checked,
    unchecked: [
      ...scans,
      ...(isLong ? [`the single rows of a table that has over ${SUMMARY_ROWS}`] : []),
      ...(unread.length > 0 ? [`its figures against ${named(unread)}, which could not be read`] : []),
      ...(unloaded.length > 0 ? [`repeated rows and other slips in reading ${named(unloaded)}`] : []),
      ...(doubt ? [doubt.message] : []),
      ...traced.unchecked,
      ...(chosen ? [`typed numbers that may be the author's choice, such as ${chosen.text}`] : []),
    ],
    ...("wantsOthers" in traced && { wantsOthers: true }),
    ...(sought && { sought }),
  };
}
