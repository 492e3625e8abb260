// npm run conformance -- [--data FOLDER] [ROW ...]: measures the product on other people's files, and prints one table.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { parseArgs } from "node:util";

// The build gives this to the source, which one row imports directly.
globalThis.require = createRequire(import.meta.url);

const ROWS = {
  corpus: ["Files of every kind in which a reader finds every listed fact", "./corpus.js", "corpus"],
  findings: ["Findings on those files, were they presented", "./corpus.js", "findings"],
  packages: ["Office files that pass the validator, and keep their parts through an edit", "./packages.js", "packages"],
  formulas: ["Workbooks whose recalculated values are the saved ones", "./scorers.js", "formulas"],
  tables: ["Tables from PDFs", "./scorers.js", "tables"],
  revisions: [
    "Tracked changes accepted and rejected, as found and as `compare` writes them",
    "./scorers.js",
    "revisions",
  ],
  guide: ["The code of upstream's guide, with only its imports changed", "./guide.js", "guide"],
};

const { values, positionals } = parseArgs({
  options: { data: { type: "string", default: "../shared" } },
  allowPositionals: true,
});
const unknown = positionals.find((name) => !Object.hasOwn(ROWS, name));
if (unknown || !existsSync(`${values.data}/corpus`)) {
  console.error(
    unknown
      ? `There is no row "${unknown}". The rows are ${Object.keys(ROWS).join(", ")}.`
      : `${values.data} doesn't hold the sets of files, which are not part of this project. Name their folder with --data.`,
  );
  process.exit(2);
}

const lines = ["| Row | Measure | Result |", "| --- | --- | --- |"];
for (const name of positionals.length > 0 ? positionals : Object.keys(ROWS)) {
  const [measure, file, exported] = ROWS[name];
  const note = (detail) => console.error(`${name}: ${detail}`);
  const result = await (await import(file))[exported](resolve(values.data), note).catch((error) => {
    note(error.message);
    process.exitCode = 1;
    return "failed";
  });
  lines.push(`| \`${name}\` | ${measure} | ${result} |`);
}
console.log(lines.join("\n"));
