import { execSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createWorkingEnvironment } from "foundry-workbench";
import { runFoundryTurn, scriptedModel } from "foundry-workbench/testing";
import { useReadSkill } from "glove-core";
import { expect, test } from "vitest";
import { tempDir } from "../support/temp.js";
import { open } from "../support/workbench.js";

const FILES = {
  "SKILL.md":
    "---\r\nname: letter\r\ndescription: >\r\n  Writes our\r\n  letters\r\nrequires: [env:std]\r\n---\r\n# Letters\r\n",
  "tone.md": "Be brief.",
  "templates/letter.txt": "Dear NAME",
  "scripts/fill.js": `import { readFile } from "env:fs";
    export const fill = async (name) => (await readFile("/skills/letter/templates/letter.txt")).replace("NAME", name);
    export default ({ name }) => fill(name);`,
};

function folder() {
  const dir = join(tempDir(), "some-folder");
  for (const [path, content] of Object.entries(FILES)) {
    mkdirSync(join(dir, path, ".."), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
  return dir;
}

test("a skill's folder is read-only under /skills, and its scripts can be run and imported", async () => {
  const dir = folder();
  writeFileSync(join(dir, "..", "outside.txt"), "private");
  symlinkSync(join(dir, "..", "outside.txt"), join(dir, "link.txt"));
  const { env, fs, refused } = await open({ skills: [dir] });
  expect(await fs.glob("/skills/letter/**")).toEqual(
    Object.keys(FILES)
      .map((path) => `/skills/letter/${path}`)
      .sort(),
  );
  expect(await fs.readFile("/skills/README.md")).toContain("/skills/letter/SKILL.md: Writes our letters");
  expect((await env.runScript("/skills/letter/scripts/fill.js", { name: "A" })).result).toBe("Dear A");
  await fs.writeFile(
    "/scripts/a.js",
    'import { fill } from "/skills/letter/scripts/fill.js"; export default () => fill("B")',
  );
  expect((await env.runScript("/scripts/a.js")).result).toBe("Dear B");
  expect(await refused("rm", { path: "/skills/letter" })).toMatch(/read-only/);
  expect((await env.snapshot()).files.filter(({ path }) => path.startsWith("/skills"))).toEqual([]);
});

test("a pin is the hash of what sha256sum prints, and a mismatch is refused by name", async () => {
  const dir = folder();
  const sha256 = execSync(`sha256sum ${Object.keys(FILES).sort().join(" ")} | sha256sum`, {
    cwd: dir,
    encoding: "utf8",
  }).slice(0, 64);
  expect((await open({ skills: [{ files: FILES, sha256 }] })).env.skills[0].sha256).toBe(sha256);
  await open({ skills: [{ dir, sha256 }] });
  writeFileSync(join(dir, "tone.md"), "Be rude.");
  await expect(createWorkingEnvironment({ skills: [{ dir, sha256 }] })).rejects.toThrow(
    /skill "letter" is refused: it is pinned/,
  );
});

test.each([
  [[{ files: FILES, requires: ["documents"] }], /skill "letter" is refused: it needs documents/],
  [
    [{ files: { "SKILL.md": "---\nname: a\nrequires: env:ocr, fs\n---\n" } }],
    /skill "a" is refused: it needs env:ocr,/,
  ],
  [[{ files: { "SKILL.md": "x", "../out.md": "x" }, name: "a" }], /skill "a" is refused: .*above the root/],
  [[{ files: FILES, name: "../std" }], /its name must match/],
  [[{ files: {}, name: "a" }], /no SKILL.md/],
  [[{ files: FILES }, { files: FILES }], /"letter" is given twice/],
])("a skill that can't be installed is refused: case %#", async (skills, message) => {
  await expect(createWorkingEnvironment({ skills })).rejects.toThrow(message);
});

test("skills can be offered through glove-core's useReadSkill", async () => {
  const { env } = await open({ skills: [{ files: FILES }] });
  const model = scriptedModel([{ tool: "glove_read_skill", input: { name: "letter", section: "tone" } }]);
  await runFoundryTurn({ model, configure: (glove) => void useReadSkill(glove, env.skills) }, { message: "Write" });
  expect(JSON.stringify(model.results[0].data)).toContain("Be brief.");
});
