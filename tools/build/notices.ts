import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { packageRoots } from "./bundle.js";

/** Writes the licence of every package that has code in `dist/`. */
export async function writeNotices(bundledFiles: string[]): Promise<void> {
  const notices = new Set(await Promise.all(packageRoots(bundledFiles).map(noticeOf)));
  const heading = `# Third-party notices

These packages are bundled into this folder, at these versions, so an audit of your dependencies doesn't see them.
Each either runs inside a script's sandbox, or is needed for a fast start: the parsers of scripts and options, the text
decoder, the worker pool and the S3 client.
`;
  await writeFile("dist/THIRD_PARTY_NOTICES.md", [heading, ...[...notices].sort()].join("\n"));
}

async function noticeOf(root: string): Promise<string> {
  const { name, version, license, author } = JSON.parse(await readFile(join(root, "package.json"), "utf8"));
  const files = (await readdir(root)).filter((file) => /^(licen[cs]e|notice|copying)([.-]|$)/i.test(file));
  const texts = await Promise.all(files.map((file) => readFile(join(root, file), "utf8")));
  if (texts.length === 0) texts.push(`By ${author?.name ?? author ?? "its authors"}. The package has no licence file.`);
  return [`## ${name} ${version} (${license ?? "see below"})`, ...texts.map((text) => text.trim()), ""].join("\n\n");
}
