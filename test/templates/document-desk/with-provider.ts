import { beforeEach, expect, test } from "vitest";
import { needs } from "../../support/programs.js";
import { fakeProvider } from "../../support/provider.js";
import {
  add,
  ask,
  atEnd,
  choose,
  download,
  eventually,
  focused,
  gate,
  installedDesk,
  open,
  openPage,
  say,
  startDesk,
  turn,
} from "./drive.js";

const app = installedDesk();
const write = (path, content) => ({ tool: "write_file", input: { path, content } });
const run = (name, content) => [
  write(`/scripts/${name}.js`, content),
  { tool: "run_script", input: { path: `/scripts/${name}.js` } },
];
const present = (path, more = {}) => ({ tool: "present", input: { path, caption: "For you", ...more } });
const idle = () => page.locator("#log[aria-busy=false]").waitFor({ state: "attached" });

let provider;
let desk;
let page;
let problems;
beforeEach(async (context) => {
  needs(context, "chromium");
  provider ??= await fakeProvider([], atEnd);
  desk ??= await startDesk(app, { OPENAI_API_KEY: "key", WORKBENCH_BASE_URL: provider.url });
  if (!page) ({ page, problems } = await openPage(desk.url));
  await page.getByText("Model: openai").waitFor();
  return () => expect(problems).toEqual([]);
});

test("a double click on Send sends once, and stops nothing", async () => {
  const reply = gate();
  provider.moves.push({ say: ["One ", reply.opened, "answer"] });
  await page.getByLabel("Message").fill("Hello");
  const { x, y } = await page.getByRole("button", { name: "Send" }).boundingBox();
  await page.mouse.click(x + 9, y + 9);
  await page.getByRole("button", { name: "Stop" }).waitFor();
  await page.mouse.click(x + 9, y + 9);
  await page.locator(".agent").waitFor();
  reply.open();
  await idle();
  expect(await page.locator("#log > *").allTextContents()).toEqual(["Hello", "One answer"]);
});

test("a stopped or failed request is not joined to the next, and Stop hands the focus on", async () => {
  provider.moves.push(...run("spin", 'export default () => { console.log("row 1 of many"); for (;;); };'), {
    fail: 401,
  });
  await say(page, "Spin");
  await page.locator(".progress", { hasText: "row 1 of many" }).waitFor();
  await page.getByRole("button", { name: "Stop" }).click();
  await page.getByText("Stopped.", { exact: true }).waitFor();
  expect(await focused(page)).toBe("message");
  expect(await page.locator(".step[data-status=aborted] strong").textContent()).toBe("run_script");
  expect(await ask(page, "Delete it all")).toBe("The provider refused the API key. Correct it, and restart the desk.");
  await ask(page, "What time is it?");
  const closed = { role: "assistant", content: expect.stringContaining("I will not go on with it") };
  expect(provider.requests.at(-1).body.messages.slice(-5)).toMatchObject([
    { role: "tool", content: expect.stringContaining("Stopped.") },
    closed,
    { role: "user", content: "Delete it all" },
    closed,
    { role: "user", content: expect.stringMatching(/^What time is it\?/) },
  ]);
});

test("a message waits in sight for an upload, and the model hears of a newer upload", async () => {
  await add(page, { "a.txt": "one" });
  const upload = gate();
  await page.route(/\/upload/, (route) => upload.opened.then(() => route.continue()), { times: 1 });
  const added = add(page, { "a.txt": "two" });
  await page.getByText("a.txt: uploading…").waitFor();
  await say(page, "Read it");
  await page.getByText("Your message will be sent when the upload ends.").waitFor();
  expect(await page.getByLabel("Message").inputValue()).toBe("Read it");
  await turn(page, async () => upload.open());
  await added;
  expect(JSON.stringify(provider.requests.at(-1).body.messages.at(-1))).toMatch(
    /Read it.*a-2.txt is a later upload of a.txt/,
  );
  await eventually(() => page.getByLabel("Message").inputValue()).toBe("");
});

test("a reload keeps the draft, and the start of a reply that is streaming", async () => {
  const reply = gate();
  provider.moves.push({ say: ["First half, ", reply.opened, "second half. Which?\n→ This\n→ That"] });
  await say(page, "Go on");
  await page.getByText("First half,").waitFor();
  await eventually(() => page.getByLabel("Message").inputValue()).toBe("");
  await page.getByLabel("Message").fill("Half a thought");
  await page.reload();
  await page.getByText("First half,").waitFor();
  reply.open();
  await page.getByText("First half, second half. Which?", { exact: true }).waitFor();
  await idle();
  await choose(page, "That");
  expect([await page.locator(".user").last().textContent(), await page.getByLabel("Message").inputValue()]).toEqual([
    "That",
    "Half a thought",
  ]);
});

test("seven tabs all follow the conversation", async () => {
  const tabs = [];
  for (let count = 1; count < 7; count++) {
    const [tab] = await Promise.all([page.waitForEvent("popup"), page.evaluate(() => void window.open("/"))]);
    tabs.push(tab);
    await tabs.at(-1).getByText("Model: openai").waitFor();
  }
  provider.moves.push({ say: ["To every tab"] });
  await ask(page, "Anyone?");
  for (const tab of tabs)
    await tab
      .getByText("To every tab")
      .waitFor()
      .then(() => tab.close());
});

