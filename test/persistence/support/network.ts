import { vi } from "vitest";
import { StoreError } from "../../../persistence/errors.js";
import { ObjectStore } from "../../../persistence/stores/store.js";

type Send = <T>(effect: () => T, refused?: T) => Promise<T>;

/** One client's way to objects in memory. Every effect on them goes through `send`. */
class SimulatedStore extends ObjectStore {
  readonly location = "simulated";

  constructor(
    private readonly objects: Map<string, { bytes: Uint8Array; tag: string }>,
    private readonly send: Send,
  ) {
    super();
  }

  read(key, range?) {
    return this.send(
      () => this.objects.get(key)?.bytes.subarray(range?.offset, range && range.offset + range.size) ?? null,
    );
  }

  readTagged(key) {
    return this.send(() => this.objects.get(key) ?? null);
  }

  put(key, bytes) {
    return this.send(() => void this.objects.set(key, { bytes, tag: "" }));
  }

  swap(key, bytes, expected) {
    const tag = Buffer.from(bytes).toString();
    const swap = () =>
      ((this.objects.get(key)?.tag ?? null) === expected && this.objects.set(key, { bytes, tag }) && tag) || null;
    return this.send(swap, null);
  }

  list(prefix) {
    const all = () => Array.from(this.objects, ([key, { bytes }]) => ({ key, size: bytes.length, mtime: 0 }));
    return this.send(() => all().filter(({ key }) => key.startsWith(prefix)));
  }

  folders(): never {
    throw new Error("the simulation has one workspace");
  }

  async deleteAll(keys) {
    await Promise.all(keys.map((key) => this.send(() => this.objects.delete(key))));
  }

  protected readToReplace(): never {
    throw new Error("the simulation has no plain files");
  }

  async server() {
    return undefined;
  }
}

/** Decides, from a seed, the order of every request and reply and which of them go wrong. Timers must be fake. */
export class Network {
  readonly faults = { unavailable: 0, refused: 0, lostReply: 0, late: 0, crash: 0 };
  /** Counts changes to the objects, and more. */
  writes = 0;
  private readonly objects = new Map();
  private readonly events: Array<{ at: number; happen(): void }> = [];
  private now = 0;

  constructor(private readonly random: () => number) {}

  /** With no delay and no faults, for checking. */
  direct() {
    return new SimulatedStore(this.objects, async (effect) => effect());
  }

  /** After `crashed` resolves, no call on the store is ever answered, though those on their way still arrive. */
  client() {
    const crash = { happened: false, tell() {} };
    const crashed = new Promise<void>((tell) => Object.assign(crash, { tell }));
    const send: Send = (effect, refused) =>
      new Promise((resolve, reject) => {
        if (crash.happened) return;
        const reply = (settle) => this.after(() => crash.happened || settle());
        const fail = () => reply(() => reject(new StoreError("503", "unavailable")));
        const refuse = refused === undefined ? fail : () => reply(() => resolve(refused));
        const arrive = (then = (_result) => {}) =>
          this.after(() => {
            if (refused !== undefined) this.writes++;
            then(effect());
          });
        const outcomes = {
          unavailable: fail,
          refused: refuse,
          lostReply: () => arrive(this.random() < 0.5 ? fail : refuse),
          late: () => [fail(), this.after(arrive)],
          crash: () => [arrive(), Object.assign(crash, { happened: true }).tell()],
        };
        const fault = Object.keys(outcomes)[Math.floor(this.random() * 100)];
        if (!fault) return arrive((result) => reply(() => resolve(result)));
        this.faults[fault]++;
        outcomes[fault]();
      });
    return { store: new SimulatedStore(this.objects, send), crashed };
  }

  pause() {
    return new Promise<void>((resume) => this.after(resume));
  }

  /** Runs until `work` is done and nothing is on its way, calling `check` whenever the head may have changed. */
  async run(work: Promise<unknown>, check: () => Promise<void>) {
    let done = false;
    const finish = () => (done = true);
    work.then(finish, finish);
    while (!done || this.events.length > 0) {
      for (let turn = 0; turn < 2; turn++) await new Promise(setImmediate);
      const writes = this.writes;
      const event = this.events.sort((a, b) => a.at - b.at).shift();
      const elapsed = event ? event.at - this.now : 20;
      this.now += elapsed;
      vi.advanceTimersByTime(elapsed);
      event?.happen();
      if (this.writes !== writes) await check();
    }
    await work;
    await check();
  }

  /** Mostly soon, and now and then long after much else has happened. */
  private after(happen: () => void) {
    const delay = this.random() < 0.06 ? 600 : 10;
    this.events.push({ at: this.now + Math.ceil(this.random() * delay), happen: () => happen() });
  }
}
