import type { Inputs } from "../formats/inputs.js";

/** What the host tells the engine beside a call's arguments. */
export interface WorkbookSettings {
  cacheCells: number;
  maxFileBytes: number;
}

/** One call of a binding. */
export interface WorkbookCall extends WorkbookSettings {
  args: readonly unknown[];
  /** The file that the first argument names. It is empty if that is not a path, or the call only writes. */
  bytes: Uint8Array;
  /** Every file that the call names. */
  inputs: Inputs;
}
