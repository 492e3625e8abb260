import type { FileToRead, TieOut, TieOutRequest } from "../../support/findings.js";
import { heldLimits } from "../../support/held-limits.js";
import { formatBytes } from "../../support/sizes.js";
import type { Content } from "../../vfs/content.js";
import type { Original } from "../../workspace/originals.js";
import type { Workspace } from "../../workspace/workspace.js";
import type { CallScope } from "../call-scope.js";
import type { Modules } from "../registry.js";
import { groundsOf, otherFiles } from "./grounds.js";

const TEXT_WITH_FIGURES = /\.(md|markdown|txt|html?|csv|tsv)$/i;
const OFFICE = /\.(pdf|do[ct][xm]|p(pt|ps|ot)[xm]|xls[xmb]?|ods)$/i;
/** The inputs are copied to the process that reads them, so no more than this are. */
const MAX_INPUT_BYTES = 96 * 1024 * 1024;
/** What the agent may still have in mind of its latest runs, and of the person's answers. */
const [KEPT, KEPT_CHARACTERS] = [20, 50_000];

export interface Deliverable {
  path: string;
  content: Content;
  originals: readonly Original[];
  /** What the person wrote, if that is known. */
  told: string[] | undefined;
}

/** Ties a deliverable's figures to each other and to its inputs, through a module that reads the formats. */
export class FigureChecker {
  private readonly modules: Modules;
  private readonly workspace: Workspace;
  private readonly answers: string[] = [];
  private readonly printed: Array<TieOutRequest["printed"][number] & { runId: string }> = [];

  constructor(modules: Modules, workspace: Workspace) {
    this.modules = modules;
    this.workspace = workspace;
  }

  /** The person's answer to a question is as good as their message. */
  noteAnswer(answer: string): void {
    if (this.answers.push(answer.slice(0, KEPT_CHARACTERS)) > KEPT) this.answers.shift();
  }

  /** A figure that one run printed may be typed into the next. */
  notePrinted(runId: string, output: string, code: string): void {
    if (this.printed.push({ runId, output: output.slice(0, KEPT_CHARACTERS), code }) > KEPT) this.printed.shift();
  }

  async tieOut(scope: CallScope, { path, content, originals, told }: Deliverable): Promise<TieOut> {
    const { modules, workspace } = this;
    const unchecked = (why: string): TieOut => ({ findings: [], checked: [], unchecked: [why] });
    const isText = TEXT_WITH_FIGURES.test(path);
    if (!isText && !OFFICE.test(path)) return unchecked("its figures, if it has any");
    const module = [...modules.mounted.values()].find(({ adapter }) => adapter.tieOut);
    if (!module) return unchecked("its figures, since no module that reads them is mounted");
    const bytes = await content.bytes();
    const isPage = /\.(md|markdown|html?)$/i.test(path);
    const grounds = await groundsOf(workspace, path, isPage ? new TextDecoder().decode(bytes) : "");
    const { scripts, charts, runIds } = grounds;
    // Only text is written without a script. Any other such file came from elsewhere, and has only itself to agree with.
    const isBrought = scripts.length === 0 && !isText;
    const olds = originals.map((each): [string, Content] => [each.path, each.content]);
    const inputs = new Map([...olds, ...grounds.inputs]);
    const known = new Set([path, ...inputs.keys()]);
    const byHand = scripts.length === 0 && isText ? await otherFiles(workspace, known) : undefined;
    const size = [...(byHand?.files ?? inputs).values()].reduce((sum, each) => sum + each.size, 0);
    const isTooMuch = size > MAX_INPUT_BYTES || byHand?.isAll === false;
    const request: TieOutRequest = {
      ...{ file: { path, bytes }, scripts, charts, maxFileBytes: heldLimits(workspace.limits).file.bytes },
      originals: await this.opened(scope, new Map(olds)),
      inputs: isTooMuch ? [] : await this.opened(scope, byHand?.files ?? inputs),
      others: isBrought || isTooMuch || byHand ? [] : undefined,
      told: isBrought || isTooMuch ? [] : [...(told ?? []), ...this.answers],
      printed: this.printed.filter(({ runId }) => !runIds.has(runId)),
    };
    const ask = async (others = request.others): Promise<TieOut> =>
      modules.within(scope, () => module.adapter.tieOut?.({ ...request, others }, module.context)) as Promise<TieOut>;
    const first = await ask();
    const most = `it has more to search than ${formatBytes(MAX_INPUT_BYTES)}, or too many files`;
    if (isTooMuch) return { ...first, unchecked: [`its figures against the inputs, since ${most}`] };
    if (isBrought) return { ...first, unchecked: ["where its figures come from, since no script here made it"] };
    if (!first.wantsOthers) return first;
    const { files, isAll } = await otherFiles(workspace, known);
    if (isAll && [...files.values()].reduce((sum, each) => sum + each.size, size) <= MAX_INPUT_BYTES)
      return ask(await this.opened(scope, files));
    return { ...first, unchecked: [...first.unchecked, `typed amounts, since ${most}`] };
  }

  private async opened(scope: CallScope, files: ReadonlyMap<string, Content>): Promise<FileToRead[]> {
    const { modules } = this;
    const opened: FileToRead[] = [];
    for (const [path, content] of files) {
      const bytes = await content.bytes(scope.signal);
      const module = modules.moduleFor("handles", path, bytes);
      const reader = module?.adapter.tieOut ? undefined : module;
      const sections = await modules.within(scope, () =>
        reader?.adapter.text?.(path, modules.fs, reader.context).catch(() => undefined),
      );
      opened.push({ path, bytes, text: sections?.map(({ text }) => text).join("\n") });
    }
    return opened;
  }
}
