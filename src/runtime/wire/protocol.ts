import type { OutputStream, RunFailure } from "../types.js";

/** The first of the runner's file descriptors that lead to the host. A run has one of them to itself. */
export const FIRST_PIPE = 3;

/** Lines of JSON from the host to the runner's main thread. */
export type RunnerCommand = { run: number } | { terminate: number };

/** Lines of JSON back. */
export type RunnerReport = { ready: true } | Freed | { overMemory: true };

/** A pipe's worker has let go of it, or has ceased to exist. */
export interface Freed {
  freed: number;
  outOfMemory: boolean;
  error: string | undefined;
  /** The runner holds memory that no run accounts for, and should be replaced. */
  bloated: boolean;
}

/** On a run's pipe, the id of a message that gets no reply. Calls count up from 1. */
export const NOTICE = 0;

export interface RunStart {
  entry: string;
  /** As JSON. */
  args: string;
  maxOutputBytes: number;
  maxCallBytes: number;
}

export type Ending = { ok: true; json: string | undefined } | { ok: false; failure: RunFailure; error: string };

/** `bye` answers `end`, and is the last thing on the pipe, which is then clean for another run. */
export type HostNotice = [kind: "start", start: RunStart] | [kind: "wake"] | [kind: "bye"];

export type WorkerNotice =
  | [kind: "started"]
  | [kind: "output", stream: OutputStream, text: string]
  /** A worker blocks on its pipe, so the host keeps time for it. */
  | [kind: "wake", afterMs: number]
  | [kind: "end", ending: Ending];

export function memoryMessage(memoryMb: number): string {
  return (
    `the script went over its memory limit of ${memoryMb} MB (execution.memoryMb). ` +
    "Look for a loop that never stops adding, or work through the data in pieces."
  );
}

export function outputMessage(what: "printed" | "returned", limit: string): string {
  return `the script ${what} more than the output limit of ${limit}. Write large results to a file and return a summary.`;
}
