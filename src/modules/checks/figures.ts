import type { FileToRead, Sought, TieOut, TieOutRequest } from "../../support/findings.js";
import { heldLimits } from "../../support/held-limits.js";
import { looksBinary } from "../../support/text.js";
import type { Content } from "../../vfs/content.js";
import { isUnder } from "../../vfs/paths.js";
import type { Gateway } from "../../workspace/gateway.js";
import type { Original } from "../../workspace/originals.js";
import { fileAt } from "../../workspace/overlay.js";
import type { CallScope } from "../call-scope.js";
import type { Modules, MountedModule } from "../registry.js";
import { groundsOf, otherFiles } from "./grounds.js";

const TEXT_WITH_FIGURES = /\.(md|markdown|txt|html?|csv|tsv)$/i;
const OFFICE = /\.(pdf|do[ct][xm]|p(pt|ps|ot)[xm]|xls[xmb]?|ods)$/i;
/** The inputs are copied to the process that reads them, so no more than this are. */
const MAX_INPUT_BYTES = 96 * 1024 * 1024;
/** Condensing so much takes a good part of the time that a check has. */
const MAX_CONDENSED_BYTES = 512 * 1024 * 1024;
const NAMED_TABLE = /(?<=["'`])\/[^"'`\n*]+\.[ct]sv(?=["'`])/gi;
/** A smaller table is analysed in less time than it takes to start a process for it. */
const LEAST_AHEAD_BYTES = 1024 * 1024;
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
  private readonly gateway: Gateway;
  private readonly answers: string[] = [];
  private readonly printed: Array<TieOutRequest["printed"][number] & { runId: string }> = [];
  /** So that `present` need not repeat what the run's reply did, while nothing that it rests on has changed. */
  private readonly settled = new WeakMap<Content, { key: string; sources: Array<WeakRef<Content>>; result: TieOut }>();

  constructor(modules: Modules, gateway: Gateway) {
    this.modules = modules;
    this.gateway = gateway;
  }

  /** The person's answer to a question is as good as their message. */
  noteAnswer(answer: string): void {
    if (this.answers.push(answer.slice(0, KEPT_CHARACTERS)) > KEPT) this.answers.shift();
  }

  /** A figure that one run printed may be typed into the next. */
  notePrinted(runId: string, output: string, code: string): void {
    if (this.printed.push({ runId, output: output.slice(0, KEPT_CHARACTERS), code }) > KEPT) this.printed.shift();
  }

  /**
   * Has a large table analysed while the script that parses it by itself is still running, so that the check on what it
   * writes finds that done. `code` is the script with its arguments.
   */
  async readAhead(scope: CallScope, code: string): Promise<void> {
    const { modules, gateway } = this;
    const module = [...modules.mounted.values()].find(({ adapter }) => adapter.tieOut);
    if (!module || !code.includes("/out") || !/\bread(File|Bytes)/.test(code)) return;
    for (const path of new Set(code.match(NAMED_TABLE))) {
      const content = isUnder(path, "/out") ? undefined : (await fileAt(gateway.view, path))?.content;
      if (!content || content.size < LEAST_AHEAD_BYTES || gateway.isLarge(content)) continue;
      const file = { path, bytes: await content.bytes(scope.signal) };
      const maxFileBytes = heldLimits(gateway.limits).file.bytes;
      // Only one analysis is kept.
      return modules.within(scope, () => module.adapter.tieOut?.readAhead?.(file, maxFileBytes, module.context));
    }
  }

  /** `soFar` hears what is known before each search for typed figures, which in a large tree may run out of time. */
  async tieOut(scope: CallScope, deliverable: Deliverable, soFar: (result: TieOut) => void): Promise<TieOut> {
    const { path, content, originals, told } = deliverable;
    const { modules, gateway } = this;
    const unchecked = (why: string): TieOut => ({ findings: [], checked: [], unchecked: [why] });
    const isText = TEXT_WITH_FIGURES.test(path);
    if (!isText && !OFFICE.test(path)) return unchecked("its figures, if it has any");
    const module = [...modules.mounted.values()].find(({ adapter }) => adapter.tieOut);
    if (!module) return unchecked("its figures, since no module that reads them is mounted");
    const bytes = await content.bytes();
    const isPage = /\.(md|markdown|html?)$/i.test(path);
    const grounds = await groundsOf(gateway, path, isPage ? new TextDecoder().decode(bytes) : "");
    const { scripts, charts, runIds } = grounds;
    // Only text is written without a script. Any other such file came from elsewhere, and has only itself to agree with.
    const isBrought = scripts.length === 0 && !isText;
    const olds = originals.map((each): [string, Content] => [each.path, each.content]);
    const inputs = new Map([...olds, ...grounds.inputs]);
    const known = new Set([path, ...inputs.keys()]);
    const byHand = scripts.length === 0 && isText ? await otherFiles(gateway, known) : undefined;
    const read = byHand?.files ?? inputs;
    const about = {
      ...{ scripts, charts, maxFileBytes: heldLimits(gateway.limits).file.bytes },
      told: isBrought ? [] : [...(told ?? []), ...this.answers],
      printed: this.printed.filter(({ runId }) => !runIds.has(runId)),
    };
    const key = JSON.stringify([path, about]);
    const sources = [...olds.map(([, old]) => old), ...read.values()];
    const last = this.settled.get(content);
    if (
      last?.key === key &&
      last.sources.length === sources.length &&
      last.sources.every((each, at) => each.deref() === sources[at])
    )
      return structuredClone(last.result);
    const request: TieOutRequest = {
      ...{ ...about, file: { path, bytes } },
      originals: (await this.opened(scope, new Map(olds))).filter(({ isTooLarge }) => !isTooLarge),
      inputs: await this.opened(scope, read, byHand?.isAll),
      others: isBrought || byHand ? [] : undefined,
    };
    const ask = async (): Promise<TieOut> => {
      const result = (await modules.within(scope, () => module.adapter.tieOut?.(request, module.context))) as TieOut;
      soFar(result);
      if (!result.sought) return result;
      await this.condense(scope, [...request.inputs, ...(request.others ?? [])], result.sought);
      return ask();
    };
    const first = await ask();
    if (isBrought) return { ...first, unchecked: ["where its figures come from, since no script here made it"] };
    if (first.wantsOthers) {
      const { files, isAll } = await otherFiles(gateway, known);
      request.others = await this.opened(scope, files, isAll);
      return ask();
    }
    if (!byHand)
      this.settled.set(content, {
        key,
        sources: sources.map((each) => new WeakRef(each)),
        result: structuredClone(first),
      });
    return first;
  }

  /** The module that can condense a table, which goes by its name. */
  private condenserOf(path: string): MountedModule | undefined {
    const module = this.modules.moduleFor("handlesLarge", path, new Uint8Array());
    return module?.adapter.condense ? module : undefined;
  }

  /** A file that can't be condensed stays one that was not read. */
  private async condense(scope: CallScope, files: readonly FileToRead[], sought: Sought): Promise<void> {
    const { modules, gateway } = this;
    let room = MAX_CONDENSED_BYTES;
    for (const file of files.filter(({ canCondense }) => canCondense)) {
      const { adapter, context } = this.condenserOf(file.path) as MountedModule;
      const size = Number((await fileAt(gateway.view, file.path))?.content.size);
      file.canCondense = false;
      if (!(size <= room)) continue;
      room -= size;
      file.condensed = await modules.within(scope, () =>
        adapter.condense?.(file.path, sought, modules.fs, context).catch(() => undefined),
      );
    }
  }

  /** Those that there is no room for are only named. */
  private async opened(scope: CallScope, files: ReadonlyMap<string, Content>, isAll = true): Promise<FileToRead[]> {
    const { modules, gateway } = this;
    const unread = (path: string): FileToRead => ({ path, bytes: new Uint8Array(), isTooLarge: true });
    const opened = isAll ? [] : [unread("the rest of the tree")];
    let room = MAX_INPUT_BYTES;
    for (const [path, content] of files) {
      if (content.size > room || gateway.isLarge(content)) {
        opened.push({ ...unread(path), canCondense: this.condenserOf(path) !== undefined });
        continue;
      }
      room -= content.size;
      const bytes = await content.bytes(scope.signal);
      const module = modules.moduleFor("handles", path, bytes);
      const condenser = this.condenserOf(path);
      if (condenser && (module ? module === condenser : looksBinary(bytes))) {
        opened.push({ path, bytes, canCondense: true });
        continue;
      }
      const reader = module?.adapter.tieOut ? undefined : module;
      const sections = await modules.within(scope, () =>
        reader?.adapter.text?.(path, modules.fs, reader.context).catch(() => undefined),
      );
      opened.push({ path, bytes, text: sections?.map(({ text }) => text).join("\n") });
    }
    return opened;
  }
}
