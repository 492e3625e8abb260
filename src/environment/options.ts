import type { SkillSource } from "../modules/skills.js";
import type { Adapter } from "../modules/types.js";
import type { OutputStream } from "../runtime/types.js";
import { assertOneOf, assertString, type KnownOptions, settleLimits } from "../support/options.js";
import type { HostCallbacks } from "../verbs/context.js";
import type { VerbEvent } from "../verbs/types.js";
import type { SaveNotice } from "../vfs/keeper.js";
import { normalizePath } from "../vfs/paths.js";
import { isTree } from "../vfs/tree.js";
import type { Vfs } from "../vfs/types.js";
import { defaultLimits, type Limits } from "../workspace/limits.js";

export interface ProgressEvent {
  /** The script run's id, as `history` shows it. */
  runId: string;
  script: string;
  stream: OutputStream;
  text: string;
}

interface ExecutionNumbers {
  /** How many of this environment's scripts may run at once. */
  size: number;
  /** How long a stopped script gets to end before it is killed. */
  graceMs: number;
  /** One run's memory. Environments with the same value share a runner. */
  memoryMb: number;
  /** How long `close` waits for running scripts before it cancels them. */
  shutdownGraceMs: number;
  /** How long an unused runner stays. 0 keeps it. */
  idleTimeoutMs: number;
  readyTimeoutMs: number;
}

export interface ExecutionOptions extends Partial<ExecutionNumbers> {
  /** Waits for the runner before the environment is returned. It starts in the background either way. */
  prewarm?: boolean;
  /** A script's output, as it is printed. */
  onProgress?(event: ProgressEvent): unknown;
  onWarning?(message: string): unknown;
}

export interface EnvironmentOptions extends HostCallbacks {
  /** Default: a new tree in memory. */
  filesystem?: Vfs | undefined;
  stdlib?: readonly Adapter[];
  /** Folders with a SKILL.md, installed read-only under `/skills`. A string is a folder on the host. */
  skills?: ReadonlyArray<string | SkillSource>;
  limits?: Partial<Limits>;
  execution?: ExecutionOptions;
  /** Directories that only the host's `mount` can write to. */
  readOnlyPaths?: readonly string[];
  /** Whose work this is, for undo and checkpoints. Foundry's conversation gives it. */
  conversation?: string | undefined;
  /**
   * What to do with the access rules that are stored with the tree. The default is "replace", with this environment's
   * own. "obey" is for putting a model on an application's workspace, and "ignore" for its operator.
   */
  storedRules?: "replace" | "obey" | "ignore" | undefined;
  /** Throws, where it would warn, if a stored script imports a module that is not mounted. */
  strictAdapters?: boolean;
  onVerb?(event: VerbEvent): unknown;
  /** Saves, conflicts and failures, for a tree that is kept in a store. */
  onSave?(notice: SaveNotice): unknown;
}

export interface EnvironmentSettings {
  limits: Readonly<Limits>;
  execution: ExecutionNumbers;
  readOnlyPaths: string[];
}

const DEFAULT_EXECUTION: ExecutionNumbers = {
  size: 1,
  graceMs: 250,
  // A styled workbook of 50,000 rows by 10 needs a heap of 512 MB.
  memoryMb: 1024,
  shutdownGraceMs: 5000,
  idleTimeoutMs: 60_000,
  readyTimeoutMs: 10_000,
};

const EXECUTION: KnownOptions<ExecutionNumbers> = {
  limits: DEFAULT_EXECUTION,
  mayBeZero: ["graceMs", "shutdownGraceMs", "idleTimeoutMs"],
  others: ["prewarm", "onProgress", "onWarning"],
};

const OPTION_NAMES: ReadonlyArray<keyof EnvironmentOptions> = [
  "filesystem",
  "stdlib",
  "skills",
  "limits",
  "execution",
  "readOnlyPaths",
  "conversation",
  "storedRules",
  "strictAdapters",
  "vision",
  "onPresent",
  "refuseFindings",
  "userMessages",
  "onAsk",
  "onVerb",
  "onSave",
];

/** A warning rather than an error, since code written for upstream may give an option that we leave out. */
export function unknownOptions(options: EnvironmentOptions): string[] {
  return Object.keys(options)
    .filter((name) => !OPTION_NAMES.some((known) => known === name))
    .map((name) => `${name} is not an option, and is ignored. There are: ${OPTION_NAMES.join(", ")}`);
}

/** Fills in the defaults, and refuses what can't work. */
export function settleOptions(options: EnvironmentOptions): EnvironmentSettings {
  const {
    filesystem,
    limits = {},
    execution = {},
    readOnlyPaths = [],
    stdlib = [],
    conversation = "",
    storedRules = "replace",
  } = options;
  assertString("conversation", conversation);
  assertOneOf("storedRules", storedRules, ["replace", "obey", "ignore"]);
  if (!Array.isArray(stdlib)) throw new TypeError("stdlib must be an array, such as [documents(), spreadsheets()]");
  const dirs = readOnlyPaths.map(normalizePath);
  if (dirs.includes("/")) throw new TypeError('readOnlyPaths can\'t hold "/": name the directories to protect');
  return {
    limits: settledLimits(
      limits,
      filesystem !== undefined && isTree(filesystem) && filesystem.findKeeper()?.isInStore === true,
    ),
    execution: settleLimits("execution", { ...execution }, EXECUTION),
    readOnlyPaths: dirs,
  };
}

export function settledLimits(given: Partial<Limits> | undefined, isInStore: boolean): Readonly<Limits> {
  const limits = defaultLimits({ ...given }, isInStore);
  return Object.freeze(settleLimits("limits", { ...given }, { limits, mayBeZero: ["maxVersionsPerFile"] }));
}

/** Calls an observer of the host's. Its failure, now or later, is not ours. */
export function tell<Event>(observer: ((event: Event) => unknown) | undefined, event: Event): void {
  if (observer) (async () => observer(event))().catch(() => {});
}
