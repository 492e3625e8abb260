import { messageOf } from "../../support/errors.js";
import type { Finding, TextSection } from "../../support/findings.js";
import { sumBy } from "../../support/lists.js";
import { looksBinary } from "../../support/text.js";
import type { Content } from "../../vfs/content.js";
import { extname } from "../../vfs/paths.js";
import type { Original } from "../../workspace/originals.js";
import type { Reader } from "../../workspace/overlay.js";
import type { CallScope } from "../call-scope.js";
import { hasBytes } from "../file-match.js";
import type { Modules } from "../registry.js";
import type { OriginalFile } from "../types.js";
import { withoutInherited } from "./inherited.js";
import { findLeftovers } from "./leftovers.js";
import { checkPlainText, emptyFinding, isProse, unopenableFinding } from "./plain-text.js";

const ENGINE = new URL("./checks.offload.js", import.meta.url);
/** Searching this much takes a few milliseconds. More goes to the offload process. */
const INLINE_CHARACTERS = 256 * 1024;

/** How a file must begin for its program to open it. Office files that are encrypted begin as the older format did. */
const SIGNATURES: Array<[extensions: RegExp, starts: string[]]> = [
  [/^\.pdf$/, ["%PDF-"]],
  [/^\.(xlsx|xlsm|docx|pptx|ods|odt|odp|zip)$/, ["PK", "\xd0\xcf\x11\xe0"]],
  [/^\.png$/, ["\x89PNG"]],
  [/^\.jpe?g$/, ["\xff\xd8\xff"]],
  [/^\.gif$/, ["GIF8"]],
];

/** A scope in which a module finds other contents at a path. */
function showing(scope: CallScope, path: string, content: Content): CallScope {
  const view = (reader: Reader): Reader => ({
    lookup: (at) => reader.lookup(at),
    children: (at) => reader.children(at),
    open: async (at) => ({ ...(await reader.open(at)), ...(at === path && { content }) }),
  });
  return {
    ...scope,
    channel: { ...scope.channel, read: (work) => scope.channel.read((reader) => work(view(reader))) },
  };
}

/** Checks deliverables, each content once. */
export class Checker {
  private readonly modules: Modules;
  private readonly known = new WeakMap<Content, { path: string; findings: Finding[] }>();

  constructor(modules: Modules) {
    this.modules = modules;
  }

  /** What is wrong with a file, but for what its originals had. Throws only if the check itself is stopped. */
  async findings(scope: CallScope, path: string, content: Content, originals: readonly Original[]): Promise<Finding[]> {
    const findings = await this.allFindings(scope, path, content, originals);
    const inherited: Finding[] = [];
    for (const original of findings.length > 0 ? originals : []) {
      if ((await original.content.hash()) === (await content.hash())) continue;
      // Under the same name, since a message may hold it.
      inherited.push(...(await this.allFindings(showing(scope, path, original.content), path, original.content, [])));
    }
    return withoutInherited(findings, inherited);
  }

  private async allFindings(
    scope: CallScope,
    path: string,
    content: Content,
    originals: readonly Original[],
  ): Promise<Finding[]> {
    const known = this.known.get(content);
    if (known?.path === path) return structuredClone(known.findings);
    const files = await Promise.all(
      originals.map(async (each) => ({ path: each.path, bytes: await each.content.copy() })),
    );
    const findings = await this.check(scope, path, await content.bytes(), files).catch((error: unknown) => {
      scope.signal.throwIfAborted();
      return [unopenableFinding(messageOf(error))];
    });
    // A failure to open may be the machine's fault, so it is looked at again.
    if (!findings.some(({ kind }) => kind === "wont-open")) this.known.set(content, { path, findings });
    return structuredClone(findings);
  }

  /** A document's text by page, slide or sheet, or undefined if no module reads it. */
  async text(scope: CallScope, path: string, bytes: Uint8Array): Promise<TextSection[] | undefined> {
    const module = this.modules.moduleFor("handles", path, bytes);
    return this.modules.within(scope, () => module?.adapter.text?.(path, this.modules.fs, module.context));
  }

  private async check(
    scope: CallScope,
    path: string,
    bytes: Uint8Array,
    originals: OriginalFile[],
  ): Promise<Finding[]> {
    if (bytes.byteLength === 0) return [emptyFinding()];
    const extension = extname(path).toLowerCase();
    const starts = SIGNATURES.find(([extensions]) => extensions.test(extension))?.[1];
    if (starts && !starts.some((start) => hasBytes(bytes, start))) {
      const cause = `it is named ${extension}, but holds ${looksBinary(bytes) ? "another format" : "plain text"}`;
      return [unopenableFinding(cause, this.modules.moduleFor("handles", path, new Uint8Array())?.adapter.name)];
    }
    const { modules } = this;
    const module = modules.moduleFor("handles", path, bytes);
    const particular =
      (await modules.within(scope, () => module?.adapter.check?.(path, modules.fs, module.context, originals))) ?? [];
    const general = await this.checkText(scope, path, bytes);
    return [...particular, ...general.filter(({ kind }) => !particular.some((found) => found.kind === kind))];
  }

  private async checkText(scope: CallScope, path: string, bytes: Uint8Array): Promise<Finding[]> {
    if (isProse(path) && !looksBinary(bytes)) {
      if (bytes.byteLength <= INLINE_CHARACTERS) return checkPlainText(path, bytes);
      return this.modules.offload(scope, ENGINE, "checkPlainText", [path, bytes]);
    }
    const sections = (await this.text(scope, path, bytes)) ?? [];
    if (sumBy(sections, ({ text }) => text.length) <= INLINE_CHARACTERS) return findLeftovers(sections);
    return this.modules.offload(scope, ENGINE, "findLeftovers", [sections]);
  }
}
