// import { readFile, writeFile } from "env:fs";
// Paths are from the root of the tree. Every call must be awaited. `node:fs` works too, over the same tree.

/** Text, by the byte-order mark, else `encoding` (such as "windows-1252"), else UTF-8. A binary file throws. */
export function readFile(path: string, options?: string | { encoding?: string }): Promise<string>;
export function readBytes(path: string): Promise<Uint8Array>;
/** Makes parent directories, and replaces the file if it is there. Text is written as UTF-8. */
export function writeFile(path: string, data: string | Uint8Array): Promise<void>;
export function appendFile(path: string, data: string | Uint8Array): Promise<void>;
/** Entries, not names. Directories come first. */
export function readdir(path: string): Promise<Array<{ name: string; kind: "file" | "dir"; size: number }>>;
/** The matching files' paths, sorted. `*` and `?` stay in one directory, `**` goes below it, `{a,b}` is either. */
export function glob(pattern: string): Promise<string[]>;
/** `null` if nothing is there. `mtime` is in milliseconds. */
export function stat(path: string): Promise<{ kind: "file" | "dir"; size: number; mtime: number } | null>;
export function exists(path: string): Promise<boolean>;
export function mkdir(path: string): Promise<void>;
/** Removes a file, or a directory and all that is in it. */
export function rm(path: string): Promise<void>;
/** `to` is the whole new path, not a directory to move into. */
export function mv(from: string, to: string): Promise<void>;
export function cp(from: string, to: string): Promise<void>;
export const limits: Readonly<Record<"runTimeoutMs" | "maxFileBytes" | "maxWholeFileBytes" | "maxVfsBytes", number>>;
