// Many files give every page one list of all their pictures and fonts.
import { PDFDict, type PDFObject, PDFPageLeaf, PDFStream } from "@cantoo/pdf-lib";
import { dictAt, dictOf, key, pageResources, pageStream, textAt, unpacked } from "./objects.js";
import { operationsIn } from "./operations.js";

/** The operators that name a resource. */
const NAMING = new Set(["Do", "Tf", "gs", "sh", "cs", "CS", "scn", "SCN", "BDC", "DP", "BI"]);

/** The content streams of a form, a pattern or a font whose glyphs are drawn. */
function streamsOf(object: PDFObject | undefined): PDFStream[] {
  if (object instanceof PDFStream) return textAt(object.dict, "Subtype") === "Image" ? [] : [object];
  const glyphs = dictAt(dictOf(object), "CharProcs");
  return (glyphs?.keys() ?? []).map((name) => glyphs?.lookup(name)).filter((each) => each instanceof PDFStream);
}

/** The resources that a page, form, pattern or font draws with. Nothing, if it has none of its own. */
export function usedResources(owner: PDFObject): PDFDict | undefined {
  const isPage = owner instanceof PDFPageLeaf;
  const resources = isPage ? pageResources(owner) : dictAt(dictOf(owner), "Resources");
  if (!resources) return undefined;
  const names = new Set(["DefaultGray", "DefaultRGB", "DefaultCMYK"]);
  const streams = isPage ? [pageStream(owner)] : streamsOf(owner).map(unpacked);
  for (const stream of streams) {
    for (const { operator, operands } of operationsIn(stream)) {
      for (const { kind, text } of NAMING.has(operator) ? operands : []) {
        if (kind !== "name" || names.has(text)) continue;
        names.add(text);
        // A form or font with no resources of its own uses these.
        const parts = ["XObject", "Font"].map((sort) => dictAt(resources, sort)?.lookup(key(text)));
        streams.push(
          ...parts
            .filter((part) => !dictOf(part)?.has(key("Resources")))
            .flatMap(streamsOf)
            .map(unpacked),
        );
      }
    }
  }
  const used = resources.context.obj({});
  for (const sort of resources.keys()) {
    const all = resources.lookup(sort);
    if (!(all instanceof PDFDict)) continue;
    const some = resources.context.obj({});
    for (const [name, value] of all.entries()) if (names.has(name.decodeText())) some.set(name, value);
    used.set(sort, some);
  }
  return used;
}
