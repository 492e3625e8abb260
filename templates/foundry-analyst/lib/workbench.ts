import { fileURLToPath } from "node:url";
import { type Assembly, defineWorkingEnvironment, type Presentation, type Vfs } from "foundry-workbench";
import { charts, documents, images, render, slides, spreadsheets, sql } from "foundry-workbench/stdlib";
import { hostDirectory, inMemoryFs, mountFs, withAccess, withMeta } from "foundry-workbench/vfs";
import { visionModel } from "./models.js";
import { persistence, putStream } from "./storage.js";
import { uploadsOf } from "./uploads.js";

/** Enough to draw a Word file of 13 pages. The workbench's own default, 1,024, would let a script take the unit down. */
const DEFAULT_MEMORY_MB = 384;

/** What was saved is restored into `/`. The corpus ships with the application, and is never saved. */
function layeredTree(): Vfs {
  const corpus = hostDirectory(fileURLToPath(new URL("../corpus", import.meta.url)), { mode: "readonly" });
  const mounted = mountFs([
    { at: "/", fs: inMemoryFs() },
    { at: "/corpus", fs: corpus, access: "read" },
  ]);
  return withAccess(withMeta(mounted, { lexical: true }), {
    rules: [{ path: "/corpus", access: "read", note: "reference material; keep your own notes in /memory" }],
  });
}

/** Keeps the file as it was presented, and tells the run's observers where. Send it on from here if you prefer. */
async function deliver(
  { runId, controls }: Assembly,
  { name, size, stream, mediaType, caption }: Presentation,
): Promise<void> {
  const key = `deliveries/${encodeURIComponent(runId)}/${name}`;
  await putStream(key, size, stream());
  controls.emit({ type: "analyst.delivered", data: { key, mediaType, caption } });
}

export const workbench = defineWorkingEnvironment({
  persistence,
  attachments: uploadsOf,
  // The agent's `configure` gives the workbench's preamble in place of Foundry's.
  mount: { prime: false },
  options: ({ assembly }) => ({
    filesystem: layeredTree(),
    stdlib: [documents(), spreadsheets(), sql(), slides(), charts(), images(), render({ profilePoolSize: 1 })],
    execution: { memoryMb: Number(process.env.WORKBENCH_MEMORY_MB || DEFAULT_MEMORY_MB) },
    // The limit is wall time, and a unit may have only half a core.
    limits: { runTimeoutMs: 120_000 },
    vision: visionModel(),
    onPresent: (file) => deliver(assembly, file),
  }),
});
