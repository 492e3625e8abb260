import { email } from "foundry-workbench/stdlib";
import { expect, test } from "vitest";
import { runExamples } from "../../support/examples.js";
import { withModule } from "../../support/module-calls.js";
import { attached, bytesOf, eml, multipart, part } from "./messages.js";

const TEXT = part(["Content-Type: text/plain"], "See attached.");

async function extracted(message: Uint8Array) {
  const desk = await withModule(email(), { "/inbox/a.eml": message });
  return { ...desk, mail: await desk.call("extract", "/inbox/a.eml") };
}

test("headers are decoded, and groups are flattened", async () => {
  const headers = [
    "Received: by one",
    "Received: by two",
    "From: =?iso-8859-1?Q?Ren=E9e?= <renee@example.com>",
    'To: Team: "Ode, Bo" <bo@example.com>, cy@example.com;',
    "Cc: di@example.com",
    "Bcc: ed@example.com",
    "Reply-To: desk@example.com",
    "Subject: =?windows-1252?Q?=80_12?=\r\n =?UTF-8?B?IOiri+axguabuA==?=",
    "Date: Fri, 14 Mar 2025 09:30:00 +0100",
    "Message-ID: <1@example.com>",
  ];
  const { mail, verb, fs } = await extracted(bytesOf(part(headers, "Hello\r\n")));
  const summary = {
    format: "eml",
    subject: "€ 12 請求書",
    from: { name: "Renée", address: "renee@example.com" },
    to: [{ name: "Ode, Bo", address: "bo@example.com" }, { address: "cy@example.com" }],
    cc: [{ address: "di@example.com" }],
    date: "2025-03-14T08:30:00.000Z",
    messageId: "<1@example.com>",
    attachments: [],
    textCharacters: 6,
    hasHtml: false,
  };
  expect(mail).toMatchObject({
    ...summary,
    bcc: [{ address: "ed@example.com" }],
    replyTo: [{ address: "desk@example.com" }],
    text: "Hello\n",
    headers: { received: "by one\nby two", subject: summary.subject },
  });
  expect(await fs.exists(mail.dir)).toBe(false);
  await fs.mv("/inbox/a.eml", "/inbox/upload");
  await fs.writeFile("/inbox/memo.txt", "From: Ana\nTo: Ben\nSubject: Lunch\n\nNoon?");
  const described = async (path) => JSON.parse((await verb("describe", { path })).data);
  expect(await described("/inbox/upload")).toMatchObject({ module: "env:email", ...summary });
  expect(await described("/inbox/memo.txt")).not.toHaveProperty("module");
});

test.for([
  ["windows-1252", "\x93\x80 5\x94", "“€ 5”"],
  ["iso-8859-2", "\xa3\xf3d\xbc", "Łódź"],
  ["koi8-r", "\xf3\xde\xa3\xd4", "Счёт"],
  ["gb2312", "\xb7\xa2\xc6\xb1", "发票"],
  ["iso-2022-jp", "\x1b$BF|K\\\x1b(B", "日本"],
])("a body in %s is read", async ([charset, body, text]) => {
  expect((await extracted(eml([`Content-Type: text/plain; charset=${charset}`], body))).mail.text.trim()).toBe(text);
});

test("a body that is only HTML becomes text, with a table's rows kept", async () => {
  const html = `<head><title>t</title><style>p { color: red }</style></head><h1>Order</h1><p>Tea &amp; <a href="https://example.com/c">cake</a></p>
    <table><tr><th>Item</th><th>Qty</th><th>Cost</th></tr><tr>\n<td><p>Tea</p></td> <td></td> <td> <p>4.50</p> </td></tr></table>`;
  const { mail } = await extracted(eml(["Content-Type: text/html"], html));
  expect(mail.text).toBe("Order\n\nTea & cake [https://example.com/c]\n\nItem\tQty\tCost\nTea\t\t4.50");
  expect(mail).toMatchObject({ hasHtml: true, html: expect.stringContaining("<table>") });
});

test("attachments get safe, distinct names, and keep their bytes", async () => {
  const names = ["../../scripts/run.js", "a.pdf", "A.PDF", "a-2.pdf", "..", "=?utf-8?Q?x=E2=80=AEfdp.exe?="];
  const binary = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  const { mail, fs, call } = await extracted(
    multipart([
      TEXT,
      ...names.map((name, index) => attached(name, `${index}`)),
      attached("", binary, "image/png"),
      part(
        ["Content-Type: text/csv", "Content-Disposition: attachment; filename*0*=utf-8''%E2%82%AC; filename*1=.csv"],
        "n",
      ),
    ]),
  );
  const safe = ["run.js", "a.pdf", "A-3.PDF", "a-2.pdf", "attachment", "xfdp.exe", "attachment.png", "€.csv"];
  expect(mail.attachments.map(({ path }) => path)).toEqual(safe.map((name) => `/inbox/a.attachments/${name}`));
  expect((await call("describe", "/inbox/a.eml")).attachments.map(({ name }) => name)).toEqual(safe);
  for (const index of names.keys()) expect(await fs.readFile(mail.attachments[index].path)).toBe(`${index}`);
  expect([...(await fs.readBytes(mail.attachments[6].path))]).toEqual([...binary]);
  expect((await call("extract", "/inbox/a.eml", { include: "*.pdf" })).attachments).toHaveLength(3);
  expect((await call("extract", "/inbox/a.eml", { include: "*.doc" })).note).toContain("matches none");
});

