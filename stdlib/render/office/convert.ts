import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import type { TreeFile } from "../../formats/image/open.js";
import { runProgram } from "../../programs/run.js";
import { OFFICE_KINDS, type OfficeKind } from "./kind.js";
import { confinedTo, WITHOUT_SVG, writeProfile } from "./profile.js";
import { MOST_CLIMBS, unlinkedPackage, unlinkedRtf } from "./unlink.js";

interface LibreOffice {
  program: string;
  timeoutMs: number;
}

/** A header or footer may show the file's name, so it keeps as much of it as is safe in a host path. */
function stemOf(path: string): string {
  return (
    posix
      .parse(path)
      .name.replace(/[^\p{L}\p{N} _-]/gu, "_")
      .slice(0, 50) || "document"
  );
}

async function convert(
  office: LibreOffice,
  parent: string,
  file: TreeFile,
  from: OfficeKind,
  to: string,
): Promise<Buffer> {
  // A link could climb out of a folder that may be opened, so the file lies outside it and can't guess its name.
  const folder = await mkdtemp(join(parent, "own-"));
  const documents = join(parent, ...Array<string>(MOST_CLIMBS).fill("in"));
  const input = join(documents, `${stemOf(file.path)}.${from}`);
  await mkdir(documents, { recursive: true });
  await writeFile(input, file.bytes);
  const args = [
    ...(await writeProfile(folder, confinedTo(folder, input) + ("via" in OFFICE_KINDS[from] ? WITHOUT_SVG : ""))),
    `--infilter=${OFFICE_KINDS[from].filter}`,
    ...["--convert-to", to, "--outdir", folder, input],
  ];
  await runProgram(office.program, args, { folder, timeoutMs: office.timeoutMs, timeoutOption: "officeTimeoutMs" });
  // It exits with 0 whether or not it could open the file.
  return readFile(join(folder, `${stemOf(file.path)}.${to}`)).catch(() => {
    throw new Error(
      `LibreOffice could not open ${file.path}. It is damaged or has a password, or LibreOffice's part for ${from} files is not installed.`,
    );
  });
}

/** Converts with profiles that are made for this file and removed after it. */
export async function officeToPdf(
  { path, bytes }: TreeFile,
  kind: OfficeKind,
  office: LibreOffice,
): Promise<Uint8Array> {
  const folder = await mkdtemp(join(tmpdir(), "office-"));
  try {
    const { via }: { filter: string; via?: OfficeKind } = OFFICE_KINDS[kind];
    // Links can't be found in the old formats, but they are still links in the package that those are turned into.
    const original = kind === "rtf" ? unlinkedRtf(bytes) : bytes;
    const packaged = via ? await convert(office, folder, { path, bytes: original }, kind, via) : bytes;
    return await convert(office, folder, { path, bytes: unlinkedPackage(packaged, path) }, via ?? kind, "pdf");
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
