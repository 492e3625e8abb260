// One try of one workload, in a process of its own. It prints its figures as JSON.
import { ROWS } from "./rows.js";
import { peakMb } from "./tools.js";

const { name, side, ...given } = JSON.parse(process.argv[2]);
const row = ROWS[name];
// A runner or an offload process that has grown large is gone by the end.
if (row.scales) setInterval(() => peakMb(process.pid), 100);
const figures = await row[side](given);
const memoryMb = peakMb(process.pid);
if (side !== "prepare" && figures.answer !== row.answer(given.scale)) {
  throw new Error(`the answer is ${figures.answer}, not ${row.answer(given.scale)}`);
}
console.log(JSON.stringify({ memoryMb, ...figures }));
process.exit();
