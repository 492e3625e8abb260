import { median, range, timed, workbench } from "../tools.js";

const TURNS = 10;
const IMPORTS = `import { docx } from "env:documents";
  import { render } from "env:render";
  import { write } from "env:spreadsheets";`;
const WORKBOOK = `write("/tmp/a.xlsx", Array.from({ length: 50000 }, (_, n) =>
  Object.fromEntries([["name", "Customer " + n], ...[..."abcdefghi"].map((key, at) => [key, (n * at) % 977])])))`;
const WORD_FILE = `docx.create("/tmp/a.docx", { content: Array.from({ length: 3000 }, (_, n) =>
  ({ text: "Clause " + n + " says that " + "the supplier shall deliver the goods in good order, ".repeat(5) })) })`;

/** Times the first page, and gives the pages after it as a detail. LibreOffice is left out. */
function paging(title, create) {
  async function ours() {
    const { documents, render, spreadsheets } = await import("foundry-workbench/stdlib");
    const stdlib = [documents(), spreadsheets(), render({ sofficePath: "/nowhere/soffice" })];
    const { script } = await workbench({ stdlib, limits: { runTimeoutMs: 240_000 } });
    const path = await (await script(`${IMPORTS} export default () => ${create};`))();
    const timedPage = async (page) => {
      const call = `(await render("${path}", "/tmp", { pages: ${page} })).pages[0].page`;
      return timed(await script(`${IMPORTS} export default async () => ${call};`));
    };
    const first = await timedPage(1);
    const turns = [];
    for (const turn of range(TURNS)) turns.push((await timedPage(turn + 2)).value);
    const [usual, slowest] = [median(turns), Math.max(...turns)].map(Math.round);
    return { ...first, detail: `the next ${TURNS} pages: median ${usual} ms, slowest ${slowest} ms` };
  }
  return { title, answer: () => 1, ours };
}

export const RENDER_ROWS = {
  drawWorkbook: paging("Draw the first page of a 50,000 × 10 workbook", WORKBOOK),
  drawWordFile: paging("Draw the first page of a 200-page Word file", WORD_FILE),
};
