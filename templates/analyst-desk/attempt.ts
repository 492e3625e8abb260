// One model's attempt at one task, in an environment of its own.
import { createWorkingEnvironment, mountWorkingEnvironment } from "foundry-workbench";
import { documents, slides, spreadsheets } from "foundry-workbench/stdlib";
import { Displaymanager, Glove, MemoryStore, type Message, type ModelAdapter } from "glove-core";
import { inputFor } from "./case/index.js";
import { type Caps, metered, type Usage } from "./meter.js";
import { messageFor, type Task } from "./tasks.js";

export interface Attempt extends Usage {
  /** The deliverable as the model left it in /out. */
  bytes: Uint8Array | undefined;
  erroredCalls: number;
  /** What the workbench's checks said when it was last presented. Null if it never was. */
  findings: string[] | null;
  messages: Message[];
}

const SYSTEM_PROMPT = "You are an analyst. No one can answer questions, so finish the work and present the file.";

export async function attempt(task: Task, seed: number, model: ModelAdapter, caps: Caps): Promise<Attempt> {
  const output = `/out/${task.output}`;
  let findings: Attempt["findings"] = null;
  const env = await createWorkingEnvironment({
    stdlib: [documents(), spreadsheets(), slides()],
    onPresent(file) {
      if (file.path === output) findings = file.findings.map(({ message }) => message);
    },
  });
  try {
    for (const name of task.inputs) await env.mount(await inputFor(seed, name), `/inbox/${name}`);
    const meter = metered(model, caps);
    const store = new MemoryStore(task.name);
    const agent = new Glove({
      store,
      model: meter.model,
      displayManager: new Displaymanager(),
      systemPrompt: SYSTEM_PROMPT,
      serverMode: true,
      compaction_config: {
        compaction_instructions: "Keep the request, the facts found, the files made and what each script does.",
        // Glove compacts by tokens spent, not by the context's size, which would cut into a task after a few turns.
        compaction_context_limit: Number.MAX_SAFE_INTEGER,
        // The meter ends the attempt, so Glove's own limit must lie beyond it.
        max_turns: caps.turns + 1,
      },
    }).build();
    await mountWorkingEnvironment(agent, { env }).processRequest(messageFor(task, "/inbox/", "/out/"));

    const messages = await store.getMessages();
    const results = messages.flatMap((message) => message.tool_results ?? []);
    const erroredCalls = results.filter(({ result }) => result.status !== "success").length;
    const [file] = await env.export(output);
    return { ...meter.usage, bytes: file?.bytes, erroredCalls, findings, messages };
  } finally {
    await env.close();
  }
}
