// Installs the last commit as users do, in empty folders outside the checkout, and uses it. It needs the registry.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { manifest } from "./manifest.js";
import { newProject, run, useCommand, useLibrary } from "./package/consumer.js";

/** Not development dependencies, because each install from git would then fetch them. */
const CHECKERS = ["publint@0.3", "@arethetypeswrong/cli@0.18", "pnpm@10"];
const TOOLCHAIN = ["typescript", "tsx", "@types/node"].map((name) => `${name}@${manifest.devDependencies[name]}`);
const NPM_INSTALL = ["npm", "install", "--no-audit", "--no-fund", "--prefer-offline"];
const BIN = "node_modules/.bin/foundry-workbench";
/** A dependency that takes the install past this should be an optional peer. */
const MAX_INSTALLED_MB = 220;

const root = mkdtempSync(join(tmpdir(), "workbench-package-"));
const [clone, checkers] = [join(root, "clone"), join(root, "checkers")];
const tarball = join(root, `${manifest.name}-${manifest.version}.tgz`);
const checker = (name: string): string => join(checkers, "node_modules/.bin", name);
const megabytes = (bytes: number): number => Number((bytes / 1e6).toFixed(1));

function sizeOf(dir: string): number {
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return megabytes(files.reduce((sum, { parentPath, name }) => sum + statSync(join(parentPath, name)).size, 0));
}

/** A failed step doesn't stop the others, so that one run shows every fault. */
async function step(name: string, work: () => unknown): Promise<boolean> {
  const started = Date.now();
  try {
    await work();
    console.log(`ok      ${name} (${Math.round((Date.now() - started) / 1000)} s)`);
    return true;
  } catch (error) {
    console.log(`FAILED  ${name}\n${(error as Error).message}`);
    process.exitCode = 1;
    return false;
  }
}

function pack(): void {
  run(root, ["git", "clone", "--quiet", resolve("."), clone]);
  // Installing the build's tools is the slowest step, and the install from git shows that it works.
  symlinkSync(resolve("node_modules"), join(clone, "node_modules"));
  run(clone, ["npm", "pack", "--pack-destination", root]);
  mkdirSync(checkers);
  run(checkers, [...NPM_INSTALL, "--prefix", checkers, ...CHECKERS]);
}

function checkContents(): void {
  const paths = run(root, ["tar", "-tzf", tarball])
    .trim()
    .replaceAll(/^package\//gm, "")
    .split("\n");
  const needed =
    /^(dist\/|docs\/.*\.md$|templates\/(?!first-brief\/)|(README\.md|CHANGELOG\.md|LICENSE|package\.json)$)/;
  assert.deepEqual(
    paths.filter((path) => !needed.test(path) || /\.map$|\.test\.|node_modules/.test(path)),
    [],
  );
  assert(paths.includes("dist/THIRD_PARTY_NOTICES.md"), "the notices are not packed");
}

async function fromTarball(): Promise<void> {
  const dir = await newProject(join(root, "tarball"));
  // Strictly, so that a dependency which has dropped this version of Node is an error.
  run(dir, [...NPM_INSTALL, "--engine-strict", tarball]);
  const [all, ours] = [sizeOf(join(dir, "node_modules")), sizeOf(join(dir, "node_modules", manifest.name))];
  console.log(`        tarball ${megabytes(statSync(tarball).size)} MB; installed ${all} MB, of which ours ${ours} MB`);
  useCommand(dir, [BIN], "tarball");
  console.log(
    run(dir, [BIN, "doctor"])
      .replace(/^ok .*\n/gm, "")
      .trimEnd()
      .replace(/^/gm, "        "),
  );
  run(dir, [...NPM_INSTALL, ...TOOLCHAIN]);
  useCommand(dir, ["node", "--import", "tsx", BIN], "tsx");
  useLibrary(dir);
  assert(all <= MAX_INSTALLED_MB, `the install is ${all} MB, and may be ${MAX_INSTALLED_MB} MB`);
}

async function fromGit(): Promise<void> {
  const dir = await newProject(join(root, "git"));
  run(dir, [...NPM_INSTALL, `git+${pathToFileURL(clone)}`, ...TOOLCHAIN]);
  useCommand(dir, [BIN], "git");
  useLibrary(dir);
}

async function withPnpm(): Promise<void> {
  const dir = await newProject(join(root, "pnpm"));
  // The machine's own cache may list one package's newest versions, and not those of what it depends on.
  const folders = ["--store-dir", join(root, "pnpm-store"), `--config.cache-dir=${join(root, "pnpm-cache")}`];
  run(dir, [checker("pnpm"), "add", ...folders, tarball, ...TOOLCHAIN]);
  useCommand(dir, [BIN], "pnpm");
  useLibrary(dir);
}

/** From pnpm's install, whose files are the furthest from where npm puts them. */
function templates(): void {
  const command = join(root, "pnpm", BIN);
  const listed: Array<{ name: string }> = JSON.parse(run(root, [command, "init", "--json"]));
  assert(listed.length > 0, "no template is packed");
  for (const { name } of listed) {
    const dir = join(root, "templates", name);
    run(root, [command, "init", name, dir]);
    const { dependencies } = JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));
    const needsFoundry = "glove-foundry" in dependencies;
    console.log(
      `        ${name}: ${needsFoundry ? "copied only, since Foundry is not on our registry" : "installing"}`,
    );
    if (needsFoundry) continue;
    run(dir, NPM_INSTALL);
    run(dir, [BIN, "doctor"]);
  }
}

try {
  if (await step("build and pack a clone", pack)) {
    await step("only what users need is packed", checkContents);
    await step("licences", () => run(clone, ["node", "--import", "tsx", "tools/check-licences.ts"]));
    await step("publint", () => run(root, [checker("publint"), "run", "--strict", tarball]));
    await step("attw", () => run(root, [checker("attw"), tarball, "--profile", "esm-only"]));
    await step("npm, from the tarball", fromTarball);
    await step("npm, from git", fromGit);
    await step("pnpm", withPnpm);
    await step("init, and the copy's install", templates);
  }
} finally {
  if (process.exitCode) console.log(`The installs are left in ${root}`);
  else rmSync(root, { recursive: true, force: true });
}
