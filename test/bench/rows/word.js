import { timed, workbench } from "../tools.js";

/** About 200 pages. */
const CLAUSES = 3000;
const EDITS = 100;
const CREATE = `import { docx } from "env:documents";
  const text = (n) => "Clause " + n + " says that " + "the supplier shall deliver the goods in good order, ".repeat(5);
  export default () => docx.create("/tmp/a.docx", { content: Array.from({ length: ${CLAUSES} }, (_, n) => ({ text: text(n) })) });`;
const OPERATIONS = `Array.from({ length: ${EDITS} }, (_, n) => ({ op: "replace", find: "Clause " + n * 30 + " says", with: "Clause " + n * 30 + " states" }))`;

async function timedOnContract(prepare, measured) {
  const { documents } = await import("foundry-workbench/stdlib");
  const { script } = await workbench({ stdlib: [documents()] });
  const calling = (call) => script(`import { docx } from "env:documents"; export default async () => ${call};`);
  await (await script(CREATE))();
  await (await calling(prepare))();
  return timed(await calling(measured));
}

export const redlineContract = {
  title: "Track 100 changes in a 200-page Word file",
  answer: () => EDITS,
  ours: () =>
    timedOnContract("null", `(await docx.edit("/tmp/a.docx", ${OPERATIONS}, { track: "Legal" })).changes.length`),
};

export const compareContracts = {
  title: "Compare two 200-page Word files",
  answer: () => 2 * EDITS,
  ours: () =>
    timedOnContract(
      `docx.edit("/tmp/a.docx", ${OPERATIONS}, { output: "/tmp/b.docx" })`,
      '(await docx.compare("/tmp/a.docx", "/tmp/b.docx", "/tmp/c.docx")).changes',
    ),
};
