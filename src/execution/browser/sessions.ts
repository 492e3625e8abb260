import { randomUUID } from "node:crypto";
import { stripVTControlCharacters } from "node:util";
import { unlessAborted, withSignals } from "../../net/abort.js";
import { shown } from "../../support/options.js";
import { clip } from "../../support/wording.js";
import { OperationError } from "../operation.js";
import type { BrowserSettings, BrowsingSession } from "./session.js";

/** One adapter's open sessions. */
export class Sessions {
  private readonly all = new Map<string, BrowsingSession>();
  private readonly settings: BrowserSettings & { maxSessions: number };

  constructor(settings: BrowserSettings & { maxSessions: number }) {
    this.settings = settings;
  }

  ids(): string[] {
    return [...this.all].filter(([, session]) => session.isAlive).map(([id]) => id);
  }

  async open(options: Parameters<BrowsingSession["start"]>[0], signal: AbortSignal): Promise<string> {
    const { BrowsingSession } = await import("./session.js");
    if (this.ids().length >= this.settings.maxSessions) {
      throw new OperationError(
        "limit",
        `no more sessions can be open (maxSessions). Use or close ${this.ids().join(" or ")}.`,
      );
    }
    signal.throwIfAborted();
    const [id, session] = [`br-${randomUUID()}`, new BrowsingSession(this.settings)];
    this.all.set(id, session);
    try {
      await unlessAborted(session.start(options), signal);
      return id;
    } catch (error) {
      await this.close(id);
      throw plainly(error, "Chromium could not start. Tell the user. ");
    }
  }

  /** Works in a session. Nothing else can stop a page that is stuck, so a cancel or a timeout closes the session. */
  async use<Result>(
    id: string,
    signal: AbortSignal,
    work: (session: BrowsingSession) => Promise<Result>,
  ): Promise<Result> {
    const session = this.all.get(id);
    if (!session?.isAlive) {
      await this.close(id);
      throw new OperationError(
        "not_found",
        `there is no open session ${shown(id)}. Open: ${this.ids().join(", ") || "none"}.`,
      );
    }
    const { timeoutMs } = this.settings;
    const late = `it took longer than ${timeoutMs} ms (timeoutMs), so the session was closed. Open another.`;
    return withSignals([signal], async (controller) => {
      const timer = setTimeout(() => controller.abort(new OperationError("timeout", late)), timeoutMs);
      try {
        return await unlessAborted(work(session), controller.signal);
      } catch (error) {
        if (controller.signal.aborted) await this.close(id);
        throw plainly(error);
      } finally {
        clearTimeout(timer);
      }
    });
  }

  async close(id: string): Promise<void> {
    await this.all.get(id)?.close();
    this.all.delete(id);
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.all.keys()].map((id) => this.close(id)));
  }
}

/** An error of Playwright's without its call log and colours. Ours pass as they are. */
function plainly(error: unknown, lead = ""): unknown {
  if (!(error instanceof Error) || !/^\w+\.\w+: /.test(error.message)) return error;
  const [cause = ""] = stripVTControlCharacters(error.message).split(/\n(?:Call log:|\s+at )/);
  const lines = cause.split("\n").filter((line) => !line.startsWith("<launch"));
  return new OperationError(
    "failed",
    lead +
      clip(
        lines
          .join("\n")
          .replace(/^\S+ (Error: )?/, "")
          .trim(),
        1500,
      ),
  );
}
