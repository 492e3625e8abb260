import { posix } from "node:path";

export const CONTENT_TYPES = "[Content_Types].xml";

/** Part names ignore case and percent-encoding. */
export function partKey(name: string): string {
  const decoded = name.replace(/(%[\da-f]{2})+/gi, (code) => Buffer.from(code.replaceAll("%", ""), "hex").toString());
  return decoded.replace(/^\//, "").toLowerCase();
}

/** The name of the part that holds a part's relationships. The package's own are those of `""`. */
export function relationshipsName(part: string): string {
  return posix.join(posix.dirname(part), "_rels", `${posix.basename(part)}.rels`);
}

/** The reverse of `relationshipsName`, and undefined for any other part. */
export function relationshipsOwner(name: string): string | undefined {
  const [, folder = "", file] = /^(.*\/)?_rels\/([^/]*)\.rels$/i.exec(name) ?? [];
  return file === undefined ? undefined : folder + file;
}

export function resolveTarget(from: string, target: string): string {
  return posix.resolve("/", posix.dirname(from), target.replaceAll("\\", "/")).slice(1);
}

export function targetFor(from: string, to: string): string {
  return posix.relative(posix.join("/", posix.dirname(from)), `/${to}`).replaceAll(" ", "%20");
}

/** In lower case, without its dot. That of `_rels/.rels` is `rels`. */
export function extensionOf(name: string): string {
  return /\.([^./]*)$/.exec(name)?.[1]?.toLowerCase() ?? "";
}
