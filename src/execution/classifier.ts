import * as z from "zod/mini";
import { askModel } from "../net/abort.js";
import { settleLimits } from "../support/options.js";
import { dataOf, inputsOf, linkedOperation, OperationError, OperationScope } from "./operation.js";
import type { ExecutionAdapter } from "./types.js";

const question = z.strictObject({
  type: z.enum(["noul", "choice", "score"]),
  instructions: z.string(),
  criteria: z.optional(z.unknown()),
});

export interface ClassifierQuestion {
  /** `noul` is a yes or no. */
  type: "noul" | "choice" | "score";
  instructions: string;
  criteria?: unknown;
}

export interface ClassifierOptions {
  classifier: {
    classify(
      request: { state: unknown; questions: Record<string, ClassifierQuestion> },
      options: { signal: AbortSignal },
    ): Promise<{ model: string; answers: Record<string, unknown> }>;
  };
  /** The new operation's name. Default `judge`. */
  name?: string | undefined;
  /** The operation that reads the page. Default `observe`. */
  observe?: string | undefined;
  /** Makes what the classifier is shown from that operation's data. By default it is shown all of it. */
  state?: ((observation: unknown) => unknown) | undefined;
  /** Default 100,000. */
  maxStateChars?: number | undefined;
}

/** An answer's numbers and booleans, and of its text only what the question offered. The rest may quote the page. */
function typedPart(answer: unknown, offered: ReadonlySet<unknown>): unknown {
  if (typeof answer === "string") return offered.has(answer) ? answer : undefined;
  if (typeof answer !== "object" || answer === null) return answer;
  if (Array.isArray(answer)) return answer.map((item) => typedPart(item, offered) ?? null);
  const fields = Object.entries(answer)
    .filter(([key]) => offered.has(key) || /^\w{1,24}$/.test(key))
    .map(([key, value]) => [key, typedPart(value, offered)]);
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}

function wordsOf(asked: ClassifierQuestion): Set<unknown> {
  const words = new Set<unknown>();
  JSON.stringify(asked, (key, value: unknown) => words.add(key).add(value) && value);
  return words;
}

/**
 * Adds `judge` to a browser: it answers questions about a page, and gives the model none of the page.
 *
 * @example
 * mountBrowser(agent, { adapter: withClassifier(localBrowser({ allowedDomains: ["*"] }), { classifier }) });
 */
export function withClassifier(adapter: ExecutionAdapter, options: ClassifierOptions): ExecutionAdapter {
  const { maxStateChars } = settleLimits("withClassifier", options, {
    limits: { maxStateChars: 100_000 },
    others: ["classifier", "name", "observe", "state"],
  });
  const { classifier, name = "judge", observe = "observe", state = (observation) => observation } = options;
  const observer = adapter.operations.find((each) => each.name === observe);
  if (typeof classifier?.classify !== "function") throw new TypeError("withClassifier: classifier has no classify()");
  if (!observer) throw new TypeError(`withClassifier: ${adapter.name} has no operation "${observe}"`);
  if (adapter.operations.some((each) => each.name === name)) {
    throw new TypeError(`withClassifier: ${adapter.name} already has "${name}". Pass another name.`);
  }
  const scope = new OperationScope();
  const judge = linkedOperation(scope, {
    name,
    description:
      "Answers questions about the page without showing it to you, by id. noul is yes or no; for a choice or score, criteria lists the options.",
    input: { sessionId: z.string(), questions: z.record(z.string(), question), mode: z.optional(z.string()) },
    async run({ questions, ...page }, { signal }) {
      const whole = inputsOf(observer).includes("maxChars") && { maxChars: maxStateChars };
      const seen = await state(dataOf(await observer.execute({ ...page, ...whole }, { signal })));
      const text = typeof seen === "string" ? seen : (JSON.stringify(seen) ?? "");
      const request = { state: text.length > maxStateChars ? text.slice(0, maxStateChars) : seen, questions };
      try {
        const { model, answers } = await askModel("the classifier", signal, (signal) =>
          classifier.classify(request, { signal }),
        );
        const typed = Object.entries(questions).map(([id, asked]) => [id, typedPart(answers[id], wordsOf(asked))]);
        return { model, answers: Object.fromEntries(typed) };
      } catch {
        // Its message may quote the page.
        throw new OperationError("classifier_failed", `the classifier gave no answer. Try again, or use ${observe}.`);
      }
    },
  });
  return {
    name: adapter.name,
    operations: [...adapter.operations, judge],
    resourceIds: () => adapter.resourceIds(),
    uncertainCreations: () => adapter.uncertainCreations(),
    close() {
      void scope.close();
      return adapter.close();
    },
  };
}
