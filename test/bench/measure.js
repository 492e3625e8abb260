// One try of one workload, in a process of its own. It prints its figures as JSON.
import { existsSync, readFileSync } from "node:fs";
import { ROWS } from "./rows.js";

/** The peak memory of a process and of those that it started, added up, where Linux tells it. */
function peakMb(pid) {
  if (!existsSync(`/proc/${pid}/status`)) return 0;
  const own = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) / 1024;
  const list = `/proc/${pid}/task/${pid}/children`;
  const children = existsSync(list) ? (readFileSync(list, "utf8").match(/\d+/g) ?? []) : [];
  return children.reduce((sum, child) => sum + peakMb(child), own);
}

const { name, side, ...given } = JSON.parse(process.argv[2]);
const row = ROWS[name];
const figures = await row[side](given);
const memoryMb = peakMb(process.pid);
if (side !== "prepare" && figures.answer !== row.answer(given.scale)) {
  throw new Error(`the answer is ${figures.answer}, not ${row.answer(given.scale)}`);
}
console.log(JSON.stringify({ memoryMb, ...figures }));
process.exit();
