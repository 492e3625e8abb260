/** The offload process's descriptor for calls and their replies. */
export const CALL_PIPE = 3;
/** Its watchdog's descriptor. When the host closes it, or dies, the watchdog ends everything. */
export const LIFELINE = 4;

export const CALL_ID = 1;

export type OffloadCall = [url: string, name: string, args: readonly unknown[]];

/** `spent` comes before a reply, from a process too large or too damaged to be given another call. */
export type OffloadNotice = [kind: "spawned" | "exited", pid: number] | [kind: "spent"];

/** What Node itself and the watchdog take, on top of `memoryMb`. */
export const OVERHEAD_MB = 96;
