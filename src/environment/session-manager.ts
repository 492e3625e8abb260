import { messageOf } from "../support/errors.js";
import { tell } from "./options.js";

const DEFAULT_IDLE_MS = 30 * 60_000;

export type EvictionReason = "idle" | "age" | "capacity" | "explicit" | "shutdown";

export interface SessionManagerOptions<Session> {
  create(id: string): Session | Promise<Session>;
  dispose(session: Session, id: string): unknown;
  /** Default 30 minutes. With 0, no session is ended for being idle. */
  idleMs?: number;
  maxAgeMs?: number;
  /** How many to keep. The least recently used go first. */
  max?: number;
  onEvict?(event: { id: string; reason: EvictionReason }): unknown;
  onWarning?(message: string): unknown;
  /** Keeps the sessions on `globalThis` under this name, so that they outlive a development server's reloads. */
  globalKey?: string;
  now?(): number;
}

export interface SessionManager<Session> {
  /** The session for an id, made once however many ask at the same time. */
  get(id: string): Promise<Session>;
  /** The session if it has been made. It doesn't count as a use. */
  peek(id: string): Session | undefined;
  /** Spares a session from `reap` until the returned function is called. */
  hold(id: string): () => void;
  /** Applies the limits, and returns how many sessions it ended. Nothing else does: call it on a timer of your own. */
  reap(): Promise<number>;
  /** False if there was no such session. */
  end(id: string): Promise<boolean>;
  endAll(): Promise<void>;
  readonly size: number;
  ids(): string[];
}

interface Entry<Session> {
  made: Promise<Session>;
  ready?: { session: Session };
  createdAt: number;
  usedAt: number;
}

interface State<Session> {
  /** Least recently used first. */
  entries: Map<string, Entry<Session>>;
  holds: Map<string, number>;
  /** Sessions that are being disposed of, and may still be saving. */
  ending: Map<string, Promise<void>>;
}

/**
 * Keeps one session, such as an environment and its agent, for each id in a long-lived host.
 *
 * @example
 * const sessions = createSessionManager({ create: () => createWorkingEnvironment(), dispose: (env) => env.close() });
 * const env = await sessions.get(userId);
 */
export function createSessionManager<Session>(options: SessionManagerOptions<Session>): SessionManager<Session> {
  const { idleMs = DEFAULT_IDLE_MS, maxAgeMs = Infinity, max = Infinity, now = Date.now } = options;
  const { entries, holds, ending } = stateFor<Session>(options.globalKey);

  function touch(id: string, entry: Entry<Session>): void {
    entry.usedAt = now();
    entries.delete(id);
    entries.set(id, entry);
  }

  function start(id: string): Entry<Session> {
    const entry: Entry<Session> = {
      made: Promise.resolve(ending.get(id)).then(() => options.create(id)),
      createdAt: now(),
      usedAt: now(),
    };
    entry.made.then(
      (session) => Object.assign(entry, { ready: { session } }),
      () => entries.get(id) === entry && entries.delete(id),
    );
    return entry;
  }

  async function dispose(id: string, entry: Entry<Session>, reason: EvictionReason): Promise<void> {
    await entry.made.catch(() => {});
    if (!entry.ready) return;
    try {
      await options.dispose(entry.ready.session, id);
    } catch (error) {
      tell(options.onWarning, `session ${id} failed to close: ${messageOf(error)}`);
    }
    tell(options.onEvict, { id, reason });
  }

  async function evict(id: string, reason: EvictionReason): Promise<boolean> {
    const entry = entries.get(id);
    if (!entry) return false;
    entries.delete(id);
    const disposed = dispose(id, entry, reason);
    ending.set(id, disposed);
    await disposed;
    if (ending.get(id) === disposed) ending.delete(id);
    return true;
  }

  return {
    get(id) {
      const entry = entries.get(id) ?? start(id);
      touch(id, entry);
      return entry.made;
    },
    peek: (id) => entries.get(id)?.ready?.session,
    hold(id) {
      holds.set(id, (holds.get(id) ?? 0) + 1);
      let released = false;
      return () => {
        if (released) return;
        released = true;
        const left = (holds.get(id) ?? 1) - 1;
        if (left > 0) holds.set(id, left);
        else holds.delete(id);
        const entry = entries.get(id);
        if (entry) touch(id, entry);
      };
    },
    async reap() {
      const spare = (): Array<[string, Entry<Session>]> =>
        [...entries].filter(([id, { ready }]) => ready && !holds.has(id));
      const evictions = spare().flatMap(([id, { createdAt, usedAt }]) => {
        if (now() - createdAt >= maxAgeMs) return [evict(id, "age")];
        return idleMs > 0 && now() - usedAt >= idleMs ? [evict(id, "idle")] : [];
      });
      for (const [id] of spare().slice(0, Math.max(0, entries.size - max))) evictions.push(evict(id, "capacity"));
      return (await Promise.all(evictions)).length;
    },
    end: (id) => evict(id, "explicit"),
    async endAll() {
      await Promise.all([...ending.values(), ...[...entries.keys()].map((id) => evict(id, "shutdown"))]);
    },
    get size(): number {
      return entries.size;
    },
    ids: () => [...entries.keys()],
  };
}

function stateFor<Session>(globalKey: string | undefined): State<Session> {
  const fresh: State<Session> = { entries: new Map(), holds: new Map(), ending: new Map() };
  if (globalKey === undefined) return fresh;
  const shared = globalThis as unknown as Record<symbol, State<Session> | undefined>;
  const key = Symbol.for(`foundry-workbench.sessions.${globalKey}`);
  shared[key] ??= fresh;
  return shared[key];
}
