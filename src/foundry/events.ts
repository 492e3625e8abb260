import { type EnvironmentOptions, tell } from "../environment/options.js";
import type { Assembly } from "./types.js";

/** Each event is a line on the run's stdout, so a script that prints in a loop is summed up. */
const PROGRESS_INTERVAL_MS = 250;

export type Emit = (name: string, data: Record<string, unknown>) => void;

/** Emits `workbench.<name>` with the Foundry run's id. */
export function emitterFor({ controls, runId }: Assembly): Emit {
  return (name, data) => tell((event) => controls.emit(event), { type: `workbench.${name}`, data: { runId, ...data } });
}

/** Options whose callbacks also emit. An event has names and sizes, and never what a file or a script says. */
export function withEvents(options: EnvironmentOptions, emit: Emit): EnvironmentOptions {
  const { onVerb, onSave, onPresent, execution } = options;
  const progress = { runId: "", characters: 0, at: 0 };
  return {
    ...options,
    onVerb(event) {
      emit("verb", { ...event });
      return onVerb?.(event);
    },
    onSave(notice) {
      const { type, ...data } = notice;
      emit(
        { saved: "save", conflict: "conflict", failed: "error" }[type],
        type === "failed" ? { stage: "save", ...data } : data,
      );
      return onSave?.(notice);
    },
    onPresent:
      onPresent &&
      (async (file) => {
        await onPresent(file);
        const { path, name, mediaType, size, findings, accepted } = file;
        emit("present", {
          path,
          name,
          mediaType,
          size,
          findings: findings.length,
          ...(accepted && { accepted }),
        });
      }),
    execution: {
      ...execution,
      onProgress(event) {
        if (event.runId !== progress.runId) Object.assign(progress, { runId: event.runId, characters: 0, at: 0 });
        progress.characters += event.text.length;
        if (Date.now() - progress.at >= PROGRESS_INTERVAL_MS) {
          progress.at = Date.now();
          emit("progress", {
            scriptRunId: event.runId,
            script: event.script,
            stream: event.stream,
            characters: progress.characters,
          });
        }
        return execution?.onProgress?.(event);
      },
      onWarning(message) {
        emit("warning", { message });
        return execution?.onWarning?.(message);
      },
    },
  };
}
