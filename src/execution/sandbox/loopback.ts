import { spawn } from "node:child_process";
import { once } from "node:events";
import { type FileHandle, open } from "node:fs/promises";
import { findProgram } from "../../support/find-program.js";
import { OperationError } from "../operation.js";

/** A network with nothing but loopback, in which a sandbox's commands can reach its services. */
export interface Loopback {
  /** A command that runs its arguments inside it. */
  enter: string[];
  close(): Promise<void>;
}

/** Bubblewrap makes the namespaces and ends. Open handles then keep them, so no process has to. */
export async function openLoopback(bwrap: string): Promise<Loopback> {
  const nsenter = findProgram("nsenter");
  if (!nsenter) throw new OperationError("unavailable", "services need nsenter, from the package util-linux.");
  const flags = ["--unshare-user", "--unshare-net", "--die-with-parent", "--ro-bind", "/", "/"];
  const maker = spawn(bwrap, [...flags, "/bin/sh", "-c", "echo $$; read end"], { env: {}, cwd: "/" });
  const closed = once(maker, "close").catch(() => {});
  const handles: FileHandle[] = [];
  const close = async (): Promise<void> => void (await Promise.all(handles.map((handle) => handle.close())));
  try {
    const [printed] = await Promise.race([once(maker.stdout, "data"), closed.then(() => [])]);
    if (!printed) throw new OperationError("unavailable", "bubblewrap could not make a network for services.");
    for (const kind of ["user", "net"]) handles.push(await open(`/proc/${Number(String(printed))}/ns/${kind}`));
  } catch (error) {
    await close();
    throw error;
  } finally {
    maker.stdin.on("error", () => {}).end();
    await closed;
  }
  const [user, net] = handles.map(({ fd }) => `/proc/${process.pid}/fd/${fd}`);
  return { enter: [nsenter, `--user=${user}`, `--net=${net}`, "--preserve-credentials", "--"], close };
}
