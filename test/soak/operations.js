// What a tenant does. Each keeps the tenant's model in step, and the tree is compared with it afterwards.
import { fromSnapshot } from "foundry-workbench";
import { killAll } from "./children.js";
import { Broken } from "./report.js";
import { endsByTime, RUNAWAYS } from "./scripts.js";
import { MEMORY_MB, PATHS } from "./tenant.js";

const RUNAWAY_MS = 100;
const CANCELLED = /cancelled/;

function expectText(reply, wanted, what) {
  if (!reply.includes(wanted)) throw new Broken("tree", `${what} lacks "${wanted}": ${reply}`);
}

function expectFailure(run, error, what) {
  if (run.ok || !error.test(run.error)) throw new Broken("containment", `${what} ended with: ${run.error ?? "ok"}`);
}

/** Two different paths. */
function twoPaths({ random }) {
  const first = random.pick(PATHS);
  return [first, random.pick(PATHS.filter((path) => path !== first))];
}

/** A run that never ends by itself, once it has begun. */
async function endless(tenant, how, options) {
  let run;
  await new Promise((resolve) => {
    tenant.onOutput = resolve;
    run = tenant.run(how, options);
    run.then(resolve, resolve);
  });
  return { run };
}

async function write(tenant) {
  const [path, content] = [tenant.random.pick(PATHS), tenant.newText()];
  const before = tenant.model.files.get(path) ?? "";
  const append = tenant.random() < 0.3 && before.length < 500;
  await tenant.verb("write_file", { path, content, append });
  tenant.model.change(path, append ? before + content : content);
}

async function edit(tenant) {
  const [path, text] = [tenant.random.pick(PATHS), tenant.newText()];
  const before = tenant.model.files.get(path);
  await tenant.verb("edit_file", { path, old_str: before ?? "absent", new_str: text }, before !== undefined);
  if (before !== undefined) tenant.model.change(path, text);
}

async function transfer(tenant) {
  const { model, random } = tenant;
  const [verb, [from, to]] = [random.pick(["cp", "cp", "mv"]), twoPaths(tenant)];
  const text = model.files.get(from);
  await tenant.verb(verb, { from, to }, text !== undefined);
  if (text === undefined) return;
  model.change(to, text);
  if (verb === "mv") model.change(from, undefined);
}

async function remove(tenant) {
  const path = tenant.random.pick(PATHS);
  const exists = tenant.model.files.has(path);
  await tenant.verb("rm", { path }, exists);
  if (exists) tenant.model.change(path, undefined);
}

async function look(tenant) {
  const path = tenant.random.pick(PATHS);
  const text = tenant.model.files.get(path);
  const read = await tenant.verb("read_file", { path }, text !== undefined);
  const found = await tenant.verb("grep", { pattern: "text \\d+", path: "/out" });
  const listed = await tenant.verb("ls", { path: "/out", depth: 2 });
  await tenant.verb("history", {});
  if (text === undefined) return;
  expectText(read, text, "read_file");
  expectText(found, path, "grep");
  expectText(listed, path.split("/").at(-1), "ls");
}

async function revert(tenant) {
  const [stack, path] = [tenant.random.pick(["undo", "undo", "redo"]), tenant.random.pick(PATHS)];
  await tenant.verb(stack, { path }, tenant.model.revert(stack, path));
}

async function undoRun(tenant) {
  const { runId, path } = await tenant.runInnocent("plain");
  await tenant.verb("undo", { run_id: runId }, tenant.model.revert("undo", path));
}

async function checkpoint(tenant) {
  const { model, random } = tenant;
  const [action, name] = [random.pick(["fork", "fork", "restore", "restore", "drop"]), random.pick(["one", "two"])];
  const exists = model.checkpoints.has(name);
  await tenant.verb("checkpoint", { action, name }, exists || action === "fork");
  if (action === "fork") model.checkpoints.set(name, new Map(model.files));
  else if (action === "drop") model.checkpoints.delete(name);
  else if (exists) model.restore(name);
}

async function newScript(tenant) {
  const [path, text] = [tenant.random.pick(["/scripts/new.js", "/scripts/new.ts"]), tenant.newText()];
  const content = `export default (args${path.endsWith(".ts") ? ": object" : ""}) => "${text}";`;
  await tenant.verb("write_file", { path, content });
  tenant.model.change(path, content);
  expectText(await tenant.verb("run_script", { path }), text, "run_script");
}

