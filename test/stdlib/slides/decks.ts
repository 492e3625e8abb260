import { slides } from "foundry-workbench/stdlib";
import { Package } from "../../../stdlib/formats/opc/package.js";
import { compress, writeZip } from "../../../stdlib/formats/zip/zip.js";
import { withModule } from "../../support/module-calls.js";

export const SENTENCE = "Revenue grew among large accounts while churn among small ones stayed above plan. ";
const PIXEL =
  "image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/** A script that writes each deck by running its statements with the real pptxgenjs, on one slide `s` of 10 by 5.625 inches. */
export function drawing(decks: Record<string, string>) {
  const blocks = Object.entries(decks).map(
    ([path, statements]) => `{
      const pptx = new PptxGenJS(), s = pptx.addSlide();
      const fill = { color: "DDEEFF" }, bars = [{ name: "Sales", labels: ["a", "b"], values: [1, 2] }];
      ${statements};
      await pptx.writeFile({ fileName: "${path}" });
    }`,
  );
  return `import { PptxGenJS } from "env:slides";
    export default async function () {
      const long = ${JSON.stringify(SENTENCE)}, data = "${PIXEL}";
      const rows = (count) => Array.from({ length: count }, (_, at) => ["Row " + at, "x"]);
      const at = (x, y, w, h, more) => ({ x, y, w, h, ...more });
      ${blocks.join("\n")}
    }`;
}

/** A deck with one part added, rewritten or, if `change` gives null, removed. Nothing checks the result. */
function withPart(bytes: Uint8Array, name: string, change: (xml: string) => string | null) {
  const file = Package.open(bytes, "a.pptx");
  const text = change(file.part(name)?.text() ?? "");
  const others = file.parts.filter((part) => part.name !== name).map((part) => part.toEntry());
  return writeZip(text === null ? others : [...others, compress(name, Buffer.from(text))]);
}

/** An environment with the module. Its decks are at /tmp/a.pptx unless a path is given. */
export async function studio(files = {}) {
  const test = await withModule(slides(), files);
  const described = async (path) => (await test.verb("describe", { path })).data;
  return {
    ...test,
    findings: async (path = "/tmp/a.pptx") => JSON.parse(await described(path)).findings,
    parts: async (path = "/tmp/a.pptx") => Package.open(await test.fs.readBytes(path), path),
    draw: (statements: string) => test.script(drawing({ "/tmp/a.pptx": statements })),
    /** Rewrites one part of the deck, or removes it if `change` gives null. */
    async edit(part: string, change: (xml: string) => string | null) {
      await test.fs.writeFile("/tmp/a.pptx", withPart(await test.fs.readBytes("/tmp/a.pptx"), part, change));
    },
  };
}
