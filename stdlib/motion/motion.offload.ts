import { readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { type FfmpegJob, inJob, tooLarge } from "../programs/ffmpeg/job.js";
import { encodeVideo } from "../programs/ffmpeg/video.js";
import type { Rendered } from "./api.js";
import type { MotionAnswer, RenderAttempt } from "./binding.js";
import { withBrowser } from "./browser.js";
import { film, frameName } from "./film.js";
import { reactModules, sceneModules } from "./modules.js";
import { planOf, type RenderPlan } from "./plan.js";
import { SceneSite } from "./site.js";

type Write = [path: string, bytes: Uint8Array];

const MAX_WARNINGS = 20;
/** A GIF counts in hundredths of a second, and browsers slow down a frame that lasts only one. */
const MAX_GIF_FPS = 50;
const STANDS_STILL = "Every frame is the same. Move things with useFrame(), useTime(), CSS animation or timers.";

async function frameFiles(job: FfmpegJob, { framesFolder, shots }: RenderPlan): Promise<Write[]> {
  const writes: Write[] = [];
  let room = job.limits.total.bytes;
  for (let number = 0; framesFolder && number < shots; number++) {
    const bytes = await readFile(join(job.folder, frameName(number)));
    room -= bytes.length;
    if (room < 0) throw tooLarge(job, "total");
    writes.push([posix.join(framesFolder, frameName(number)), bytes]);
  }
  return writes;
}

async function singleFile(job: FfmpegJob, { format, stage, crf }: RenderPlan): Promise<Uint8Array | undefined> {
  if (format === "") return undefined;
  if (format === "png") return readFile(join(job.folder, frameName(0)));
  const inputs = ["-framerate", `${stage.fps}`, "-i", "frame-%04d.png"];
  const graph = format === "gif" && stage.fps > MAX_GIF_FPS ? `[0:v]fps=${MAX_GIF_FPS}` : "[0:v]null";
  return (await encodeVideo(job, { inputs, graph, format, crf, fromPictures: true })).bytes;
}

export async function attempt(call: RenderAttempt): Promise<MotionAnswer> {
  const { settings, files, limits, spentMs } = call;
  const plan = planOf(call);
  const { modules, needs } = sceneModules(plan.scene, files);
  if (needs.length > 0) return { needs };
  Object.assign(modules, reactModules(settings.reactFrom));
  return inJob({ ...settings, limits }, async (job) => {
    job.deadline -= spentMs;
    const site = new SceneSite(plan.scene, files);
    const { moves, logged } = await withBrowser(settings, (browser) => film(browser, { plan, modules, site, job }));
    if (site.needs.size > 0) return { needs: [...site.needs] };

    const { output, format, shots, stage } = plan;
    const warnings = [...site.warnings].sort().slice(0, MAX_WARNINGS);
    if (shots > 1 && !moves) warnings.push(STANDS_STILL);
    const [bytes, frames] = [await singleFile(job, plan), await frameFiles(job, plan)];
    const result: Rendered = {
      path: output,
      width: stage.width,
      height: stage.height,
      frames: shots,
      ...(format !== "png" && { fps: stage.fps, durationSeconds: shots / stage.fps }),
      ...(bytes && { bytes: bytes.length }),
      ...(frames.length > 0 && { files: frames.map(([path]) => path) }),
      warnings,
    };
    return { result, writes: bytes ? [[output, bytes], ...frames] : frames, warnings: [...logged, ...warnings] };
  });
}
