import { defineWorkingEnvironment } from "foundry-workbench";
import { runFoundryTurn, scriptedModel } from "foundry-workbench/testing";
import JSZip from "jszip";
import sharp from "sharp";
import { expect, test } from "vitest";

const picture = (format) =>
  sharp({ create: { width: 2, height: 2, channels: 3, background: "red" } })
    .toFormat(format)
    .toBuffer();
const part = (type, bytes, media_type, name?) => ({
  type,
  name,
  source: { type: "base64", media_type, data: Buffer.from(bytes).toString("base64") },
});

/** The user's message, as the model got it. */
async function prompted(parts, { spec = {}, fields = {}, payload = undefined } = {}) {
  const [workbench, model] = [defineWorkingEnvironment(spec), scriptedModel([])];
  await runFoundryTurn(
    { model, workingEnvironment: workbench, configure: workbench.configure, ...fields },
    { message: parts.length > 0 ? [{ type: "text", text: "Here" }, ...parts] : "Here", payload },
  );
  const { text, content = [] } = model.requests[0].messages[0] as any;
  return { lines: text.split("\n"), media: content.filter(({ type }) => type !== "text") };
}

test("the model gets an attachment's path and kind, and none of its bytes, even when it is refused", async () => {
  const files = [
    part("document", "a,b", "text/csv", "q3.csv"),
    part("document", "x".repeat(11), "text/plain", "b.txt"),
  ];
  expect(await prompted(files, { spec: { options: { limits: { maxFileBytes: 10 } } } })).toEqual({
    lines: ["Here", "[Attached: /inbox/q3.csv (text/csv, 3 B)]", expect.stringMatching(/b.txt did not.*maxFileBytes/)],
    media: [],
  });
});

test("a picture that a model can see reaches it under its true type, and others stay in the tree", async () => {
  const png = await picture("png");
  const linked = { type: "image", source: { type: "url", media_type: "image/png", url: "http://127.0.0.1/a.png" } };
  const { lines, media } = await prompted([
    {
      type: "image",
      source: { type: "url", media_type: "image/*", url: `data:image/*;base64,${png.toString("base64")}` },
    },
    part("image", await picture("tiff"), "image/*"),
    part("image", Buffer.concat([png, Buffer.alloc(4_000_000)]), "image/png", "huge.png"),
    linked,
  ]);
  expect(lines.slice(1).map((line) => line.split(" ")[1])).toEqual([
    "/inbox/attachment.png",
    "/inbox/attachment.tiff",
    "/inbox/huge.png",
  ]);
  expect(media).toEqual([part("image", png, "image/png"), linked]);
});

test("a file with no name is named from its content, then from its media type", async () => {
  const types = '<Override ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"/>';
  const book = await new JSZip().file("[Content_Types].xml", types).generateAsync({ type: "nodebuffer" });
  const { lines } = await prompted([
    part("document", "%PDF-1.7\n", "application/octet-stream"),
    part("document", book, "application/octet-stream"),
    part("document", await picture("jpeg"), "image/png", "scan"),
    part("document", "a,b", "text/csv"),
    part("document", "words", "application/octet-stream"),
  ]);
  expect(lines.slice(1).map((line) => line.split(/[/ ]/)[3])).toEqual([
    ...["attachment.pdf", "attachment.xlsx", "scan.jpg", "attachment.csv", "attachment.txt"],
  ]);
});

test("a handler passes Foundry's own message on, or its own words, and the model still gets the path", async () => {
  const files = [part("document", "a,b", "text/csv", "q3.csv")];
  for (const input of [(context) => context.messageInput, () => "Here"]) {
    const run = (_agent, context) => context.defaultRun(input(context));
    expect(await prompted(files, { fields: { run } })).toEqual({
      lines: ["Here", "[Attached: /inbox/q3.csv (text/csv, 3 B)]"],
      media: [],
    });
  }
});

test("files that the request names by key arrive like the others", async () => {
  const read = async (key) => (key === "a.csv" ? Buffer.from("a,b") : Promise.reject(new Error("no such key")));
  const attachments = ({ request }) => request.payload.map((name) => ({ name, bytes: () => read(name) }));
  expect((await prompted([], { spec: { attachments }, payload: ["b.csv", "a.csv"] })).lines).toEqual([
    "Here",
    "[The attachment b.csv did not arrive: no such key]",
    "[Attached: /inbox/a.csv (text/csv, 3 B)]",
  ]);
});

test("with attachments: false the message is left alone", async () => {
  const files = [part("document", "a,b", "text/csv", "q3.csv")];
  expect(await prompted(files, { spec: { attachments: false } })).toEqual({ lines: ["Here"], media: files });
});
