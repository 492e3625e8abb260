import { loadable } from "../modules/libraries.js";
import type { Modules } from "../modules/registry.js";
import { importScope } from "../modules/script-files.js";
import type { OutputStream, RunHost } from "../runtime/types.js";
import { resolveImport } from "../scripts/resolve.js";
import type { ResolvedImport } from "../scripts/types.js";
import type { EnvFs } from "../workspace/env-fs.js";
import type { Gateway } from "../workspace/gateway.js";
import { createHandle, sessionChannel, type TreeChannel } from "../workspace/handle.js";
import type { ChartRecord } from "../workspace/provenance.js";
import type { Session } from "../workspace/session.js";
import { ENDED } from "./activity.js";
import { Concealed } from "./concealed.js";
import { noteCharts } from "./drawn-charts.js";
import { Passwords } from "./passwords.js";

/** One try at a run. A runner's death can cost a run its first. */
interface Attempt {
  session: Session;
  channel: TreeChannel;
  /** Stops the adapter work of this try. */
  adapters: AbortController;
  charts: ChartRecord[];
  stdout: string[];
  stderr: string[];
  /** False once it has called something with effects outside the tree. */
  repeatable: boolean;
}

/** The environment's side of one running script: its transaction, imports, adapter calls and output. */
export class ScriptHost implements RunHost {
  readonly fs: EnvFs;
  readonly concealed = new Concealed();
  readonly passwords = new Passwords();
  attempt: Attempt;
  private readonly gateway: Gateway;
  private readonly modules: Modules;
  private readonly onOutput: RunHost["output"];

  constructor(gateway: Gateway, modules: Modules, onOutput: RunHost["output"]) {
    this.gateway = gateway;
    this.modules = modules;
    this.onOutput = onOutput;
    this.attempt = this.begin();
    this.fs = createHandle(gateway, () => this.attempt.channel, { sharesBytes: true });
  }

  get signal(): AbortSignal {
    return this.attempt.adapters.signal;
  }

  resolve(specifier: string, from: string): Promise<ResolvedImport> {
    const { channel } = this.attempt;
    return channel.read((reader) => {
      const scope = importScope(this.modules.imports, reader);
      // These are listed for an import that fails, whose error names the nearest.
      const filesUnder = async (dir: string): Promise<string[]> => {
        const paths = await scope.filesUnder(dir);
        channel.showed(paths);
        return paths;
      };
      return resolveImport(specifier, from, { ...scope, filesUnder });
    });
  }

  async library(bundle: string): Promise<{ key: string; text(): Promise<string> }> {
    const library = this.modules.libraries.get(bundle);
    if (!library) throw new Error(`Cannot find module '${bundle}'`);
    return loadable(library);
  }

  call(module: string, member: readonly string[], args: unknown[]): Promise<unknown> {
    const { attempt } = this;
    this.passwords.find(args);
    noteCharts(attempt.charts, args);
    attempt.repeatable &&= this.modules.mounted.get(module)?.adapter.repeatable === true;
    const { signal } = attempt.adapters;
    const warn = (message: string): void => (signal.aborted ? undefined : this.output("stderr", `${message}\n`));
    const conceal = (value: string): void => this.concealed.add(value);
    return this.modules.call({ channel: attempt.channel, signal, warn, conceal }, module, member, args);
  }

  output(stream: OutputStream, text: string): void {
    this.attempt[stream].push(text);
    this.onOutput(stream, this.concealed.inText(text));
  }

  restart(): boolean {
    if (!this.attempt.repeatable) return false;
    this.attempt.adapters.abort(ENDED);
    this.attempt.session.end();
    this.attempt = this.begin();
    return true;
  }

  private begin(): Attempt {
    const session = this.gateway.begin();
    return {
      session,
      channel: sessionChannel(session),
      adapters: new AbortController(),
      charts: [],
      stdout: [],
      stderr: [],
      repeatable: true,
    };
  }
}
