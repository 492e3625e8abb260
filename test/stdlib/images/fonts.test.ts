import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { images } from "foundry-workbench/stdlib";
import { expect, test, vi } from "vitest";
import { withModule } from "../../support/module-calls.js";
import { pixels } from "../../support/pictures.js";
import { tempDir } from "../../support/temp.js";

// In a file of its own, because an engine's process reads the list of fonts once.
test("SVG text has fonts on a host with none", async () => {
  const list = join(tempDir(), "fonts.conf");
  writeFileSync(list, "<fontconfig/>");
  vi.stubEnv("FONTCONFIG_FILE", list);
  const { run, fs } = await withModule(images());
  const draw = async (text, family) => {
    const label = `<text y="40" font-size="40" font-family="${family}">${text}</text>`;
    await fs.writeFile("/tmp/a.svg", `<svg xmlns="http://www.w3.org/2000/svg" width="200" height="50">${label}</svg>`);
    const { stderr } = await run("convert", "/tmp/a.svg", "/tmp/a.png");
    return { stderr, ink: (await pixels(await fs.readBytes("/tmp/a.png"))).count([0, 0, 0]) };
  };
  // Boxes for missing characters would all take about the same ink.
  for (const [light, heavy, family] of [
    ["..", "MM", "Arial"],
    ["гг", "ЖЖ", "serif"],
    ["اا", "شش", "Arial"],
    ["一一", "鬱鬱", "sans-serif"],
  ]) {
    const [little, much] = [await draw(light, family), await draw(heavy, family)];
    expect(much.ink).toBeGreaterThan(2.5 * little.ink);
    expect([little.ink > 0, much.stderr]).toEqual([true, ""]);
  }
  expect((await draw("ሰላም", "Arial")).stderr).toContain('no font has the character "ሰ"');
});
