import { askUserVerb } from "./ask-user.js";
import { checkpointVerb } from "./checkpoint.js";
import type { VerbContext } from "./context.js";
import { describeVerb } from "./describe.js";
import { diffVerb } from "./diff.js";
import { editFileVerb } from "./edit-file.js";
import { grepVerb } from "./grep.js";
import { historyVerb } from "./history.js";
import { lsVerb } from "./ls.js";
import { cpVerb, mvVerb } from "./mv-cp.js";
import { presentVerb } from "./present.js";
import { readFileVerb } from "./read-file.js";
import { readsPages } from "./reply/lines.js";
import { rmVerb } from "./rm.js";
import { runScriptVerb } from "./run-script.js";
import { runTestsVerb } from "./run-tests.js";
import { redoVerb, undoVerb } from "./undo-redo.js";
import type { Verb } from "./verb.js";
import { viewImageVerb } from "./view-image.js";
import { writeFileVerb } from "./write-file.js";

/** The verbs that would work in an environment. */
export function verbsFor({ callbacks: { vision, onPresent, onAsk }, modules }: VerbContext): Verb[] {
  const adapters = Array.from(modules.mounted.values(), ({ adapter }) => adapter);
  const canRender = adapters.some(({ renders }) => renders);
  return [
    ...[writeFileVerb, editFileVerb, rmVerb, mvVerb, cpVerb],
    ...[readFileVerb(adapters.some(readsPages)), lsVerb, grepVerb, describeVerb],
    ...[runScriptVerb, runTestsVerb],
    ...[undoVerb, redoVerb, checkpointVerb, diffVerb, historyVerb],
    ...(vision ? [viewImageVerb(vision, canRender)] : []),
    ...(onPresent ? [presentVerb(onPresent)] : []),
    ...(onAsk ? [askUserVerb(onAsk)] : []),
  ];
}
