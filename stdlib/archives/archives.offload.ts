import { shown } from "../../src/support/arguments.js";
import type { Finding } from "../../src/support/findings.js";
import type { HeldLimits } from "../../src/support/held-limits.js";
import { sumBy } from "../../src/support/lists.js";
import type { Unpacked } from "../calls/unpack.js";
import { passwordNeeded } from "../formats/damage.js";
import type { Entry, Format, Summary } from "./api.js";
import { Archive, type Listed } from "./archive.js";
import type { CreateCall, ExtractCall, ReadCall } from "./arguments.js";
import { faultOf, type NewEntry } from "./entries.js";
import { globAdvice, renamedApart, requireExtractable, selectEntries } from "./select.js";

const SAMPLE_ENTRIES = 12;

export interface Extraction {
  files: Unpacked[];
  warnings: string[];
}

function entryOf({ name, bytes, directory, link }: Entry): Entry {
  return { name, bytes, directory, ...(link && { link }) };
}

function legacyAdvice(entries: readonly Listed[]): string[] {
  const { name } = entries.find(({ legacyName }) => legacyName) ?? {};
  const way = 'If that is garbled, give { encoding }, such as "shift_jis", "gbk" or "ibm866".';
  return name ? [`The zip doesn't say how its names are encoded, and one was read as ${shown(name)}. ${way}`] : [];
}

function endAdvice({ lacksEnd, path }: Archive): string[] {
  return lacksEnd ? [`${path} has no end marker, so it may have been cut short and lack files. Tell the user.`] : [];
}

function summaryOf(file: { path: string; format: Format; bytes: number }, entries: readonly Entry[]): Summary {
  const directories = entries.filter(({ directory }) => directory).length;
  return {
    ...file,
    entries: entries.length,
    files: entries.length - directories,
    directories,
    uncompressedBytes: sumBy(entries, ({ bytes }) => bytes),
    sample: entries.slice(0, SAMPLE_ENTRIES).map(entryOf),
  };
}

export async function describe(bytes: Uint8Array, { path, encoding }: ReadCall): Promise<Summary> {
  const archive = new Archive(bytes, path, encoding);
  const entries = await archive.list();
  const encrypted = entries.some((entry) => entry.encrypted);
  const note = [
    ...(encrypted ? [passwordNeeded(path).message] : []),
    ...legacyAdvice(entries),
    ...endAdvice(archive),
  ].join(" ");
  const summary = summaryOf({ path, format: archive.format, bytes: bytes.length }, entries);
  return { ...summary, ...(encrypted && { encrypted }), ...(note && { note }) };
}

export async function list(bytes: Uint8Array, { path, encoding }: ReadCall): Promise<Entry[]> {
  return (await new Archive(bytes, path, encoding).list()).map(entryOf);
}

export async function extract(bytes: Uint8Array, call: ExtractCall, limits: HeldLimits): Promise<Extraction> {
  const archive = new Archive(bytes, call.path, call.encoding);
  const all = await archive.list();
  const entries = await selectEntries(all, call);
  requireExtractable(entries, call.path, limits);
  const warnings = [
    ...(call.include ? await globAdvice(call.include, all, call.path) : []),
    ...legacyAdvice(entries),
    ...endAdvice(archive),
  ];
  const files = entries.filter(({ directory }) => directory).map(({ name }): Unpacked => [name, null]);
  const wanted = entries.filter(({ directory }) => !directory);
  await archive.read(renamedApart(wanted, warnings), (contents, { name }) => files.push([name, contents]));
  return { files, warnings };
}

export async function create(
  entries: NewEntry[],
  { output, format, password }: CreateCall,
): Promise<{ bytes: Uint8Array; summary: Summary }> {
  const bytes =
    format === "zip"
      ? await (await import("./zip.js")).packZip(entries, password)
      : await (await import("./tar.js")).writeTar(entries, format === "tgz");
  const listed = entries.map((entry) => ({
    name: entry.name,
    bytes: entry.bytes?.length ?? 0,
    directory: !entry.bytes,
  }));
  const summary = summaryOf({ path: output, format, bytes: bytes.length }, listed);
  return { bytes, summary: { ...summary, ...(password && { encrypted: true }) } };
}

/** Verifies as many entries as the tree could hold, and reports those that would be refused. */
export async function check(bytes: Uint8Array, { path }: ReadCall, limits: HeldLimits): Promise<Finding[]> {
  const archive = new Archive(bytes, path);
  const entries = await archive.list();
  let total = 0;
  const readable = entries.filter((entry) => !entry.encrypted && entry.bytes <= limits.file.bytes);
  const verified = readable.filter((entry) => {
    total += entry.bytes;
    return total <= limits.total.bytes;
  });
  // Listing a tar has already read all of it.
  if (archive.format === "zip") await archive.read(verified, () => {});
  const unsafe = entries.filter(faultOf);
  return unsafe.slice(0, SAMPLE_ENTRIES).map((entry) => ({
    kind: "unsafe-entry",
    where: shown(entry.name),
    message: `The entry ${faultOf(entry)}.`,
    fix: "Leave it out: extract takes { include } and { exclude }.",
  }));
}
