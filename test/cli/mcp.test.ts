import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import sharp from "sharp";
import { expect, onTestFinished, test } from "vitest";
import { BIN, ENV, shell } from "./shell.js";

async function connect(cwd: string, options = {}) {
  const client = new Client({ name: "test", version: "1" }, options);
  const args = [BIN, "mcp", "--out", "handed"];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env: ENV }));
  onTestFinished(() => client.close());
  const call = (name: string, input: object): Promise<any> => client.callTool({ name, arguments: { ...input } });
  return { client, call };
}

test("the official client gets the preamble, the verbs, and a page as an image", async () => {
  const { client, call } = await connect(shell().dir);
  expect(client.getInstructions()).toMatch(/^# Your working environment\n.*view_image.*present/s);
  expect(client.getInstructions()).toMatch(/env:spreadsheets.*\/std\/README.md.*exceljs/s);
  expect(client.getInstructions().length).toBeLessThanOrEqual(2048);
  const { tools } = await client.listTools();
  expect(tools.find(({ name }) => name === "rm")).toMatchObject({
    inputSchema: { type: "object", required: ["path"] },
    annotations: { readOnlyHint: false },
  });

  const content = `import { pdf } from "env:documents";
    export default () => pdf.create("/out/a.pdf", { title: "Brief", content: [{ text: "Hello" }] });`;
  await call("write_file", { path: "/scripts/a.js", content });
  expect(await call("run_script", { path: "/scripts/a.js" })).toMatchObject({ isError: false });
  // The second reply must not get the first one's image.
  const [viewed, listed] = await Promise.all([
    call("view_image", { path: "/out/a.pdf", prompt: "Tidy?" }),
    call("ls", {}),
  ]);
  expect(listed.content).toHaveLength(1);
  expect(viewed.content[1]).toMatchObject({ type: "image", mimeType: "image/png" });
  const { width, height } = await sharp(Buffer.from(viewed.content[1].data, "base64")).metadata();
  expect(height / width).toBeGreaterThan(1.25);

  expect(await call("rm", { file: "/out/a.pdf" })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("rm takes { path: string }") }],
  });
});

test("each reply is saved, others' files appear, and present never replaces a different file", async () => {
  const { dir, save, stored, read } = shell();
  const { client, call } = await connect(dir, { versionNegotiation: { mode: "auto" } });
  expect(client.getInstructions()).toContain("# Your working environment");
  const present = async () => (await call("present", { path: "/out/note.md", caption: "A note" })).content[0].text;

  await call("write_file", { path: "/out/note.md", content: "First" });
  expect(await stored("/out/note.md")).toBe("First");
  expect(await present()).toMatch(/\nIt is in \/.*\/handed\/note\.md$/);
  expect(await present()).toMatch(/note\.md$/);
  await save({ "/out/note.md": "Second" });
  expect(await present()).toMatch(/note-2\.md$/);
  expect([read("handed/note.md"), read("handed/note-2.md")]).toEqual(["First", "Second"]);
});

test("the server ends when its input does, and prints nothing of its own", async () => {
  expect(await shell().run("mcp")).toMatchObject({ code: 0, stdout: "" });
});
