import * as z from "zod/mini";
import { messageOf } from "../support/errors.js";
import { formatBytes } from "../support/sizes.js";
import { basename, isUnder } from "../vfs/paths.js";
import { provenanceOf } from "../workspace/provenance.js";
import type { Presentation } from "./context.js";
import { less, paged, plural } from "./reply/budget.js";
import { findingLine, findingsFor } from "./reply/deliverables.js";
import { mediaTypeOf } from "./reply/media-types.js";
import { defineVerb, described, pathInput, someText, type Verb } from "./verb.js";

const input = z.strictObject({
  path: pathInput,
  caption: someText,
  accept: z.optional(described(z.string().check(z.trim()), "why its findings are fine, if it has any")),
});

export function presentVerb(deliver: (file: Presentation) => unknown): Verb<typeof input> {
  return defineVerb({
    name: "present",
    description: "Check a finished file in /out and hand it to the user.",
    input,
    usage: "caption is a line for the user, and accept is a reason, in words.",
    mutates: false,
    async run({ path, caption, accept }, call) {
      const { workspace } = call;
      const name = basename(path);
      const { content } = await workspace.view.open(path);
      if (!isUnder(path, "/out")) {
        throw new Error(
          `only files in /out can be presented. First call cp ${JSON.stringify({ from: path, to: `/out/${name}` })}`,
        );
      }
      const findings = await findingsFor(call, path, content);
      const listed = (headline: string): string =>
        `${headline}\n${paged(findings.map(findingLine), less(call.budget, `${headline}\n`), (left) => `${left} more; describe lists them`)}`;
      if (findings.length > 0 && !accept && call.callbacks.refuseFindings !== false) {
        const advice = 'Fix each and present it again, or if it is meant to be so, add "accept":"<why this is fine>".';
        throw new Error(listed(`${path} was not presented: it has ${plural(findings.length, "finding")}. ${advice}`));
      }
      const provenance = await provenanceOf(workspace.tree, path);
      try {
        // What the user is handed must outlive this process.
        await workspace.tree.findKeeper()?.flush();
        call.signal?.throwIfAborted();
        const file = {
          path,
          name,
          bytes: await content.copy(call.signal),
          mediaType: mediaTypeOf(path),
          caption,
          findings,
          provenance,
        };
        await deliver(accept && findings.length > 0 ? { ...file, accepted: accept } : file);
      } catch (cause) {
        throw new Error(
          `${path} was not delivered: ${messageOf(cause)}. It is still in the tree; try again, or tell the user.`,
          { cause },
        );
      }
      const done = `presented ${path} (${formatBytes(content.size)})`;
      return findings.length > 0 && !accept ? listed(`${done}, with ${plural(findings.length, "finding")}:`) : done;
    },
  });
}
