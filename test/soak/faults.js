// Faults to plant with --fault, which show that each check can fail. Each has the hooks that it needs.
import { spawn } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const kept = [];
const lasting = (code, stdio) => spawn(process.execPath, ["-e", code], { detached: true, stdio });

export const FAULTS = {
  crossed: {
    check: "isolation",
    what: "one tenant's file in another's tree",
    afterRound: async ([one, other]) => one.tree.write("/out/stray.txt", await other.tree.read("/inbox/name.txt")),
  },
  lost: { check: "lost run", what: "a killed run that is not repeated", repeatable: false },
  altered: {
    check: "tree",
    what: "a file that is changed behind the model",
    afterRound: ([one]) => one.tree.write("/out/a.txt", Buffer.from("altered")),
  },
  heap: { check: "memory, heap", what: "a leak on the heap", afterRound: () => kept.push(Array(2e5).fill(0.5)) },
  host: { check: "memory, host", what: "a growing host", afterRound: () => kept.push(Buffer.alloc(2e7, 1)) },
  children: {
    check: "memory, children",
    what: "children that pile up",
    afterRound() {
      const child = lasting("globalThis.kept = Buffer.alloc(6e7, 1); process.stdin.resume();", [
        "pipe",
        "ignore",
        "ignore",
      ]);
      child.unref();
      child.stdin.unref();
    },
  },
  closed: { check: "memory, closed", what: "closed environments that are kept", onClose: (tree) => kept.push(tree) },
  timer: { check: "exit", what: "a timer that keeps the host alive", atEnd: () => setInterval(() => {}, 1000) },
  orphan: {
    check: "processes",
    what: "a process that outlives the host",
    atEnd: () => lasting("setTimeout(() => {}, 60_000);", "ignore").unref(),
  },
  folder: {
    check: "folders",
    what: "a temporary folder that is left",
    atEnd: () => mkdtempSync(join(tmpdir(), "left-")),
  },
};
