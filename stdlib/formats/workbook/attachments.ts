import { plural } from "../../../src/support/wording.js";
import type { Records } from "../../spreadsheets/api.js";

/** What a sheet holds beside its cells. */
export type Attachments = Pick<Records, "links" | "comments" | "note">;

/** `unread` counts what has no text, by the word for one of them. What is empty is left out. */
export function attachmentsOf(
  links: NonNullable<Records["links"]>,
  comments: NonNullable<Records["comments"]>,
  unread: Readonly<Record<string, number>> = {},
): Attachments {
  const others = Object.entries(unread).flatMap(([what, count]) => (count === 0 ? [] : plural(count, what)));
  return {
    ...(links.length > 0 && { links }),
    ...(comments.length > 0 && { comments }),
    ...(others.length > 0 && { note: `Not read: ${others.join(", ")}.` }),
  };
}
