import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { longReport } from "../../support/long-report.js";
import { needs } from "../../support/programs.js";
import { schemaErrors } from "../../support/schema.js";
import { unzipped } from "../../support/zipped.js";
import { printed } from "../render/office.js";
import { desk, poppler, squeezed, wordsOf } from "./desk.js";

const MARKDOWN = longReport("my%20logo.svg");
const FILES = {
  "/inbox/review.md": MARKDOWN,
  "/inbox/my logo.svg":
    '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><rect width="90" height="30"/></svg>',
};
const LONG = {
  cover: true,
  header: "Running head",
  numberCaptions: true,
  theme: { color: "#0b6e4f", logo: "/inbox/my logo.svg" },
  content: [{ markdown: MARKDOWN, folder: "/inbox" }],
};
const HEADINGS = Array.from(MARKDOWN.matchAll(/^##+ (.+)/gm), ([, words]) => words);

const pagesOf = (bytes) => poppler("pdftotext", bytes, "-layout").split("\f").slice(0, -1);

async function made(format, spec, files = FILES) {
  const { call, fs, findings } = await desk(files);
  const path = await call(`${format}.create`, `/out/a.${format}`, spec);
  expect(await findings(path)).toEqual([]);
  return fs.readBytes(path);
}

/** For each heading, its page in the contents less the page that it is on. */
function contentsErrors(pages: string[]) {
  return HEADINGS.map((words) => {
    const listed = new RegExp(`^ *${words}[ .]+(\\d+)$`, "m").exec(pages[1])?.[1];
    return Number(listed) - 1 - pages.findIndex((page) => new RegExp(`^ *${words}$`, "m").test(page));
  });
}

function expectLongReport(bytes) {
  const pages = pagesOf(bytes);
  expect(pages.length).toBeGreaterThan(28);
  expect(squeezed(pages[0])).toBe(
    "Annual review Sales by region, product and month Alder Furniture, Finance March 2026",
  );
  for (const [at, page] of pages.slice(1).entries()) {
    expect(squeezed(page)).toMatch(new RegExp(`^Running head .{40,} ${at + 2} ?/ ?${pages.length}$`));
    expect(HEADINGS).not.toContain(page.trim().split(/\n+/).at(-2)?.trim());
  }
  expect(pages.find((page) => page.includes("Lakes sold £"))).toMatch(/3\s+Before tax, and after returns in Lakes/);
  expect(pages.join()).toMatch(/Table ?2\. Revenue by product in Lakes.*Figure ?5\. What Lakes sold/s);
  const sizes = Array.from(poppler("pdfinfo", bytes, "-l", "99").matchAll(/size: +(\d+)\S* x/g), ([, width]) => width);
  expect(sizes.map((width) => width > "600")).toEqual(pages.map((page) => page.includes("Region and")));
  return pages;
}

describe("a long report from one text of Markdown", () => {
  test("is a tagged PDF with true contents, bookmarks and links", async (context) => {
    needs(context, "pdftotext", "pdfinfo");
    const bytes = await made("pdf", LONG);
    const pages = expectLongReport(bytes);
    expect(contentsErrors(pages)).toEqual(HEADINGS.map(() => 0));
    expect(poppler("pdfinfo", bytes)).toMatch(/Title: +Annual review\n.*Tagged: +yes/s);
    expect(Buffer.from(bytes).toString("latin1")).toContain("/Lang (en)");
    expect(poppler("pdfinfo", bytes, "-url")).toContain("https://example.com/review");
    const targets = Array.from(poppler("pdfinfo", bytes, "-dests").matchAll(/^ *(\d+) \[/gm), ([, page]) => +page);
    const listed = Array.from(pages[1].matchAll(/[a-z] +(\d+)$/gm), ([, page]) => +page);
    expect(targets.sort((one, other) => one - other)).toEqual(listed);
    const tags = new Set(poppler("pdfinfo", bytes, "-struct").match(/(?<=^ *)[A-Z]\w*/gm));
    expect([...tags]).toEqual(expect.arrayContaining("H1 H2 TOCI LI TH TD Figure Caption Note Link".split(" ")));
  });

  test("is a Word file that meets the schema, with contents that are near enough", async (context) => {
    needs(context, "soffice", "pdftotext", "pdfinfo");
    const bytes = await made("docx", LONG);
    expect(await schemaErrors(bytes, "docx")).toEqual([]);
    const errors = contentsErrors(expectLongReport(await printed(bytes, "docx")));
    expect(Math.max(...errors.map(Math.abs))).toBeLessThanOrEqual(1);
  });
});

describe("Markdown", () => {
  test.for([
    ["a <b>tag</b> &amp; [x](javascript:y) [z](file:///a)", "a <b>tag</b> & [x](javascript:y) [z](file:///a)"],
    ["**To:** Ann\n**From**: Bo\nand **Cy**", "To: Ann\nFrom: Bo and Cy"],
    ["\n    Indented\n\n    3. three\n    4. four\n", "Indented\n3. three\n4. four"],
    ["\ufeff\r\n--- \r\ntitle: 1.10\r\nlang: de\r\n--- \r\n[TOC]\r\n\r\n## Eins", "1.10\nInhalt\nEins 1\nEins"],
    ["See https://example.com/a.[^a]\n\n[^a]: Seen", "See https://example.com/a.1\n1 Seen"],
    ["Twice[^a] cited[^a]\n\n[^a]: Once", "Twice1 cited1\n1 Once"],
    ["| | |\n|-|-|\n| a\\|b | `c` |", "a|b c"],
  ])("%j is printed", async ([markdown, text], context) => {
    needs(context, "pdftotext");
    const [page] = pagesOf(await made("pdf", { pageNumbers: false, content: [{ markdown }] }));
    expect(page.trim().split(/\n+/).map(squeezed).join("\n")).toBe(text);
  });

  test("a footnote longer than a page runs on, and loses no word", async (context) => {
    needs(context, "pdftotext");
    const note = Array.from({ length: 900 }, (_, at) => `w${at}`);
    const content = [{ markdown: `Start^[${note.join(" ")}]\n\nEnd` }];
    const words = wordsOf(await made("pdf", { pageSize: [300, 300], content }));
    expect(words.map(({ text }) => text).filter((text) => /^w\d/.test(text))).toEqual(note);
  });

  test.each([
    ["a[^1]", /no line "\[\^1\]: …"/],
    ["a\n\n[^1]: b", /nothing in the Markdown refers to the footnote \[\^1\]/],
    ["[a](#nowhere)", /no heading is named "#nowhere"/],
    ["a<br>b", /HTML in the Markdown/],
  ])("%j gets a warning", async (markdown, warning) => {
    const { run } = await desk();
    expect((await run("docx.create", "/tmp/a.docx", { content: [{ markdown }] })).stderr).toMatch(warning);
  });

  test.each([
    ["/inbox/report.md", /must be the text itself/],
    ["![a](https://example.com/a.png)", /picture "https:\/\/example.com\/a.png" is not in the tree/],
    ["![a](none.png)", /none\.png/],
    ["| a |\n|-|\n| 1 | 2 |", /line 3 of the Markdown has 2 cells/],
    ["a\n\n```chart\ntype: donut\n```", /the chart at line 3.*type must be/],
    [`${">".repeat(12)} deep`, /more than 9 deep/],
    ["[TOC]", /no headings to list/],
  ])("%j is refused", async (markdown, message) => {
    const { call, fs } = await desk();
    await expect(call("pdf.create", "/out/a.pdf", { content: [{ markdown }] })).rejects.toThrow(message);
    expect(await fs.exists("/out/a.pdf")).toBe(false);
  });

  test("can be inserted into a Word file, as a tracked change", async () => {
    const { call, fs } = await desk();
    await call("docx.create", "/tmp/a.docx", { content: [{ text: "First" }, { text: "Last" }] });
    const content = [{ markdown: "New [link](https://example.com)^[Noted]\n\n- one\n  - two" }];
    await call("docx.edit", "/tmp/a.docx", [{ op: "insert", after: "First", content }], { track: "Ann" });
    expect(await schemaErrors(await fs.readBytes("/tmp/a.docx"), "docx")).toEqual([]);
    expect(squeezed((await call("docx.extractText", "/tmp/a.docx")).text)).toMatch(
      /^First New link\[1\] . one . two Last.*Noted/,
    );
    await call("docx.edit", "/tmp/a.docx", [{ op: "reject" }]);
    expect(squeezed((await call("docx.extractText", "/tmp/a.docx")).text)).toMatch(/^First Last\P{L}*$/u);
  });
});

test("a theme's font is embedded in a PDF, and named in a Word file", async (context) => {
  needs(context, "pdffonts");
  const font = readFileSync("node_modules/@expo-google-fonts/jetbrains-mono/300Light/JetBrainsMono_300Light.ttf");
  const spec = { theme: { font: "/inbox/f.ttf" }, content: [{ text: "Words" }] };
  expect(poppler("pdffonts", await made("pdf", spec, { "/inbox/f.ttf": font }))).toMatch(/JetBrainsMono-Light/);
  const parts = unzipped(await made("docx", spec, { "/inbox/f.ttf": font }));
  expect(parts["word/styles.xml"]).toContain('w:ascii="JetBrains Mono');
});

test("bold and italic show in a font that has neither", async (context) => {
  needs(context, "pdftoppm");
  const files = { "/inbox/f.ttf": readFileSync("node_modules/@expo-google-fonts/inter/300Light/Inter_300Light.ttf") };
  const inks: number[][] = [];
  for (const markdown of ["lll", "**lll**", "*lll*"]) {
    const spec = { pageSize: [99, 99], margin: 9, pageNumbers: false, font: "/inbox/f.ttf", content: [{ markdown }] };
    const grey = execFileSync("pdftoppm", ["-gray", "-r", "300", "-"], { input: await made("pdf", spec, files) });
    inks.push([...grey.keys()].filter((at) => at > 20 && grey[at] < 128));
  }
  const [plain, bold, italic] = inks;
  expect(bold.length).toBeGreaterThan(1.2 * plain.length);
  expect(italic).not.toEqual(plain);
});

describe.each(["pdf", "docx"])("the checks on the figures of a %s", (format) => {
  const regions = Object.entries({ North: 2540, South: 3490, West: 560, East: 7800 });
  const chart = {
    type: "bar",
    labels: regions.map(([name]) => name),
    series: [{ values: regions.map(([, sold]) => sold) }],
  };
  const chapters = regions.flatMap(([name, sold]) => [
    { pageBreak: true },
    { markdown: `# ${name}\n\n${name} sold $${sold}^[Net.]` },
  ]);

  async function kindsFound(...last) {
    const { call, findings } = await desk({
      "/inbox/sales.csv": `region,amount\n${regions.join("\n")}\nTotal,14390\n`,
    });
    const content = [{ toc: true }, ...chapters, { heading: "Total" }, { chart }, ...last];
    const path = await call(`${format}.create`, `/out/a.${format}`, {
      cover: true,
      title: "Sales",
      header: "Q3 2025",
      content,
    });
    return (await findings(path)).map(({ kind }) => kind);
  }

  test("take no page number, contents or footnote's mark for a figure, and still find a wrong total", async () => {
    const rows = regions.map(([name, sold]) => `| ${name} | ${sold}^[Gross.] |\n`).join("");
    const table = (total) => ({ markdown: `| Region | Amount |\n|-|-|\n${rows}| Total | ${total}^[All.] |` });
    expect(await kindsFound()).toEqual([]);
    expect(await kindsFound(table(14390))).toEqual([]);
    expect(await kindsFound(table(14890))).toContain("wrong-total");
  });
});
