import { degrees, PDFDocument } from "@cantoo/pdf-lib";
import { defineAdapter } from "foundry-workbench";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { desk, drawn, squeezed } from "./desk.js";

const LEFT = [
  "The first column opens with",
  "a sentence that runs over all",
  "of its lines before it comes",
  "to an end at the very last.",
];
const RIGHT = [
  "The second column has some",
  "other words that must never",
  "be mixed in with those that",
  "stand on the left hand side.",
];
const SCAN = await sharp({ create: { width: 60, height: 80, channels: 3, background: "#ddd" } })
  .png()
  .toBuffer();

async function textOf(paint) {
  const { call } = await desk({ "/inbox/a.pdf": await drawn(paint) });
  return (await call("pdf.extractText", "/inbox/a.pdf")).text;
}

function grid(doc, cells) {
  for (const [text, column, row] of cells) doc.text(text, 50 + 120 * column, 50 + 22 * row);
}

describe("reading order", () => {
  test("separates columns that were painted a line of each at a time", async () => {
    const text = await textOf((doc) => {
      for (const row of LEFT.keys()) doc.text(LEFT[row], 50, 50 + 14 * row).text(RIGHT[row], 300, 50 + 14 * row);
    });
    expect(squeezed(text)).toBe([...LEFT, ...RIGHT].join(" "));
  });

  test("keeps the rows of a table of sentences", async () => {
    const rows = ["One", "Two", "Six", "Ten"].map((name) => [
      `${name} supplier may be late`,
      `${name} more will be found`,
    ]);
    const text = await textOf((doc) => {
      for (const [row, [risk, plan]] of rows.entries())
        doc.text(risk, 50, 50 + 22 * row).text(plan, 300, 50 + 22 * row);
    });
    expect(text).toBe(rows.map((row) => row.join("\t")).join("\n"));
  });

  test("joins a table that was painted a column at a time", async () => {
    const columns = [
      ["Region", "North", "South", "West"],
      ["Revenue", "1,200", "900", "75"],
    ];
    const text = await textOf((doc) =>
      grid(
        doc,
        columns.flatMap((cells, column) => cells.map((text, row) => [text, column, row])),
      ),
    );
    expect(text).toBe("Region\tRevenue\nNorth\t1,200\nSouth\t900\nWest\t75");
  });

  test("keeps a value under its header past an empty cell, and a wrapped cell whole", async () => {
    const text = await textOf((doc) => {
      grid(doc, [
        ["Item", 0, 0],
        ["Debit", 1, 0],
        ["Credit", 2, 0],
      ]);
      doc.text("Refund for the broken pump", 50, 72, { width: 90 });
      grid(doc, [["40", 2, 1]]);
    });
    expect(text).toBe("Item\tDebit\tCredit\nRefund for the broken pump\t\t40");
  });

  test("keeps a tall cell whole beside centred ones", async () => {
    const text = await textOf((doc) => doc.text("One\ntwo\nthree", 50, 50).text("Ann", 200, 64).text("30", 300, 64));
    expect(text).toBe("One two three\tAnn\t30");
  });

  test("misreads no number or letter for the way that it is drawn", async () => {
    const text = await textOf((doc) => {
      doc
        .text("Mo", 50, 50)
        .text("¨", 61, 50)
        .text("ller", 50 + doc.widthOfString("Mo"), 50);
      doc.text("12,400", 580, 64, { lineBreak: false });
      doc.text("$1,200", 50, 78).fontSize(7).text("3", 87, 77);
    });
    expect(text.split(/\s+/)).toEqual(["Möller", "12,400", "$1,200^3"]);
  });

  test("reads rotated pages and rotated text", async () => {
    const doc = await PDFDocument.create();
    for (const angle of [90, 180, 270]) {
      const page = doc.addPage([400, 400]);
      page.setRotation(degrees(angle));
      page.drawText("First line here\nSecond line", {
        x: 200,
        y: 200,
        size: 12,
        lineHeight: 14,
        rotate: degrees(angle),
      });
    }
    const { call } = await desk({ "/inbox/a.pdf": await doc.save() });
    expect((await call("pdf.extractText", "/inbox/a.pdf")).text).toBe(
      Array(3).fill("First line here\nSecond line").join("\n\f\n"),
    );
    expect((await call("pdf.extractText", "/inbox/a.pdf", { pages: "2-" })).pages.map(({ page }) => page)).toEqual([
      2, 3,
    ]);
  });
});

