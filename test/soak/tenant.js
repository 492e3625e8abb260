import { createWorkingEnvironment } from "foundry-workbench";
import { openWorkspace } from "foundry-workbench/persistence";
import { inMemoryFs } from "foundry-workbench/vfs";
import { MAX_VERSIONS, Model } from "./model.js";
import { watched } from "./modules.js";
import { Broken, fail } from "./report.js";
import { scriptsFor } from "./scripts.js";

export const PATHS = ["/out/a.txt", "/out/b.txt", "/out/deep/c.txt", "/out/deep/d.txt"];

/** A calm tenant's processes are never killed or run away in, so they live long enough to show a leak. */
export const MEMORY_MB = { rough: 64, calm: 65 };

/** One environment, and what it should hold. A step that finds something wrong throws `Broken`. */
export class Tenant {
  model = new Model();
  #made = 0;

  /** `world` is `{ stdlib, store, closed, fault }`. Without `stored` the tree is in memory. */
  constructor(world, { id, calm, stored, random }) {
    Object.assign(this, { world, id, calm, stored, random });
    // Every text that it writes carries this, and it must see no other.
    this.name = `<<${id}>>`;
  }

  async create() {
    await this.open();
    const versions = Array.from({ length: MAX_VERSIONS + 1 }, () => PATHS.map((path) => [path, this.newText()]));
    for (const [path, text] of [...Object.entries(scriptsFor(this.name)), ...versions.flat()]) {
      await this.env.fs.writeFile(path, text);
      this.model.change(path, text);
    }
    return this;
  }

  async open(tree = inMemoryFs()) {
    this.workspace = this.stored ? await openWorkspace(this.world.store, this.id) : undefined;
    this.tree = this.workspace?.fs ?? tree;
    this.env = await createWorkingEnvironment({
      filesystem: this.tree,
      stdlib: this.world.stdlib,
      // Low, so that a tenant's history is full early on, and later growth is a leak.
      limits: { maxVersionsPerFile: MAX_VERSIONS, maxHistoryLines: 2 },
      execution: {
        size: 2,
        graceMs: 20,
        memoryMb: MEMORY_MB[this.calm ? "calm" : "rough"],
        onProgress: ({ text }) => {
          if (!text.startsWith(this.name)) fail("isolation", `${this.id} was given the output ${text}`);
          this.onOutput?.();
        },
        onWarning: (text) => fail("warning", `${this.id}: ${text}`),
      },
    });
  }

  async close(options) {
    await this.env.close(options);
    await this.workspace?.close();
    this.world.closed.push(new WeakRef(this.tree));
    this.world.fault.onClose?.(this.tree);
  }

  newText() {
    return `${this.name} text ${++this.#made} ${"x".repeat(this.random.below(200))}`;
  }

  /** Passes on something that the tenant was shown. */
  see(value) {
    const names = JSON.stringify(value)?.match(/<<[\w.]+>>/g) ?? [];
    const other = names.find((name) => name !== this.name);
    if (other) throw new Broken("isolation", `it was shown data of ${other}, in ${JSON.stringify(value)}`);
    return value;
  }

  /** Calls a verb that should succeed, or else should be refused. */
  async verb(name, input, succeeds = true) {
    const reply = this.see(await this.env.tools.find((tool) => tool.name === name).do(input));
    if ((reply.status === "success") === succeeds) return reply.data;
    const check = name === "run_script" ? "lost run" : "verb";
    throw new Broken(check, `${name} ${JSON.stringify(input)} gave: ${reply.message ?? reply.data}`);
  }

  /** Runs work.js in one of its ways. The model follows if it succeeds. */
  async run(how, { path = this.random.pick(PATHS), onCall, ...options } = {}) {
    const text = this.newText();
    const id = `${this.id}/${this.#made}`;
    const watch = { outsideCalls: 0, onCall };
    watched.set(id, watch);
    const run = this.see(await this.env.runScript("/scripts/work.js", { how, id, path, text }, options));
    watched.delete(id);
    if (watch.outsideCalls > 1) throw new Broken("repeated call", `one run made its outside call twice`);
    if (run.ok) {
      const written = `${this.name} ${text}`;
      const [got, expected] = [
        [run.result, run.stdout],
        [[[null, null], written], `${this.name}\n`],
      ].map((each) => JSON.stringify(each));
      if (got !== expected) throw new Broken("tree", `a run gave ${got}, not ${expected}`);
      this.model.change(path, written);
    }
    return { ...run, path, text, wentOutside: watch.outsideCalls > 0 };
  }

  /** A run that does no wrong. Only the death of its runner after an outside call, or `excuse`, may fail it. */
  async runInnocent(how, { excuse, ...options } = {}) {
    const run = await this.run(how, options);
    if (run.ok || excuse?.test(run.error) || (run.wentOutside && /runner stopped/.test(run.error))) return run;
    throw new Broken("lost run", `${how}: ${run.error}`);
  }

  async compare() {
    const { files } = this.model;
    const listed = await this.env.fs.glob("/{inbox,out,scripts,tmp}/**");
    const found = new Map();
    for (const path of listed) if (!path.endsWith(".d.ts")) found.set(path, await this.env.fs.readFile(path));
    this.see([...found]);
    for (const path of new Set([...found.keys(), ...files.keys()])) {
      const [got, expected] = [found, files].map((each) => each.get(path));
      if (got !== expected)
        throw new Broken("tree", `${path} holds ${got?.slice(0, 60)}, not ${expected?.slice(0, 60)}`);
    }
  }
}
