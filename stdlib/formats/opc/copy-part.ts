import type { Package, Part, PartLink } from "./package.js";

/** What Office itself writes for a part that it has lost. */
const LOST_TARGET = "NULL";

/**
 * A copy, in the part's own package or another, which nothing links to yet. Its relationships keep their ids. Each
 * leads to the part that `instead` gives for it, or else to a copy too. One whose part is missing leads nowhere, even
 * if that name is or becomes another part's.
 */
export function copyPart(
  source: Part,
  instead: (link: PartLink) => Part | undefined,
  into: Package = source.file,
  copies = new Map<Part, Part>(),
): Part {
  const name = source.name.replace(/\d*(\.[^./]*)?$/, "#$1");
  const copy = into.createPart({ name, contentType: source.contentType ?? "application/octet-stream" }, source.bytes());
  if (into === source.file) copy.origin = source.origin;
  copies.set(source, copy);
  const written = new Map(source.listing?.xml.children.map(({ attributes }) => [attributes.Id ?? "", attributes]));
  for (const each of source.relationships) {
    const { id, uri, part } = each;
    const to = part && (copies.get(part) ?? instead({ ...each, part }) ?? copyPart(part, instead, into, copies));
    if (to) copy.link(uri, to, id);
    else if (each.external || each.type === "hyperlink") copy.list({ ...written.get(id) });
    else copy.list({ Id: id, Type: uri, Target: LOST_TARGET });
  }
  return copy;
}
