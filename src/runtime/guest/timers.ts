import { MAX_TIMER_MS } from "../../support/options.js";
import { failRun } from "./outcome.js";
import { port } from "./port.js";

type Callback = (...args: unknown[]) => unknown;

/** Node treats any delay up to this as none, and one above `MAX_TIMER_MS` too. */
const NO_DELAY_MS = 1;

/** Which timers a run still waits for: all until its default export settles, then only those with no delay. */
export type Patience = "all" | "immediate";

const active = new Map<number, Timeout>();
/** A binary heap of appointments, the soonest first. One whose timer has been cleared or moved is skipped. */
let heap: Appointment[] = [];
let lastId = 0;
let lastOrder = 0;

interface Appointment {
  due: number;
  order: number;
  timer: Timeout;
}

class Timeout {
  readonly id = ++lastId;
  order = 0;
  readonly run: () => unknown;
  readonly delay: number;
  readonly repeats: boolean;

  constructor(callback: Callback, args: unknown[], delay: unknown, repeats: boolean) {
    if (typeof callback !== "function") throw new TypeError(`a timer needs a function, got ${typeof callback}`);
    const ms = Number(delay);
    this.run = () => callback.apply(this, args);
    this.delay = ms > NO_DELAY_MS && ms <= MAX_TIMER_MS ? ms : Number(repeats);
    this.repeats = repeats;
    this.refresh();
  }

  refresh(): this {
    this.order = ++lastOrder;
    active.set(this.id, this);
    insert({ due: port("now") + this.delay, order: this.order, timer: this });
    return this;
  }

  ref(): this {
    return this;
  }

  unref(): this {
    return this;
  }

  hasRef(): boolean {
    return true;
  }

  [Symbol.toPrimitive](): number {
    return this.id;
  }
}

function clear(timer: unknown): void {
  active.delete(Number(timer));
  if (heap.length > 2 * active.size + 64) heap = heap.filter(isKept).sort(compare);
}

export const timerGlobals = {
  setTimeout: (callback: Callback, ms?: unknown, ...args: unknown[]): object => new Timeout(callback, args, ms, false),
  setInterval: (callback: Callback, ms?: unknown, ...args: unknown[]): object => new Timeout(callback, args, ms, true),
  setImmediate: (callback: Callback, ...args: unknown[]): object => new Timeout(callback, args, 0, false),
  clearTimeout: clear,
  clearInterval: clear,
  clearImmediate: clear,
  queueMicrotask(callback: Callback): void {
    if (typeof callback !== "function") throw new TypeError(`queueMicrotask needs a function, got ${typeof callback}`);
    void Promise.resolve().then(() => attempt(callback));
  },
};

/** Drops the timers that come first but are no longer waited for. */
export function nextTimerMs(patience: Patience): number {
  for (let [first] = heap; first; [first] = heap) {
    const { delay, repeats } = first.timer;
    const wanted = patience === "all" || (!repeats && delay === 0);
    if (wanted && isKept(first)) return Math.max(0, first.due - port("now"));
    removeFirst();
  }
  return -1;
}

export function fireTimer(): void {
  const { timer } = heap[0] as Appointment;
  removeFirst();
  if (timer.repeats) timer.refresh();
  else active.delete(timer.id);
  attempt(timer.run);
}

function attempt(callback: Callback): void {
  try {
    callback();
  } catch (error) {
    failRun(error);
  }
}

function isKept({ timer, order }: Appointment): boolean {
  return timer.order === order && active.has(timer.id);
}

function compare(a: Appointment, b: Appointment): number {
  return a.due - b.due || a.order - b.order;
}

function insert(appointment: Appointment): void {
  let at = heap.length;
  for (let parent = (at - 1) >> 1; at > 0; at = parent, parent = (at - 1) >> 1) {
    if (compare(heap[parent] as Appointment, appointment) <= 0) break;
    heap[at] = heap[parent] as Appointment;
  }
  heap[at] = appointment;
}

function removeFirst(): void {
  const moved = heap.pop() as Appointment;
  let at = 0;
  for (let child = 1; child < heap.length; at = child, child = 2 * at + 1) {
    const right = heap[child + 1];
    if (right && compare(right, heap[child] as Appointment) < 0) child++;
    if (compare(moved, heap[child] as Appointment) <= 0) break;
    heap[at] = heap[child] as Appointment;
  }
  if (heap.length > 0) heap[at] = moved;
}
