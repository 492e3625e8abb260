import { nextTurn } from "../../support/pace.js";
import type { EnvFs } from "../../workspace/env-fs.js";
import type { RunHost } from "../types.js";
import { type PipeLink, reply } from "../wire/link.js";

type FsMethod = Exclude<keyof EnvFs, "limits">;

const FS_EFFECTS: Record<FsMethod, "read" | "write"> = {
  readFile: "read",
  readBytes: "read",
  readdir: "read",
  glob: "read",
  stat: "read",
  exists: "read",
  writeFile: "write",
  appendFile: "write",
  mkdir: "write",
  rm: "write",
  mv: "write",
  cp: "write",
};

/** Calls under way at once. Each may come to hold a file's worth of the host's memory. */
const MAX_UNDER_WAY = 32;

interface Job {
  id: number;
  effect: "read" | "write" | "other";
  work(): unknown;
}

/**
 * Answers one run's calls. They start in order, and a write overlaps no other call on the tree, so un-awaited calls
 * act as awaited ones would. None starts while an answer is still going out, which bounds what the host holds.
 */
export class CallServer {
  readonly #host: RunHost;
  readonly #link: PipeLink;
  readonly #jobs: Job[] = [];
  readonly #reads = new Set<Promise<void>>();
  readonly #underWay = new Set<Promise<void>>();
  readonly #adapterCalls = new Set<{ name: string }>();
  #working = false;
  #closed = false;

  constructor(host: RunHost, link: PipeLink) {
    this.#host = host;
    this.#link = link;
  }

  /** The adapter call that has been out the longest. */
  get awaited(): string | undefined {
    return this.#adapterCalls.values().next().value?.name;
  }

  /** Whether any call has yet to be answered. */
  get isBusy(): boolean {
    return this.#working || this.#underWay.size > 0;
  }

  /** `call` is whatever the script's side sent. */
  accept(id: number, call: unknown): void {
    const [operation, args] = Array.isArray(call) ? call : [];
    const method = typeof operation === "string" && operation.startsWith("fs.") ? operation.slice(3) : "";
    if (!Array.isArray(args)) this.refuse(id, new Error("the call was malformed"));
    else if (!Object.hasOwn(FS_EFFECTS, method)) this.#add(id, "other", () => this.#perform(operation, args));
    else this.#add(id, FS_EFFECTS[method as FsMethod], () => this.#useTree(method as FsMethod, args));
  }

  refuse(id: number, error: Error): void {
    this.#add(id, "other", () => Promise.reject(error));
  }

  /** From now on nothing more is started or answered. */
  close(): void {
    this.#closed = true;
  }

  #add(id: number, effect: Job["effect"], work: () => unknown): void {
    this.#jobs.push({ id, effect, work });
    if (!this.#working) void this.#work();
  }

  async #work(): Promise<void> {
    this.#working = true;
    for (let job = this.#jobs.shift(); job; job = this.#jobs.shift()) {
      if (job.effect === "write" && this.#reads.size > 0) await Promise.all(this.#reads);
      if (this.#underWay.size >= MAX_UNDER_WAY) await Promise.race(this.#underWay);
      while (this.#link.sending) await this.#link.sending;
      if (this.#closed) return;
      const answered = reply(this.#outlet, job.id, job.work);
      if (job.effect === "write") await answered;
      else this.#track(answered, job.effect);
      if (this.#jobs.length > 0) await nextTurn();
    }
    this.#working = false;
  }

  #track(answered: Promise<void>, effect: Job["effect"]): void {
    this.#underWay.add(answered);
    if (effect === "read") this.#reads.add(answered);
    void answered.then(() => {
      this.#underWay.delete(answered);
      this.#reads.delete(answered);
    });
  }

  async #useTree(method: FsMethod, args: unknown[]): Promise<unknown> {
    const { fs } = this.#host;
    return Reflect.apply(fs[method], fs, args);
  }

  async #perform(operation: unknown, [first, second, third]: unknown[]): Promise<unknown> {
    const host = this.#host;
    if (operation === "fs.limits") return host.fs.limits;
    if (typeof first === "string") {
      if (operation === "adapter" && isPath(second) && Array.isArray(third)) return this.#adapt(first, second, third);
      if (operation === "resolve" && typeof second === "string") return host.resolve(first, second);
      if (operation === "library.key") return (await host.library(first)).key;
      if (operation === "library.text") return (await host.library(first)).text();
    }
    throw new Error("the host has no such operation");
  }

  async #adapt(module: string, member: string[], args: unknown[]): Promise<unknown> {
    const call = { name: `env:${[module, ...member].join(".")}` };
    this.#adapterCalls.add(call);
    try {
      return await this.#host.call(module, member, args);
    } finally {
      this.#adapterCalls.delete(call);
    }
  }

  /** The pipe may be serving another run by the time a slow call finishes. */
  readonly #outlet: Pick<PipeLink, "send"> = {
    send: (id, value) => (this.#closed ? Promise.resolve() : this.#link.send(id, value)),
  };
}

function isPath(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((name) => typeof name === "string");
}
