import { expect, test } from "vitest";
import { needs } from "../../support/programs.js";
import { schemaErrors } from "../../support/schema.js";
import { printed } from "../render/office.js";
import { desk, poppler, squeezed, wordsOf } from "./desk.js";

/** Each as it is typed, and its words as they must lie on the page from left to right. */
const LINES: Array<[string, string[]]> = [
  ["המכירות עלו 12% בשנת 2025", ["2025", "בשנת", "12%", "עלו", "המכירות"]],
  [
    "ارتفعت بنسبة -3.5% مع Alder Ltd في 2024-03-01",
    ["2024-03-01", "في", "Alder", "Ltd", "مع", "-3.5%", "بنسبة", "ارتفعت"],
  ],
  [
    "The firm שלום עולם paid $1,234.50 to شركة النور today",
    ["The", "firm", "עולם", "שלום", "paid", "$1,234.50", "to", "النور", "شركة", "today"],
  ],
  ["هاتف +44 20 7946 0958 مبلغ 1 234 567 فقط", ["فقط", "1", "234", "567", "مبلغ", "+44", "20", "7946", "0958", "هاتف"]],
];
const SPEC = {
  language: "ar",
  pageNumbers: false,
  content: [
    ...LINES.map(([text]) => ({ text })),
    {
      table: [
        ["אזור", "שינוי"],
        ["צפון", "-12%"],
      ],
    },
    {
      chart: {
        type: "bar",
        title: "מכירות 2031",
        labels: ["דרום", "מערב"],
        series: [{ values: [17, 38] }],
        suffix: "%",
      },
    },
  ],
};

/** The page's lines of words, by their places alone. Poppler gives each word's letters from left to right. */
function linesOf(bytes) {
  const words = wordsOf(bytes).map(({ text, left, top, bottom }) => {
    const letters = [...text.normalize("NFKC").replace(/\p{Cf}/gu, "")];
    return {
      left,
      middle: (top + bottom) / 2,
      text: (/[\u0590-\u06ff]/.test(text) ? letters.reverse() : letters).join(""),
    };
  });
  return words.map(({ middle }) =>
    words
      .filter((word) => word.text && Math.abs(word.middle - middle) < 4)
      .sort((one, other) => one.left - other.left)
      .map(({ text }) => text)
      .join(" "),
  );
}

test.for(["pdf", "docx"])("in %s, Hebrew, Arabic, Latin and figures are in order", async (format, context) => {
  needs(context, "pdftotext", "soffice");
  const { call, fs, findings } = await desk();
  const path = await call(`${format}.create`, `/out/a.${format}`, SPEC);
  expect(await findings(path)).toEqual([]);
  const bytes = await fs.readBytes(path);
  if (format === "docx") expect(await schemaErrors(bytes, "docx")).toEqual([]);
  const pdf = format === "pdf" ? bytes : await printed(bytes, "docx");
  const lines = [...new Set(linesOf(pdf))];
  const expected = [
    ...LINES.map(([, words]) => words.join(" ")),
    "שינוי אזור",
    "-12% צפון",
    "2031 מכירות",
    "דרום מערב",
  ];
  for (const line of expected) expect(lines).toContain(line);
  expect(lines.join(" ").split(" ")).toEqual(expect.arrayContaining(["17%", "38%"]));
  await fs.writeFile("/tmp/printed.pdf", pdf);
  const { text } = await call("pdf.extractText", "/tmp/printed.pdf");
  expect(text.split("\n")).toEqual(expect.arrayContaining([...LINES.map(([typed]) => typed), "צפון\t-12%"]));
});

test("a Latin name in a Hebrew line is found and redacted", async (context) => {
  needs(context, "pdftotext");
  const { call, fs } = await desk();
  await call("pdf.create", "/tmp/a.pdf", { pageNumbers: false, content: [{ text: "כך אמרה Imke Voss (מנהלת) היום" }] });
  await call("pdf.redact", "/tmp/a.pdf", "/tmp/b.pdf", { text: ["Imke Voss"] });
  expect(linesOf(await fs.readBytes("/tmp/b.pdf"))[0]).toMatch(/^היום .מנהלת. אמרה כך$/);
  expect((await call("pdf.extractText", "/tmp/a.pdf")).text).toBe("כך אמרה Imke Voss (מנהלת) היום");
});

test("the marks that keep a figure in order don't hide it from reading or editing a Word file", async () => {
  const { call } = await desk();
  await call("docx.create", "/tmp/a.docx", { pageNumbers: false, content: [{ text: "زيادة 12% ثم -5% فقط" }] });
  await call("docx.replaceText", "/tmp/a.docx", { "زيادة 12% ثم": "نمو 13% ثم" });
  await call("docx.edit", "/tmp/a.docx", [{ op: "replace", find: "ثم -5% فقط", with: "ثم -6% فقط" }]);
  expect((await call("docx.extractText", "/tmp/a.docx")).text).toBe("نمو 13% ثم -6% فقط");
});

test("Indic scripts and Thai are shaped, and are read back as they were typed", async (context) => {
  needs(context, "pdftotext");
  const lines = ["क्ष", "कष", "बिक्री में 12% वृद्धि", "বিক্রি কৌতুক", "கொடு కృష్ణ ಕ್ಷೇತ್ರ കൊച്ചി", "કિંમત ਵਿਕਰੀ", "น้ำที่ป่าใหญ่"];
  const { call, fs } = await desk();
  await call("pdf.create", "/out/a.pdf", { pageNumbers: false, content: lines.map((text) => ({ text })) });
  const bytes = await fs.readBytes("/out/a.pdf");
  expect(squeezed(poppler("pdftotext", bytes))).toBe(lines.join(" "));
  // Joined, the two letters are one that is narrower than both.
  const [joined, apart] = wordsOf(bytes).map(({ left, right }) => right - left);
  expect(joined).toBeLessThan(0.7 * apart);
});

test("a script that no font has is refused", async () => {
  const { call } = await desk();
  const content = [{ text: "ܫܠܡܐ" }];
  await expect(call("pdf.create", "/out/a.pdf", { content })).rejects.toThrow(
    /no font has the character "ܫ".*Give a font/,
  );
});
