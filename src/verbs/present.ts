import * as z from "zod/mini";
import { messageOf } from "../support/errors.js";
import type { Finding } from "../support/findings.js";
import { formatBytes } from "../support/sizes.js";
import { plural } from "../support/wording.js";
import type { Content } from "../vfs/content.js";
import { basename, isUnder } from "../vfs/paths.js";
import { originalsOf, provenanceOf } from "../workspace/provenance.js";
import { tooLargeToHold } from "../workspace/whole-file.js";
import type { Presentation } from "./context.js";
import { less, paged } from "./reply/budget.js";
import { findingLine, reviewOf } from "./reply/deliverables.js";
import { mediaTypeOf } from "./reply/media-types.js";
import { defineVerb, described, pathInput, someText, type Verb, type VerbCall } from "./verb.js";
import { captionWith, idsOf, takesOneReason, waiversFor } from "./waivers.js";

const reason = z.string().check(z.trim());
const input = z.strictObject({
  path: pathInput,
  caption: someText,
  accept: z.optional(described(z.union([reason, z.record(z.string(), reason)]), "why a finding is fine")),
});

export function presentVerb(deliver: (file: Presentation) => unknown): Verb<typeof input> {
  return defineVerb({
    name: "present",
    description: "Check a finished file in /out and hand it to the user.",
    input,
    usage:
      "caption is a line for the user, and accept is a reason, in words, or an object with one for each finding's id.",
    mutates: false,
    async run({ path, caption, accept }, call) {
      const { gateway } = call;
      const name = basename(path);
      const { content } = await gateway.view.open(path);
      if (!isUnder(path, "/out")) {
        throw new Error(
          `only files in /out can be presented. First call cp ${JSON.stringify({ from: path, to: `/out/${name}` })}`,
        );
      }
      const { findings, checked, unchecked } = await reviewOf(call, path, content);
      const waivers = waiversFor(findings, accept);
      const open = findings.filter((finding) => !waivers.some((waiver) => waiver.finding === finding));
      const ids = idsOf(findings);
      const idOf = (finding: Finding): string => ids[findings.indexOf(finding)] as string;
      const listed = (headline: string, lineOf: (finding: Finding) => string): string =>
        `${headline}\n${paged(open.map(lineOf), less(call.budget, `${headline}\n`), (left) => `${left} more; describe lists them`)}`;
      if (open.length > 0 && call.callbacks.refuseFindings !== false) {
        const isOne = takesOneReason(findings);
        const way = isOne
          ? '"<why this is fine>"'
          : `{"${idOf(open[0] as Finding)}":"<why this one is fine>"}, with a reason for each [id]`;
        const count = `${plural(open.length, "finding")}${waivers.length > 0 ? " with no reason" : ""}`;
        const advice = `Fix each and present it again, or if it is meant to be so, add "accept":${way}. The user is shown the reason.`;
        const lineOf = (finding: Finding): string => findingLine(finding) + (isOne ? "" : ` [${idOf(finding)}]`);
        throw new Error(listed(`${path} was not presented: it has ${count}. ${advice}`, lineOf));
      }
      const provenance = await provenanceOf(gateway.tree, path);
      const originals = (await originalsOf(gateway.tree, path)).map((original) => ({
        path: original.path,
        read: () => original.content.copy(),
      }));
      try {
        // What the user is handed must outlive this process.
        await gateway.tree.findKeeper()?.flush();
        call.signal?.throwIfAborted();
        const file = {
          path,
          name,
          mediaType: mediaTypeOf(path),
          caption: captionWith(caption, waivers),
          ...{ findings, waivers, checked, unchecked, provenance, originals },
        };
        const accepted = [...new Set(waivers.map(({ reason }) => reason))].join("\n");
        await deliver(await withContent(call, accepted ? { ...file, accepted } : file, content));
      } catch (cause) {
        throw new Error(
          `${path} was not delivered: ${messageOf(cause)}. It is still in the tree; try again, or tell the user.`,
          { cause },
        );
      }
      const done = `presented ${path} (${formatBytes(content.size)})`;
      const scope = Object.entries({ Checked: checked, "Not checked": unchecked })
        .flatMap(([heading, items]) => (items.length > 0 ? `\n${heading}: ${items.join("; ")}.` : []))
        .join("");
      if (open.length > 0) return listed(`${done}, with ${plural(open.length, "finding")}:`, findingLine) + scope;
      return `${done}${waivers.length > 0 ? `, with ${plural(waivers.length, "finding")} waived. Tell the user why.` : ""}${scope}`;
    },
  });
}

/** What can't be copied or may throw is not enumerable, so that a host can spread, clone or log the rest. */
async function withContent(
  { gateway, signal }: VerbCall,
  file: Omit<Presentation, "size" | "bytes" | "stream">,
  content: Content,
): Promise<Presentation> {
  const refuse = (): never => {
    throw tooLargeToHold(
      file.path,
      content.size,
      gateway.limits,
      "The host's onPresent must read it with file.stream()",
    );
  };
  async function* stream(): AsyncGenerator<Uint8Array> {
    for await (const piece of content.pieces({ signal })) yield new Uint8Array(piece);
  }
  const bytes = gateway.isLarge(content)
    ? { get: refuse }
    : { value: await content.copy(signal), enumerable: true, writable: true };
  return Object.defineProperties({ ...file, size: content.size }, { bytes, stream: { value: stream } }) as Presentation;
}
