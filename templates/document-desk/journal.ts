import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { MemoryStore, type Message } from "glove-core";

/** A list that outlives the process, as one line of JSON for each entry. */
export class Journal<Entry> {
  readonly entries: Entry[] = [];

  constructor(private readonly file: string) {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    for (const line of existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : []) {
      try {
        this.entries.push(JSON.parse(line));
      } catch {
        console.warn(`A line of ${file} was cut short, and is left out.`);
      }
    }
  }

  add(entry: Entry): void {
    // The line break comes first, so that a line which a crash cut short can't spoil the next.
    appendFileSync(this.file, `\n${JSON.stringify(entry)}`);
    this.entries.push(entry);
  }
}

/** What the model remembers of the conversation. */
export class JournalStore extends MemoryStore {
  constructor(private readonly journal: Journal<Message>) {
    super("desk");
  }

  override async getMessages(): Promise<Message[]> {
    return this.journal.entries;
  }

  override async appendMessages(messages: Message[]): Promise<void> {
    for (const message of messages) this.journal.add(message);
  }
}
