import { slides } from "foundry-workbench/stdlib";
import { OfficePackage } from "../../../stdlib/shared/ooxml/package.js";
import { withModule } from "../../support/module-calls.js";

export const SENTENCE = "Revenue grew among large accounts while churn among small ones stayed above plan. ";
const PIXEL =
  "image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/** An environment with the module. Its decks are at /tmp/a.pptx unless a path is given. */
export async function studio(files = {}) {
  const test = await withModule(slides(), files);
  const described = async (path) => (await test.verb("describe", { path })).data;
  return {
    ...test,
    findings: async (path = "/tmp/a.pptx") => JSON.parse(await described(path)).findings,
    parts: async (path = "/tmp/a.pptx") => new OfficePackage(await test.fs.readBytes(path), path),
    /** Runs statements with the real pptxgenjs in a script, on one slide `s` of 10 by 5.625 inches. */
    draw: (statements: string) =>
      test.script(`import { PptxGenJS } from "env:slides";
        export default async function () {
          const pptx = new PptxGenJS(), s = pptx.addSlide(), long = ${JSON.stringify(SENTENCE)}, data = "${PIXEL}";
          const fill = { color: "DDEEFF" }, bars = [{ name: "Sales", labels: ["a", "b"], values: [1, 2] }];
          const rows = (count) => Array.from({ length: count }, (_, at) => ["Row " + at, "x"]);
          const at = (x, y, w, h, more) => ({ x, y, w, h, ...more });
          ${statements};
          await pptx.writeFile({ fileName: "/tmp/a.pptx" });
        }`),
    /** Rewrites one part of the deck, or removes it if `change` gives null. */
    async edit(part: string, change: (xml: string) => string | null) {
      const file = new OfficePackage(await test.fs.readBytes("/tmp/a.pptx"), "a.pptx");
      await test.fs.writeFile("/tmp/a.pptx", file.save({ [part]: change(file.has(part) ? file.text(part) : "") }));
    },
  };
}
