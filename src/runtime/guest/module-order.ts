// The order in which linked modules run, with cycles and top-level await: ECMA-262's Cyclic Module Records.

export interface Evaluable {
  dependencies: Evaluable[];
  awaits: boolean;
  /** Runs the body, and returns a promise if it `awaits`. */
  run(): unknown;
  failure?: { error: unknown };
  progress?: Progress;
}

interface Progress {
  module: Evaluable;
  /** Its place in the search, and the earliest place that it leads back to. */
  index: number;
  earliest: number;
  /** The first module of its cycle, once the search has left that cycle. */
  root?: Progress;
  /** Set while it awaits or waits for a module that does. Those that become ready together run in this order. */
  turn?: number | undefined;
  waitingFor: number;
  waiters: Progress[];
  listeners: (() => void)[];
}

let counter = 0;

function finish(progress: Progress): void {
  progress.turn = undefined;
  for (const listener of progress.listeners.splice(0)) listener();
}

function fail(progress: Progress, error: unknown): void {
  if (progress.module.failure) return;
  progress.module.failure = { error };
  finish(progress);
  for (const waiter of progress.waiters) fail(waiter, error);
}

function released(progress: Progress): Progress[] {
  return progress.waiters.flatMap((waiter) => {
    if (waiter.module.failure || waiter.root?.module.failure || --waiter.waitingFor > 0) return [];
    return waiter.module.awaits ? [waiter] : [waiter, ...released(waiter)];
  });
}

function succeed(progress: Progress): void {
  if (progress.module.failure) return;
  finish(progress);
  for (const ready of released(progress).sort((a, b) => (a.turn ?? 0) - (b.turn ?? 0))) {
    if (ready.module.failure) continue;
    try {
      start(ready);
      if (!ready.module.awaits) finish(ready);
    } catch (error) {
      fail(ready, error);
    }
  }
}

function start(progress: Progress): void {
  const running = progress.module.run();
  if (!progress.module.awaits) return;
  (running as Promise<unknown>).then(
    () => succeed(progress),
    (error) => fail(progress, error),
  );
}

function visit(module: Evaluable, stack: Progress[]): Progress {
  if (module.failure) throw module.failure.error;
  if (module.progress) return module.progress;
  const index = counter++;
  const progress: Progress = { module, index, earliest: index, waitingFor: 0, waiters: [], listeners: [] };
  module.progress = progress;
  stack.push(progress);
  for (const dependency of module.dependencies) {
    const visited = visit(dependency, stack);
    const awaited = visited.root ?? visited;
    if (!visited.root) progress.earliest = Math.min(progress.earliest, visited.earliest);
    if (awaited.module.failure) throw awaited.module.failure.error;
    if (awaited.turn === undefined) continue;
    progress.waitingFor++;
    awaited.waiters.push(progress);
  }
  if (progress.waitingFor > 0 || module.awaits) progress.turn = counter++;
  if (progress.waitingFor === 0) start(progress);
  if (progress.earliest === index)
    for (const member of stack.splice(stack.lastIndexOf(progress))) member.root = progress;
  return progress;
}

/** Runs a module after those it imports, each once. A module that failed fails every later import alike. */
export async function evaluate(module: Evaluable): Promise<void> {
  const stack: Progress[] = [];
  try {
    const progress = visit(module, stack);
    const root = progress.root ?? progress;
    if (root.turn !== undefined) await new Promise<void>((resolve) => root.listeners.push(resolve));
    if (root.module.failure) throw root.module.failure.error;
  } catch (error) {
    for (const unfinished of stack) unfinished.module.failure = { error };
    throw error;
  }
}
