// Replaces every clock that a scene can read with one that moves only when it is told to.

/** What `Date` says at the first frame. */
const EPOCH = Date.UTC(2024, 0, 1);
/** As in browsers, timers nested deeper than this wait at least `NESTED_MS`, so a chain of them can't stop time. */
const FREE_NESTING = 5;
const NESTED_MS = 4;

interface Timer {
  due: number;
  depth: number;
  run(): void;
}

let time = 0;
let lastId = 0;
let depth = 0;
const timers = new Map<number, Timer>();
const frameCallbacks = new Map<number, FrameRequestCallback>();

export const now = (): number => time;

function addTimer(repeats: boolean, callback: unknown, delay?: unknown, ...args: unknown[]): number {
  const id = ++lastId;
  const arm = (): void => {
    const wait = Math.max(Number(delay) || 0, depth > FREE_NESTING ? NESTED_MS : 0);
    timers.set(id, { due: time + wait, depth: depth + 1, run });
  };
  const run = (): void => {
    timers.delete(id);
    if (repeats) arm();
    if (typeof callback === "function") callback(...args);
  };
  arm();
  return id;
}

/** Moves time on to `target`, and runs each timer at its own moment. */
export async function advanceTo(target: number, settle: () => Promise<void>): Promise<void> {
  for (;;) {
    let next: Timer | undefined;
    for (const timer of timers.values()) if (timer.due <= target && (!next || timer.due < next.due)) next = timer;
    if (!next) break;
    [time, depth] = [next.due, next.depth];
    next.run();
    await settle();
  }
  [time, depth] = [target, 0];
}

export function runFrameCallbacks(): void {
  for (const [id, callback] of [...frameCallbacks]) if (frameCallbacks.delete(id)) callback(time);
}

function replaceGetter(prototype: object, name: string, get: () => unknown): void {
  Object.defineProperty(prototype, name, { get, configurable: true });
}

function replaceDates(): void {
  const today = (): number => EPOCH + Math.floor(time);
  const RealDate = Date;
  RealDate.now = today;
  globalThis.Date = new Proxy(RealDate, {
    apply: () => new RealDate(today()).toString(),
    construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [today()], newTarget),
  });
  const { prototype } = Intl.DateTimeFormat;
  const { formatToParts } = prototype;
  const boundFormat = Object.getOwnPropertyDescriptor(prototype, "format")?.get;
  prototype.formatToParts = function (date = today()) {
    return formatToParts.call(this, date);
  };
  replaceGetter(prototype, "format", function (this: Intl.DateTimeFormat) {
    return (date = today()) => boundFormat?.call(this)(date);
  });
  // It has a clock of its own, and not every Chromium has it.
  Reflect.deleteProperty(globalThis, "Temporal");
}

export function replaceClocks(): void {
  replaceDates();
  performance.now = now;
  replaceGetter(Performance.prototype, "timeOrigin", () => EPOCH);
  replaceGetter(Event.prototype, "timeStamp", now);
  replaceGetter(AnimationTimeline.prototype, "currentTime", now);
  const clear = (id: number): void => void timers.delete(id);
  Object.assign(globalThis, {
    setTimeout: addTimer.bind(null, false),
    setInterval: addTimer.bind(null, true),
    requestIdleCallback: (callback: unknown) =>
      addTimer(false, callback, 0, { didTimeout: true, timeRemaining: () => 0 }),
    clearTimeout: clear,
    clearInterval: clear,
    cancelIdleCallback: clear,
    requestAnimationFrame(callback: FrameRequestCallback): number {
      frameCallbacks.set(++lastId, callback);
      return lastId;
    },
    cancelAnimationFrame: (id: number): void => void frameCallbacks.delete(id),
  });
}