test("messages saved to one folder at once don't replace each other's files, and a repeat adds none", async () => {
  const files = Object.fromEntries(
    [1, 2, 3].map((n) => [`/inbox/${n}.eml`, multipart([attached("bill.txt", `${n}`)])]),
  );
  const { script, fs } = await withModule(email(), files);
  const source = `import { extract } from "env:email";
    export default () => Promise.all([1, 2, 3].map(async (n) => (await extract("/inbox/" + n + ".eml", { dir: "/tmp/all" })).attachments[0].path));`;
  const paths = await script<string[]>(source);
  expect(await Promise.all(paths.map((path) => fs.readFile(path)))).toEqual(["1", "2", "3"]);
  expect(await script(source)).toEqual(paths);
});

test("only a picture that the body shows is inline", async () => {
  const inline = (type, id) =>
    part([`Content-Type: ${type}`, `Content-Disposition: inline; filename=${id}`, `Content-ID: <${id}>`], "x");
  const html = part(["Content-Type: text/html"], '<img src="cid:logo.png">');
  const { mail, call } = await extracted(
    multipart([html, inline("image/png", "logo.png"), inline("application/pdf", "bill.pdf")]),
  );
  expect(mail).toMatchObject({
    attachments: [{ name: "bill.pdf", inline: false }],
    note: expect.stringContaining("inline: true"),
  });
  const { attachments } = await call("extract", "/inbox/a.eml", { inline: true });
  expect(attachments[0]).toMatchObject({ path: "/inbox/a.attachments/logo.png", inline: true, contentId: "logo.png" });
});

test("a forwarded message is saved, and the README and recipe read it", async () => {
  const inner = multipart([TEXT, attached("deep.txt", "found")], "inner").toString("latin1");
  const message = multipart([TEXT, part(["Content-Type: message/rfc822"], inner)]);
  const { env, fs, call, audit } = await withModule(email(), { "/inbox/message.eml": message });
  expect((await call("describe", "/inbox/message.eml")).note).toContain('["Files.eml"]: attached mail');
  await runExamples(env, email());
  expect(await fs.readFile("/tmp/mail/Files.eml.files/deep.txt")).toBe("found");
  expect((await audit()).problems).toEqual([]);
});

test("a message reads the same however it was saved", async () => {
  const clean = multipart([TEXT, attached("a.txt", "one")]).toString();
  const saved = [
    clean.replaceAll("\r\n", "\n"),
    clean.replaceAll("\r\n", "\r"),
    `\ufeff${clean}`,
    `\r\n${clean}`,
    `From ana@example.com Fri Mar 14 09:30:00 2025\n${clean}`,
    Buffer.from(`\ufeff${clean}`, "utf16le"),
  ];
  const { mail, call, fs } = await extracted(Buffer.from(clean));
  for (const content of saved) {
    await fs.writeFile("/inbox/a.eml", content);
    expect({ ...(await call("extract", "/inbox/a.eml")), bytes: mail.bytes }).toEqual(mail);
  }
});

test("what can't be read whole is named, and a refusal writes nothing", async () => {
  const three = multipart(["a", "b", "c"].map((name) => attached(name, "x".repeat(2000))));
  const boxed = `From ana@example.com Fri Mar 14 09:30:00 2025\n${eml([], "Hello")}\n\n`;
  const files = {
    "/inbox/three.eml": three,
    "/inbox/cut.eml": three.subarray(0, 1000),
    "/inbox/box.eml": boxed + boxed,
    "/inbox/text.eml": "Dear Ben: hello",
    "/inbox/tnef.eml": multipart([attached("winmail.dat", "x", "application/ms-tnef")]),
  };
  const { call, run, fs } = await withModule(email({ maxAttachments: 2 }), files);
  await expect(call("extract", "/inbox/three.eml", { dir: "/tmp/x" })).rejects.toThrow(
    "3 attachments, over the limit of 2",
  );
  expect(await fs.readdir("/tmp")).toEqual([]);
  expect((await run("extract", "/inbox/cut.eml")).stderr).toContain("end is missing");
  expect((await call("describe", "/inbox/tnef.eml")).note).toContain("can't be opened here");
  await expect(call("describe", "/inbox/box.eml")).rejects.toThrow("mailbox of several messages");
  await expect(call("describe", "/inbox/text.eml")).rejects.toThrow("is not an .eml or .msg file");
  await expect(call("extract", "/inbox/cut.eml", "/tmp/x")).rejects.toThrow('{ dir: "/tmp/mail"');
  expect(() => email({ maxAttachments: 0 })).toThrow("maxAttachments");
});
