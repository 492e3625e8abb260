// The host under test. It never calls process.exit, and leaves half of its environments open.
import { availableParallelism } from "node:os";
import { directoryStore } from "foundry-workbench/persistence";
import { seeded } from "../support/random.js";
import { tally } from "./children.js";
import { FAULTS } from "./faults.js";
import { growth, MAX_LINGERING, measure } from "./memory.js";
import { modules } from "./modules.js";
import { OPERATIONS, stampede } from "./operations.js";
import { fail, report } from "./report.js";
import { Tenant } from "./tenant.js";

/** Memory is measured after each. */
const ROUNDS = 15;
/** Operations under way at once. */
const LANES = 12;
/** Two more than the pool has workers. */
const SPINNERS = Math.min(64, Math.max(16, 4 * availableParallelism())) + 2;

const settings = JSON.parse(process.argv[2]);
const fault = FAULTS[settings.fault] ?? {};
const world = { stdlib: modules(fault), store: directoryStore(settings.dir), closed: [], fault };
// The seed fixes each tenant's operations and their order. How tenants interleave is up to the machine.
const random = seeded(settings.seed);
const newSeed = (from) => 1 + from.below(2 ** 31 - 2);

/** Where a tenant sits. When it leaves, or has broken a check and can't be trusted, a new one takes its place. */
class Seat {
  #generation = 0;
  #last = Promise.resolve();

  constructor(index) {
    this.index = index;
    this.calm = index % 4 === 3;
    this.random = seeded(newSeed(random));
  }

  async fill() {
    const { index, calm } = this;
    const id = `t${index}.${this.#generation++}`;
    this.tenant = await new Tenant(world, { id, calm, stored: index % 3 === 2, random: this.random }).create();
  }

  /** One operation at a time. */
  take(name, { perform, replaces }) {
    this.#last = this.#last.then(async () => {
      const { tenant } = this;
      try {
        await perform(tenant);
        await tenant.compare();
        if (!replaces) return;
      } catch (error) {
        fail(error.check ?? "error", `${tenant.id}, in ${name}: ${error.check ? error.message : error.stack}`);
        await tenant.close({ graceMs: 0 });
      }
      await this.fill();
    });
    return this.#last;
  }
}

/** The mix by weight, with every kind at least once, shuffled. */
function plan(seats) {
  const kinds = Object.keys(OPERATIONS);
  const weighted = kinds.flatMap((name) => Array(OPERATIONS[name].weight).fill(name));
  const rough = seats.filter(({ calm }) => !calm);
  return Array.from({ length: settings.operations }, (_, at) => kinds[at] ?? random.pick(weighted))
    .map((name) => ({ name, seat: random.pick(OPERATIONS[name].rough ? rough : seats), order: random() }))
    .sort((a, b) => a.order - b.order);
}

const underWay = new Set();
let lastKill = Promise.resolve();

/** A kill waits for the operations that met the one before, since a run is tried only so many times. */
function spaced({ perform, kills, ...rest }) {
  const tracked = (tenant) => {
    const work = Promise.resolve(perform(tenant));
    underWay.add(work);
    return work.finally(() => underWay.delete(work));
  };
  const inTurn = (tenant) => {
    const work = lastKill.then(() => perform(tenant));
    lastKill = Promise.allSettled([work]).then(() => Promise.allSettled(underWay));
    return work;
  };
  return { ...rest, perform: kills ? inTurn : tracked };
}

async function inLanes(items, work) {
  const queue = items.values();
  const lane = async () => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: LANES }, lane));
}

const seats = Array.from({ length: settings.tenants }, (_, index) => new Seat(index));
await inLanes(seats, (seat) => seat.fill());
const [first, ...others] = seats.filter(({ calm }) => !calm);
if (others.length >= SPINNERS) {
  const spinners = others.slice(0, SPINNERS).map(({ tenant }) => tenant);
  await first.take("stampede", { perform: (tenant) => stampede(tenant, spinners) });
}

const planned = plan(seats);
const samples = [];
for (let round = 0; round < ROUNDS; round++) {
  const [from, to] = [round, round + 1].map((rounds) => Math.round((rounds * planned.length) / ROUNDS));
  await inLanes(planned.slice(from, to), ({ name, seat }) => seat.take(name, spaced(OPERATIONS[name])));
  await fault.afterRound?.(seats.map(({ tenant }) => tenant));
  const { heap, host, children } = await measure();
  samples.push({ heap, host, children });
  const sizes = `heap ${heap.toFixed(1)} MB, host ${host.toFixed(0)} MB, children ${children.toFixed(0)} MB`;
  report({ say: `${`${to}`.padStart(6)} operations, ${process.uptime().toFixed(0).padStart(3)} s: ${sizes}` });
}

// Again in a small soak, which must close more environments than may linger.
do await inLanes(seats, (seat) => seat.take("reopen", OPERATIONS.reopen));
while (world.closed.length < 2 * MAX_LINGERING);
await measure();
for (const [figure, text] of growth(samples, world.closed)) fail(`memory, ${figure}`, text);
await inLanes(seats, (seat) => seat.take("write", OPERATIONS.write));
await inLanes(seats, ({ index, tenant }) => index % 2 === 0 && tenant.close());

const count = (name) => planned.filter((each) => each.name === name).length;
const rough = `${count("runaway")} runaways, ${count("cancel")} cancels, ${tally.killed} processes killed`;
report({ say: `${rough} of ${tally.started} started, ${world.closed.length} environments closed` });
fault.atEnd?.();
report({ done: true });
