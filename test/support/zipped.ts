import { documentEntries, entryBytes } from "../../stdlib/formats/zip/document.js";
import { compress, writeZip } from "../../stdlib/formats/zip/zip.js";

/** A zip of these parts, by name, exactly as they are given. A part that is null is left out. */
export function zipped(parts: Record<string, string | Uint8Array | null>): Uint8Array {
  return writeZip(
    Object.entries(parts).flatMap(([name, content]) => (content === null ? [] : compress(name, content))),
  );
}

/** A zip's parts by name: XML as text, and the rest as bytes. */
export function unzipped(bytes: Uint8Array): Record<string, any> {
  return Object.fromEntries(
    documentEntries(bytes, "the file").map((entry) => {
      const content = Buffer.from(entryBytes(entry, "the file"));
      return [entry.name, /\.(xml|rels|vml)$/.test(entry.name) ? content.toString() : content];
    }),
  );
}
