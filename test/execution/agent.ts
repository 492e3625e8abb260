import { scriptedModel } from "foundry-workbench/testing";
import { Displaymanager, Glove, MemoryStore } from "glove-core";

/** A real glove-core agent with a scripted model, and the events that it has sent. */
export function agentWith(script: any = []) {
  const [model, store, events] = [scriptedModel(script), new MemoryStore("test"), []];
  const agent: any = new Glove({
    ...{ store, model: model as any, displayManager: new Displaymanager(), systemPrompt: "Be brief." },
    compaction_config: { compaction_instructions: "Keep it all." },
  }).build();
  agent.addSubscriber({ record: async (...event) => void events.push(event) });
  return { agent, model, store, events };
}
