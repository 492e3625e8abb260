import { email } from "foundry-workbench/stdlib";
import { expect, test } from "vitest";
import { withModule } from "../../support/module-calls.js";
import { bytesOf, msg, storedRtf } from "./messages.js";

const DIRECTORY_PATH = "/O=EXAMPLE/OU=STAFF/CN=ANA";
const SCAN = Buffer.from(Array.from({ length: 9000 }, (_, at) => at % 251));
const recipient = (kind, name, address) => ({
  properties: { "0C150003": kind, "3001001F": name, "3003001F": DIRECTORY_PATH, "39FE001F": address },
});
const file = (name, content) => ({ properties: { "3707001F": name, "37010102": content } });

const MESSAGE = msg({
  properties: {
    "0037001F": "Q3 – 請求書",
    "0C1A001F": "Ana",
    "0C1F001F": DIRECTORY_PATH,
    "00390040": new Date("2025-03-14T08:30:00Z"),
    "007D001F": "From: ana@example.com\r\nReply-To: desk@example.com\r\nMessage-ID: <1@example.com>\r\n",
    "1000001F": "Total: €12\r\nThanks",
    "3FDE0003": 1252,
    "10130102": bytesOf("<p>Total: \x8012</p>"),
  },
  recipients: [
    recipient(1, "Ben", "ben@example.com"),
    recipient(2, "Cy", "cy@example.com"),
    recipient(3, "Di", "di@example.com"),
  ],
  attachments: [
    file("..\\scan.pdf", SCAN),
    { properties: { "3707001F": "plan.xlsx" } },
    {
      properties: { "3001001F": "Old" },
      message: {
        properties: { "0037001F": "Re: 1/2", "1000001F": "Inner" },
        attachments: [file("deep.txt", bytesOf("found"))],
      },
    },
  ],
});

test("an Outlook message gives its people, bodies and attachments, and a nested one opens in turn", async () => {
  const { call, fs, verb } = await withModule(email(), { "/inbox/a": MESSAGE });
  const mail = await call("extract", "/inbox/a", { dir: "/tmp" });
  expect(mail).toMatchObject({
    format: "msg",
    subject: "Q3 – 請求書",
    from: { name: "Ana", address: "ana@example.com" },
    to: [{ name: "Ben", address: "ben@example.com" }],
    cc: [{ address: "cy@example.com" }],
    bcc: [{ address: "di@example.com" }],
    replyTo: [{ address: "desk@example.com" }],
    date: "2025-03-14T08:30:00.000Z",
    messageId: "<1@example.com>",
    text: "Total: €12\nThanks",
    html: "<p>Total: €12</p>",
    attachments: [{ path: "/tmp/scan.pdf", bytes: 9000 }, { path: "/tmp/Re_ 1_2.msg" }],
    note: expect.stringContaining('["plan.xlsx"] are links'),
  });
  expect(SCAN.equals(await fs.readBytes("/tmp/scan.pdf"))).toBe(true);
  const inner = await call("extract", mail.attachments[1].path);
  expect(inner).toMatchObject({ subject: "Re: 1/2", text: "Inner" });
  expect(await fs.readFile(inner.attachments[0].path)).toBe("found");
  expect(JSON.parse((await verb("describe", { path: "/inbox/a" })).data).module).toBe("env:email");
  expect((await verb("grep", { path: "/inbox/a", pattern: "Total" })).data).toContain("/inbox/a:body: Total: €12");
});

test.for([
  ["8-bit text", { "3FFD0003": 1251, "1000001E": bytesOf("\xd1\xf7\xb8\xf2") }, { text: "Счёт" }],
  [
    "8-bit text that came as ISO-2022-JP",
    { "3FDE0003": 50220, "1000001E": bytesOf("\x95\x5c\x8e\x86") },
    { text: "表紙" },
  ],
  [
    "HTML inside RTF",
    { "10090102": storedRtf("{\\rtf1\\ansi\\ansicpg1252\\fromhtml1{\\*\\htmltag64 <p>}\\'80 5{\\*\\htmltag72 </p>}}") },
    { text: "€ 5", html: "<p>€ 5</p>" },
  ],
  [
    "plain RTF",
    { "10090102": storedRtf("{\\rtf1\\ansi Hello}") },
    { text: "", attachments: [{ name: "body.rtf" }], note: expect.stringContaining("only in RTF") },
  ],
] as const)("a body in %s is read", async ([, properties, expected]) => {
  const { call } = await withModule(email(), { "/inbox/a.msg": msg({ properties }) });
  expect(await call("extract", "/inbox/a.msg")).toMatchObject(expected);
});

test.for([100, 4096])("a message that lacks its last %i bytes is damaged", async (missing) => {
  const { call } = await withModule(email(), { "/inbox/a.msg": MESSAGE.subarray(0, -missing) });
  await expect(call("extract", "/inbox/a.msg")).rejects.toThrow("/inbox/a.msg is damaged");
});
