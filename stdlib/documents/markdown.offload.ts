import type { Outcome } from "../calls/engine-call.js";
import { everyComponent } from "../formats/report/components.js";
import { MarkdownReader } from "../formats/report/markdown.js";
import { markdownBlock } from "../formats/report/schema.js";

/** The paths of the pictures in some blocks of Markdown. The call that they are for refuses a malformed block. */
export function pictures([blocks]: unknown[]): Outcome<string[]> {
  const components = (blocks as unknown[]).flatMap((block) => {
    const { data } = markdownBlock.safeParse(block);
    return data ? new MarkdownReader(data, new Set()).components : [];
  });
  return { result: everyComponent(components).flatMap((each) => (each.kind === "image" ? each.image : [])) };
}
