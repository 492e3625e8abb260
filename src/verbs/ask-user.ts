import * as z from "zod/mini";
import type { HostCallbacks } from "./context.js";
import { fitted } from "./reply/spill.js";
import { defineVerb, someText, type Verb } from "./verb.js";

const input = z.strictObject({ question: someText, options: z.optional(z.array(z.string())) });

export function askUserVerb(ask: NonNullable<HostCallbacks["onAsk"]>): Verb<typeof input> {
  return defineVerb({
    name: "ask_user",
    description: "Ask the user what only they can tell you, and wait for the answer.",
    input,
    mutates: false,
    async run({ question, options }, call) {
      const answer = await ask(options?.length ? { question, options } : { question });
      if (typeof answer !== "string" || answer.trim() === "") {
        throw new Error("the user gave no answer. Go on with your best assumption, and say what you assumed.");
      }
      call.figures.noteAnswer(answer);
      return fitted(call, answer, "txt");
    },
  });
}
