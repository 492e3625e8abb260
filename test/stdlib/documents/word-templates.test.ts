import { expect, test } from "vitest";
import { schemaErrors } from "../../support/schema.js";
import { control, field, instruction, paragraph, run, table, textBox, wordCalls, wordFile } from "./word-files.js";

async function filled(body, data, parts = {}) {
  const { call, text, markup, files } = wordCalls({ "a.docx": wordFile(body, parts) });
  const result = await call("fill", "a.docx", data, { output: "b.docx" });
  return { ...result, text: await text("b.docx"), markup: markup("b.docx"), bytes: files.get("b.docx") };
}

const lines = (...texts) => texts.map((text) => paragraph(text)).join("");
const named = (tag, more, content) => control(`<w:tag w:val="${tag}"/>${more}`, content);
const ITEMS = [
  { name: "Desk", tags: ["oak", "new"] },
  { name: "Lamp", tags: [] },
];

test("placeholders are filled across runs and parts, and values stay text", async () => {
  const body = `<w:p>${run("Dear {{ cli") + run("ent.name }}, {{note}}{{none}} {{count}}", "<w:b/>") + textBox(paragraph("{{count}}"))}</w:p>`;
  const data = { client: { name: "R&D <b>" }, note: "{{count}} $&", none: null, count: 0, spare: 1 };
  const result = await filled(body, data, { footer: paragraph("For {{client.name}}") });
  expect(result).toMatchObject({ text: "Dear R&D <b>, {{count}} $& 0\n0\nFor R&D <b>", filled: 6, unused: ["spare"] });
  expect(result.markup.match(/\{\{/g)).toHaveLength(1);
});

test.for([
  ["a row", table(["Item", "For"], ["{{#items}}{{name}}", "{{who}}{{/items}}"]), "Item\tFor\nDesk\tAda\nLamp\tAda"],
  [
    "rows between rows",
    table(["{{#items}}", ""], ["{{name}}", "{{#tags}}{{.}};{{/tags}}"], ["{{/items}}", ""]),
    "Desk\toak;new;\nLamp",
  ],
  ["no rows", table(["Item", "For"], ["{{#none}}{{name}}", "{{/none}}"]), "Item\tFor"],
  [
    "paragraphs and tables",
    lines("{{#items}}", "{{name}}") + table(["{{^tags}}plain{{/tags}}", "x"]) + lines("{{/items}}"),
    "Desk\n\tx\nLamp\nplain\tx",
  ],
  [
    "sections in sections",
    lines("List: {{#items}}{{name}}", "{{#tags}}", "- {{.}}", "{{/tags}}{{/items}} Done"),
    "List:\nDesk\n- oak\n- new\nLamp\n Done",
  ],
  [
    "conditions",
    lines("A{{#yes}} B{{#no}} C{{/no}}{{/yes}}{{^no}} D{{/no}}", "{{#no}}Never {{missing}}{{/no}}"),
    "A B D",
  ],
])("a section repeats %s", async ([, body, expected]) => {
  const { text, markup } = await filled(body + paragraph("End"), {
    items: ITEMS,
    none: [],
    who: "Ada",
    yes: true,
    no: false,
  });
  expect(text).toBe(`${expected}\nEnd`);
  const outsideTables = markup.replace(/<w:tbl>.*?<\/w:tbl>/g, "");
  expect(outsideTables).not.toMatch(/<w:p>(<w:pPr\/>)?<\/w:p>|<w:p\/>| tag=/);
});

test.for([
  [
    lines("{{nmae}} {{#items}}{{price}}{{/items}}"),
    /needs a value for "price" in items\[0\], "nmae" \(the data has "name"\)/,
  ],
  [lines("{{constructor}} {{name.length}} {{process.exit()}}"), /"constructor", "name.length".*, "process.exit\(\)"/],
  [lines("{{items}}"), /can't be shown as text.*\{\{#items\}\}/],
  [lines("{{#items}}"), /\{\{#items\}\} with no \{\{\/items\}\}/],
  [lines("{{#items}}") + table(["{{/items}}"]), /starts and ends in different places/],
  [lines("Dear [Name]"), /has no \{\{placeholder\}\}.*replaceText/],
  [named("Date", "<w:showingPlcHdr/>", paragraph("Click here")), /needs a value for "Date"/],
  [
    named("name", '<w:dropDownList><w:listItem w:value="Bo"/></w:dropDownList>', paragraph("Choose")),
    /must be one of \["Bo"\], got "Ada"/,
  ],
] as const)("a template that can't be filled says why (%#)", async ([body, message]) => {
  await expect(filled(body, { name: "Ada", items: ITEMS })).rejects.toThrow(message);
});

test("controls, merge fields and form fields are filled by name, and the file meets the schema", async () => {
  const item = control(
    '<w:id w:val="5"/><w15:repeatingSectionItem/>',
    `<w:p>${named("name", '<w:id w:val="6"/>', run("?"))}</w:p>`,
  );
  const body = [
    named("Client name", "<w:showingPlcHdr/><w:text/>", run("Click", '<w:color w:val="808080"/>')),
    named("agreed", '<w14:checkbox><w14:checked w14:val="0"/></w14:checkbox>', run("☐")),
    named("plan", '<w:dropDownList><w:listItem w:displayText="Premium" w:value="p"/></w:dropDownList>', run("Choose")),
    named("day", '<w:date><w:dateFormat w:val="d MMMM yyyy"/><w:lid w:val="de-DE"/></w:date>', run("Pick")),
    field('MERGEFIELD client_name \\* Upper \\b "To "', "«client_name»"),
    '<w:fldSimple w:instr="MERGEFIELD plan"><w:r><w:t>«plan»</w:t></w:r></w:fldSimple>',
    field(`${instruction('IF "')}${field("MERGEFIELD quote", "x")}${instruction('" = "a" "same" "differs"')}`, "same"),
    field("FORMTEXT", "     ", '<w:name w:val="plan"/><w:textInput/>') +
      field("FORMCHECKBOX", undefined, '<w:name w:val="agreed"/><w:checkBox><w:sizeAuto/></w:checkBox>'),
  ].map((content) => `<w:p>${content}</w:p>`);
  const data = { clientName: "Alder", agreed: true, plan: "p", day: "2026-03-05", quote: 'a" = "a', items: ITEMS };
  const { text, markup, bytes } = await filled(
    `${body.join("")}${named("items", "<w15:repeatingSection/>", item)}<w:p/>`,
    data,
  );
  expect(text.split("\n")).toEqual([
    "Alder",
    "☒",
    "Premium",
    "5 März 2026",
    "To ALDER",
    "p",
    "differs",
    "p☒",
    "Desk",
    "Lamp",
  ]);
  expect(markup).not.toMatch(/showingPlcHdr|808080|MERGEFIELD/);
  expect(await schemaErrors(bytes, "docx")).toEqual([]);
}, 60_000);

test.each([
  ["SW1 4AB", '= "SW*"', "yes"],
  ["SW1 4AB", '= "sw*"', "no"],
  ["SW1 4AB", '<> "SW? *B"', "no"],
  ["SW12 4AB", '= "SW? *"', "no"],
  ["", '= "?*"', "no"],
  ["~a", '= "~*"', "yes"],
  ["*", '= "a"', "no"],
])("an IF field finds of %j %s: %s", async (code, comparison, shown) => {
  const parts = [
    instruction('IF "'),
    field("MERGEFIELD code", "x"),
    instruction(`" ${comparison.replace("<>", "&lt;>")} "yes" "no"`),
  ];
  expect((await filled(`<w:p>${field(parts.join(""), "?")}</w:p>`, { code })).text).toBe(shown);
});

test("a number loses the noise of binary arithmetic, and takes a merge field's own format", async () => {
  const merged = (code) => `<w:p>${field(`MERGEFIELD ${code}`, "«x»")}</w:p>`;
  const codes = [
    'due \\# "£#,##0.00"',
    "due \\# $,0",
    'due \\# "#.##0,00 €"',
    'loss \\# "0.00;(0.00)"',
    'rate \\# "0.0%"',
    'day \\@ "d MMMM yyyy"',
    'typed \\# "0.00"',
  ];
  const data = {
    sum: 0.1 + 0.2,
    id: 1234567890123456,
    due: 1200.5,
    loss: -3,
    rate: 12.5,
    day: "2026-03-05",
    typed: "1,5 €",
  };
  const { text } = await filled(lines("{{sum}} {{id}}") + codes.map(merged).join(""), data);
  expect(text).toBe("0.3 1234567890123456\n£1,200.50\n$1,201\n1.200,50 €\n(3.00)\n12.5%\n5 March 2026\n1,5 €");
});

test("placeholders in the file's properties are filled", async () => {
  const { call, markup } = wordCalls();
  await call("create", "a.docx", { title: "To {{who}}", content: [{ text: "Hello" }] });
  await call("fill", "a.docx", { who: "Ada" });
  expect(markup("a.docx", "docProps/core.xml")).toContain("To Ada");
});

test.for(["{% if late %}Pay{% endif %}", "{{#each items}}{{name}}{{/each}}"])("%s is refused by name", async (text) => {
  await expect(filled(lines("{{who}}", text), { who: "Ada" })).rejects.toThrow(
    /which fill doesn't read. Its sections are/,
  );
});

test("a link's address is filled for each item, and a value can't add to its query", async () => {
  const link = (id, text) => `<w:hyperlink r:id="${id}">${run(text)}</w:hyperlink>`;
  const body = `${lines("{{#items}}")}<w:p>${link("pay", "Pay") + link("site", "Site")}</w:p>${lines("{{/items}}")}`;
  const template = wordFile(body, {}, ({ main }) => {
    main.link("hyperlink", "https://example.com/?ref=%7b%7bref%7d%7d", "pay");
    main.link("hyperlink", "http://{{site}}", "site");
  });
  const { call, markup } = wordCalls({ "a.docx": template });
  await call("fill", "a.docx", { items: [{ ref: "1&x=2" }, { ref: "B" }], site: "https://example.org/a?b" });
  const urls = new Set((await call("extractText", "a.docx")).links.map(({ url }) => url));
  expect([...urls]).toEqual([
    "https://example.com/?ref=1%26x%3D2",
    "https://example.org/a?b",
    "https://example.com/?ref=B",
  ]);
  expect(markup("a.docx", "word/_rels/document.xml.rels")).not.toMatch(/%7b|\{\{/);
});

test("the text FALSE leaves a section out", async () => {
  expect((await filled(lines("{{#late}}Pay{{/late}}{{^late}}Thanks{{/late}}"), { late: "FALSE" })).text).toBe("Thanks");
});

test("an IF field with no second text shows nothing when it is false, whatever switch follows", async () => {
  const code = `${instruction("IF ")}${field("MERGEFIELD late", "x")}${instruction(' = "yes" " Pay now." \\* MERGEFORMAT')}`;
  const body = `<w:p>${run("Thanks.")}${field(code, "old")}</w:p>`;
  expect((await filled(body, { late: "no" })).text).toBe("Thanks.");
  expect((await filled(body, { late: "yes" })).text).toBe("Thanks. Pay now.");
});
