import { formatBytes } from "../support/sizes.js";
import { mediaTypeOf } from "../verbs/reply/media-types.js";
import { type Arrival, base64Of } from "./attachments.js";
import type { ContentPart } from "./types.js";

/** The kinds of picture that both Anthropic's and OpenAI's APIs take. */
const SEEN_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"];
/** Anthropic's limit on one picture. A larger one would fail this message, and every later one of the conversation. */
const MAX_PICTURE_BASE64 = 5 * 1024 * 1024;

type PromptInput = string | ContentPart[];

export interface PromptedAgent {
  processRequest?(input: never, ...rest: never[]): unknown;
}

/**
 * Makes an agent send the model each attachment's path in place of its bytes. This is done on the agent, not in a `run`
 * handler: Foundry resumes approvals and delivers events only when `defaultRun` is given the message unchanged.
 */
export function promptWithPaths(agent: PromptedAgent, arrivals: readonly Arrival[]): void {
  const process = agent.processRequest?.bind(agent);
  if (!process || arrivals.length === 0) return;
  const untold = new Set(arrivals);
  agent.processRequest = (input: PromptInput, ...rest: never[]) => {
    const given: ContentPart[] = typeof input === "string" ? [{ type: "text", text: input }] : input;
    const parts = given.flatMap((part) => {
      const arrival = [...untold, ...arrivals].find((each) => isSamePart(each.part, part));
      if (!arrival) return [part];
      untold.delete(arrival);
      return partsFor(arrival);
    });
    // Those that came by key, or that a handler left out of its own message.
    parts.push(...[...untold].map(noteFor));
    untold.clear();
    return process(parts as never, ...rest);
  };
}

/** Foundry gives the agent a copy of each part. */
function isSamePart(a: ContentPart | undefined, b: ContentPart): boolean {
  return (
    a?.type === b.type && a.name === b.name && a.source?.data === b.source?.data && a.source?.url === b.source?.url
  );
}

function partsFor(arrival: Arrival): ContentPart[] {
  const type = "path" in arrival ? arrival.pictureType : undefined;
  const data = type && SEEN_TYPES.includes(type) && arrival.part && base64Of(arrival.part);
  if (!data || data.length > MAX_PICTURE_BASE64) return [noteFor(arrival)];
  // Providers refuse `image/*`, a type that is not the picture's own, and some of them a `data:` URL.
  return [noteFor(arrival), { type: "image", source: { type: "base64", media_type: type, data } }];
}

function noteFor(arrival: Arrival): ContentPart {
  const text =
    "path" in arrival
      ? `[Attached: ${arrival.path} (${mediaTypeOf(arrival.path)}, ${formatBytes(arrival.size)})]`
      : `[The attachment ${arrival.name} did not arrive: ${arrival.error}]`;
  return { type: "text", text };
}
