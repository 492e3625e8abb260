import type { SystemRecord } from "../vfs/changes.js";
import { Content } from "../vfs/content.js";
import type { Json } from "../vfs/types.js";

/** A record is fetched with its neighbours, so anything longer than this is kept out of line and fetched only when it is shown. */
const INLINE_CHARACTERS = 600;

/** Part of a record that can be any size. Spread `value` into the record's own, and pass `contents` on. */
export interface PackedDetails {
  value: { details?: Json };
  contents: Content[];
}

/** `copies` is how many records will carry it. Out of line, they share one content. */
export function packDetails(details: unknown, copies = 1): PackedDetails {
  const text = JSON.stringify(details);
  if (text.length * copies <= INLINE_CHARACTERS) return { value: { details: JSON.parse(text) }, contents: [] };
  return { value: {}, contents: [Content.copyOf(text)] };
}

export async function unpackDetails<Details>({ value, contents }: SystemRecord): Promise<Details> {
  const [content] = contents ?? [];
  return content
    ? JSON.parse(new TextDecoder().decode(await content.bytes()))
    : (value as { details: Details }).details;
}