async function throwing(tenant) {
  const run = await tenant.run("throw");
  if (!/thrown by/.test(run.error)) throw new Broken("lost run", `throw: ${run.error}`);
  tenant.model.change("/tmp/scratch.txt", run.text);
}

/** A stored tenant goes by way of its store, and any other by way of a portable snapshot. */
async function reopen(tenant) {
  await tenant.close();
  await tenant.open(tenant.stored ? undefined : fromSnapshot(JSON.parse(JSON.stringify(await tenant.env.snapshot()))));
}

async function closeDuringRun(tenant) {
  const { run } = await endless(tenant, "sleep");
  await tenant.env.close({ graceMs: 0 });
  expectFailure(await run, CANCELLED, "a run in a closed environment");
  await reopen(tenant);
}

/** The cancel may come before the run, during it, or too late. */
async function cancel(tenant) {
  const { random } = tenant;
  const signal = AbortSignal.timeout(random.below(60));
  await tenant.runInnocent(random.pick(["plain", "module", "offload"]), { signal, excuse: CANCELLED });
}

async function runaway(tenant) {
  const [how, kind] = tenant.random.pick(Object.entries(RUNAWAYS));
  expectFailure(await tenant.run(how, endsByTime(kind) ? { timeoutMs: RUNAWAY_MS } : {}), kind.error, how);
}

/** The kill comes from inside a module's call, so at least this run meets it. */
function killing(kind, ways) {
  const onCall = () => killAll(kind, MEMORY_MB.rough);
  return (tenant) => tenant.runInnocent(tenant.random.pick(ways), { onCall });
}

/** More spinning tenants than the pool has workers, and one who must get through before any of them ends. */
export async function stampede(innocent, spinners) {
  const stops = spinners.map(() => new AbortController());
  let ended = 0;
  const runs = await Promise.all(spinners.map((tenant, at) => endless(tenant, "spin", { signal: stops[at].signal })));
  for (const { run } of runs) void run.then(() => ended++);
  await innocent.runInnocent("plain");
  const endedFirst = ended;
  for (const stop of stops) stop.abort();
  const outcomes = await Promise.all(runs.map(({ run }) => run));
  if (endedFirst > 0) throw new Broken("fairness", "a quick run waited until spinning ones timed out");
  for (const run of outcomes) expectFailure(run, CANCELLED, "a cancelled spin");
}

/** `weight` is how many in 1,000 operations. The `rough` ones are not for calm tenants. */
export const OPERATIONS = {
  write: { weight: 160, perform: write },
  edit: { weight: 50, perform: edit },
  transfer: { weight: 50, perform: transfer },
  remove: { weight: 25, perform: remove },
  look: { weight: 80, perform: look },
  revert: { weight: 80, perform: revert },
  checkpoint: { weight: 80, perform: checkpoint },
  save: {
    weight: 40,
    perform: (tenant) => tenant.workspace?.flush() ?? tenant.env.snapshot().then(tenant.see.bind(tenant)),
  },
  reopen: { weight: 25, perform: reopen },
  script: { weight: 100, perform: (tenant) => tenant.runInnocent(tenant.random.pick(["plain", "plain", "node"])) },
  twoScripts: {
    weight: 20,
    perform: (tenant) => Promise.all(twoPaths(tenant).map((path) => tenant.runInnocent("module", { path }))),
  },
  newScript: { weight: 25, perform: newScript },
  throwing: { weight: 25, perform: throwing },
  undoRun: { weight: 30, perform: undoRun },
  module: { weight: 60, perform: (tenant) => tenant.runInnocent("module") },
  outside: { weight: 50, perform: (tenant) => tenant.runInnocent("outside") },
  offload: { weight: 50, perform: (tenant) => tenant.runInnocent("offload") },
  replace: { weight: 15, replaces: true, perform: (tenant) => tenant.close() },
  cancel: { weight: 15, rough: true, perform: cancel },
  closeDuringRun: { weight: 3, rough: true, perform: closeDuringRun },
  runaway: { weight: 11, rough: true, perform: runaway },
  killRunner: { weight: 3, rough: true, kills: true, perform: killing("runner", ["module", "module", "outside"]) },
  killOffload: { weight: 3, rough: true, kills: true, perform: killing("offload", ["offload"]) },
};
