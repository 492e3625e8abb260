import type { Options } from "../document-desk/scripts/lib/options.js";

/** One message, as `main.ts` hands it to a new process. */
export interface Job {
  /** Its place in the conversation, from 1. */
  number: number;
  text: string;
  /** The table to attach. */
  file: string;
  /** What the user decided on the command line. */
  options: Options;
  /** The folder that keeps the tree between messages. */
  store: string;
  /** The folder for what the agent presents. */
  outbox: string;
}