test("at a phone's width, an answer that came behind another pane is flagged, and then in sight", async () => {
  await page.setViewportSize({ width: 390, height: 700 });
  const reply = gate();
  provider.moves.push({ say: [reply.opened, `${"A long line\n".repeat(60)}The end`] });
  await say(page, "At length, please");
  await page.getByRole("button", { name: "Stop" }).waitFor();
  await page.locator("#files-tab").click();
  reply.open();
  await page.locator("#chat-tab.news").click();
  const below = () =>
    page.locator("#scroller").evaluate((pane) => pane.scrollHeight - pane.scrollTop - pane.clientHeight);
  await eventually(below).toBeLessThan(2);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await page.setViewportSize({ width: 1280, height: 800 });
});

test("a waiver is shown, markup stays text, and a file that is presented twice is kept twice", async () => {
  const markup = "<img src=x onerror=document.title='ran'>";
  provider.moves.push(
    write(`/out/${markup}`, "A name that the agent chose"),
    write(
      "/out/logo.svg",
      `<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90" onload="document.title='ran'"/>`,
    ),
    write("/out/letter.html", "<p>Dear Ann</p>"),
    present("/out/letter.html"),
    write("/out/letter.html", `<p>Dear {{name}}</p>${markup}`),
    present("/out/letter.html", { caption: markup, accept: "It is a template" }),
    { say: [markup] },
  );
  expect(await ask(page, "Write the letter")).toMatch(
    /\{\{name\}\}.*The agent left it, because: It is a template\s+Checked: its form/s,
  );
  await page.locator("#preview").getByText("<p>Dear {{name}}</p>").waitFor();
  await page.locator("#folders li", { hasText: "version" }).getByText("letter.html").click();
  await page.locator("#preview").getByText("<p>Dear Ann</p>").waitFor();
  await open(page, "logo.svg");
  expect(await page.getByAltText("Page 1 of logo.svg").getAttribute("src")).toMatch(/^data:image\/png;base64,iVBOR/);
  await open(page, markup);
  await page.locator("#preview").getByText("A name that the agent chose").waitFor();
  expect([await page.title(), await page.locator("img, svg, iframe").count()]).toEqual(["Document desk", 0]);
});

test("an edited workbook, Word file and deck each show what changed", async () => {
  const imports =
    'import { docx } from "env:documents"; import * as slides from "env:slides"; import * as sheets from "env:spreadsheets";';
  provider.moves.push(
    ...run(
      "make",
      `${imports} export default async () => {
      await sheets.write("/out/costs.xlsx", [{ Item: "Rent", Cost: 950 }, { Item: "Heat", Cost: 80 }]);
      await docx.create("/out/terms.docx", { content: [{ text: "Payment is due in sixty days." }] });
      await slides.create({ title: "Q3", slides: [{ title: "Plan", bullets: ["Hire"] }, { title: "Risks", bullets: ["Rain"] }] }, "/out/plan.pptx");
    };`,
    ),
  );
  await ask(page, "Make three files");
  for (const name of ["costs.xlsx", "terms.docx", "plan.pptx"])
    await add(page, { [name]: await (await page.request.get(`${desk.url}/download?path=/out/${name}`)).body() });
  provider.moves.push(
    ...run(
      "edit",
      `${imports} export default async () => {
      await sheets.edit("/inbox/costs.xlsx", [{ op: "set", at: "B2", value: 975 }], { output: "/out/costs.xlsx" });
      await docx.edit("/inbox/terms.docx", [{ op: "replace", find: "sixty", with: "thirty" }], { output: "/out/terms.docx" });
      await slides.edit("/inbox/plan.pptx", [{ op: "remove", slide: 3 }], { output: "/out/plan.pptx" });
    };`,
    ),
    ...run("again", `${imports} export default () => sheets.update("/out/costs.xlsx", { A3: "Gas" });`),
    ...["costs.xlsx", "terms.docx", "plan.pptx"].map((name) => present(`/out/${name}`)),
  );
  await ask(page, "Make the rent 975, and so on");
  expect(await page.locator(".step[data-status=error]").allTextContents()).toEqual([]);
  expect(await page.locator(".changes li").allTextContents()).toEqual([
    "Sheet1!B2: 950 → 975",
    "Sheet1!A3: “Heat” → “Gas”",
    expect.stringMatching(/^Removed “sixty” in “Payment/),
    expect.stringMatching(/^Added “thirty” in “Payment/),
    "Removed slide 3, “Risks”",
  ]);
  expect((await download(page, page.locator(".presented").last())).name).toBe("plan.pptx");
});

test("the model can query an upload in SQL", async () => {
  await add(page, { "sales.csv": "Region,Amount\nNorth,5\nNorth,7\n" });
  const sql = "select sum(Amount) as total from '/inbox/sales.csv'";
  provider.moves.push(...run("sum", `import { query } from "env:sql"; export default () => query("${sql}");`));
  await ask(page, "Add it up");
  expect(await page.locator(".step").last().textContent()).toContain('"total":12');
});
