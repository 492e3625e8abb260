import { PathError } from "foundry-workbench";
import type { ContentPart, Message, StoreAdapter, TokenConsumptionCounter } from "glove-core";
import { store } from "./storage.js";

interface Saved {
  messages: Message[];
  tokens: number;
  turns: number;
}

/** A conversation that outlives each run's process. Foundry runs one at a time in it, so there is one writer. */
export class Transcript implements StoreAdapter {
  private readonly key: string;
  private saved: Promise<Saved> | undefined;

  constructor(readonly identifier: string) {
    this.key = `transcripts/${encodeURIComponent(identifier)}.json`;
  }

  async getMessages(): Promise<Message[]> {
    return (await this.load()).messages;
  }

  async getTokenCount(): Promise<number> {
    return (await this.load()).tokens;
  }

  async getTurnCount(): Promise<number> {
    return (await this.load()).turns;
  }

  appendMessages(added: Message[]): Promise<void> {
    return this.update(({ messages }) => ({ messages: [...messages, ...added] }));
  }

  addTokens(used: TokenConsumptionCounter): Promise<void> {
    return this.update(({ tokens }) => ({ tokens: tokens + used.tokens_in + used.tokens_out }));
  }

  incrementTurn(): Promise<void> {
    return this.update(({ turns }) => ({ turns: turns + 1 }));
  }

  resetCounters(): Promise<void> {
    return this.update(() => ({ tokens: 0, turns: 0 }));
  }

  private load(): Promise<Saved> {
    this.saved ??= store.get(this.key).then(
      (bytes) => JSON.parse(Buffer.from(bytes).toString()),
      (error: unknown) => {
        if (error instanceof PathError && error.code === "not_found") return { messages: [], tokens: 0, turns: 0 };
        throw error;
      },
    );
    return this.saved;
  }

  private async update(change: (saved: Saved) => Partial<Saved>): Promise<void> {
    const saved = await this.load();
    Object.assign(saved, change(saved));
    const messages = saved.messages.map((message) => ({ ...message, content: message.content?.filter(hasNoBytes) }));
    await store.put(this.key, Buffer.from(JSON.stringify({ ...saved, messages })));
  }
}

/** The model sees a picture during the message that brought it. After that it has the picture's path in /inbox. */
function hasNoBytes(part: ContentPart): boolean {
  return part.source?.type !== "base64";
}