describe("a long report", () => {
  const report = () =>
    drawn(
      (doc) => {
        for (let page = 1; page <= 12; page++) {
          doc.addPage();
          if ([4, 5, 9].includes(page)) {
            doc.image(SCAN, 0, 0, { width: 595, height: 842 }).fontSize(9).text(`Page ${page}`, 280, 820);
            continue;
          }
          if (page === 12) continue;
          doc.fontSize(14).text("Annual report", 50, 20);
          if (page % 5 === 1) doc.fontSize(20).text(`Chapter on topic ${page}`, 50, 60);
          doc.fontSize(10).text(`${LEFT.join(" ")} ${page === 7 ? "The reserve is 4.2 million." : ""}`, 50, 100);
        }
      },
      { autoFirstPage: false, info: { Title: "Report" } },
    );

  test("describe gives its outline and its scans, whatever it is named", async () => {
    const { call } = await desk({ "/inbox/report.docx": await report() });
    const summary = await call("describe", "/inbox/report.docx");
    expect(summary).toMatchObject({ format: "pdf", pages: 12, title: "Report", author: null, encrypted: false });
    expect(summary).toMatchObject({
      kind: "mixed",
      scannedPages: "4-5,9",
      pageSizes: [{ width: 595.28, height: 841.89 }],
    });
    expect(summary.outline.filter(({ level }) => level === 1)).toEqual(
      [1, 6, 11].map((page) => ({ level: 1, text: `Chapter on topic ${page}`, page })),
    );
    expect(summary.note).not.toContain("env:ocr");
  });

  test("extraction points to env:ocr when that is mounted", async () => {
    const ocr = defineAdapter({ name: "ocr", description: "", types: "", create: () => ({}) });
    const { call } = await desk({ "/inbox/a.pdf": await report() }, [ocr]);
    const { pages, note } = await call("pdf.extractText", "/inbox/a.pdf", { pages: [3, 4, 12] });
    expect(pages.map(({ kind }) => kind)).toEqual(["text", "scanned", "empty"]);
    expect(note).toContain('recognize("/inbox/a.pdf", { pages: "4" }) from env:ocr');
  });

  test("grep finds a phrase that wraps, and gives the page", async () => {
    const { verb } = await desk({ "/inbox/a.pdf": await report() });
    expect(await verb("grep", { pattern: "reserve is", path: "/inbox/a.pdf" })).toMatch(/page 7\b.*4\.2 million/);
  });

  test("bookmarks are the outline, cut to fit a reply", async () => {
    const { call, verb } = await desk();
    const parts = Array.from({ length: 40 }, (_, part) => [
      { heading: `Part ${part}` },
      ...[1, 2, 3, 4].map((item) => ({ heading: `Item ${item} of part ${part}`, level: 2 })),
      { text: "Words." },
      { pageBreak: true },
    ]);
    await call("pdf.create", "/tmp/a.pdf", { content: parts.flat() });
    const { outline, note } = await call("pdf.describe", "/tmp/a.pdf");
    expect(outline).toEqual(parts.map((_, part) => ({ level: 1, text: `Part ${part}`, page: part + 1 })));
    expect(note).toContain("40 of its 200 headings");
    expect(await verb("describe", { path: "/tmp/a.pdf" })).toContain("Part 39");
  });
});

test("a file that can't be read names the cause", async () => {
  const good = await drawn((doc) => doc.text("Secret"));
  const { call } = await desk({
    "/inbox/good.pdf": good,
    "/inbox/locked.pdf": await drawn((doc) => doc.text("Secret"), { userPassword: "open", pdfVersion: "1.7" }),
    "/inbox/cut.pdf": good.subarray(0, 300),
    "/inbox/empty.pdf": "",
    "/inbox/page.pdf": "<!doctype html>",
  });
  await expect(call("pdf.extractText", "/inbox/locked.pdf")).rejects.toThrow(/needs a password.*unlock\(/);
  await expect(call("describe", "/inbox/cut.pdf")).rejects.toThrow(/cut\.pdf is damaged: .*cut short/);
  await expect(call("pdf.split", "/inbox/cut.pdf", "/tmp")).rejects.toThrow(/cut\.pdf is damaged/);
  await expect(call("describe", "/inbox/empty.pdf")).rejects.toThrow(/it is empty/);
  await expect(call("describe", "/inbox/page.pdf")).rejects.toThrow(/not a PDF: it starts with "<!doctype html>"/);
  await expect(call("docx.extractText", "/inbox/good.pdf")).rejects.toThrow(/it is a PDF/);
  await expect(call("pdf.extractText", "/inbox/good.pdf", { pages: "1-9" })).rejects.toThrow(
    /no page 9: its pages are 1 to 1/,
  );
  await expect(call("pdf.extractText", "/inbox/good.pdf", { page: 1 })).rejects.toThrow(/Did you mean "pages"/);
  await call("unlock", "/inbox/locked.pdf", "/tmp/open.pdf", { password: "open" });
  expect((await call("pdf.extractText", "/tmp/open.pdf")).text).toBe("Secret");
});

test("a file that is not there is named", async () => {
  await expect((await desk()).call("describe", "/inbox/none.pdf")).rejects.toThrow("/inbox/none.pdf");
});
