import { documents } from "foundry-workbench/stdlib";
import sharp from "sharp";
import { expect, test } from "vitest";
import { withModule } from "../support/module-calls.js";

test("a document's picture never replaces a different file, and keeps its path when taken out again", async () => {
  const picture = await sharp({ create: { width: 2, height: 2, channels: 3, background: "red" } })
    .png()
    .toBuffer();
  const { script, fs } = await withModule(documents(), { "/inbox/a.png": picture });
  const docx = (call): any => script(`import { docx } from "env:documents"; export default () => docx.${call}`);
  await docx('create("/tmp/a.docx", { content: [{ image: "/inbox/a.png" }] })');
  const extract = async () => (await docx('extractImages("/tmp/a.docx", "/out")')).images[0].path;
  const first = await extract();
  await fs.writeFile(first, "mine");
  expect([await extract(), await extract()]).toEqual(Array(2).fill(first.replace(".png", "-2.png")));
  expect([await fs.readFile(first), (await fs.readdir("/out")).length]).toEqual(["mine", 2]);
});
