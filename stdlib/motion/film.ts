import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Browser, BrowserContext } from "playwright-core";
import { type FfmpegJob, timeIsUp } from "../programs/ffmpeg/job.js";
import type { RenderPlan } from "./plan.js";
import type { SceneModules, SceneReport } from "./protocol.js";
import type { SceneSite } from "./site.js";

const PLAYER = new URL("./libraries/motion-player.js", import.meta.url);
const MAX_LOGGED_LINES = 20;
const MAX_MESSAGE_CHARACTERS = 1000;

export interface Shoot {
  plan: RenderPlan;
  modules: SceneModules;
  site: SceneSite;
  job: FfmpegJob;
}

export interface Footage {
  /** Whether any frame differs from the one before. */
  moves: boolean;
  logged: string[];
}

export function frameName(number: number): string {
  return `frame-${String(number).padStart(4, "0")}.png`;
}

async function shoot(context: BrowserContext, { plan, modules, site, job }: Shoot): Promise<Footage> {
  const { scene, stage, steps, shots } = plan;
  await context.route("**/*", (route) =>
    site.answer(route).catch((error: Error) => {
      site.warnings.add(error.message);
      return route.abort().catch(() => {});
    }),
  );
  const page = await context.newPage();
  await page.goto(site.url, { timeout: 0 });
  const devtools = await context.newCDPSession(page);
  const crashed = new Promise<never>((_, fail) =>
    page.on("crash", () => fail(new Error("the scene crashed the browser. It may need too much memory."))),
  );
  const evaluate = async (expression: string): Promise<unknown> => {
    const asking = devtools.send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true });
    const { result, exceptionDetails } = await Promise.race([asking, crashed]);
    if (exceptionDetails) throw new Error(`the scene broke its page: ${result.description?.slice(0, 200)}`);
    return result.value;
  };
  // CSS animations now move only when the player moves them.
  await devtools.send("Animation.setPlaybackRate", { playbackRate: 0 });
  if (stage.background === "transparent") {
    await devtools.send("Emulation.setDefaultBackgroundColorOverride", { color: { r: 0, g: 0, b: 0, a: 0 } });
  }
  await evaluate(await readFile(PLAYER, "utf8"));
  await evaluate(`workbenchPlayer.load(${JSON.stringify({ stage, scene, modules })})`);

  const footage: Footage = { moves: false, logged: [] };
  let last: string | undefined;
  for (const [at, frame] of steps.entries()) {
    const { error, blocked, logged } = (await evaluate(`workbenchPlayer.step(${frame})`)) as SceneReport;
    for (const address of blocked) site.refuse(String(address));
    const room = MAX_LOGGED_LINES - footage.logged.length;
    footage.logged.push(
      ...logged.slice(0, room).map((line) => `frame ${frame}: ${line}`.slice(0, MAX_MESSAGE_CHARACTERS)),
    );
    if (error && site.needs.size > 0) break;
    if (error) {
      const lines = [`the scene failed at frame ${frame}: ${error}`, ...site.warnings];
      throw new Error(lines.join("\n").slice(0, MAX_MESSAGE_CHARACTERS));
    }
    const number = at - (steps.length - shots);
    // Once a file is lacking, the rest is played only to learn of others.
    if (number < 0 || site.needs.size > 0) continue;
    const taking = devtools.send("Page.captureScreenshot", { format: "png", optimizeForSpeed: true });
    const { data } = await Promise.race([taking, crashed]);
    footage.moves ||= data !== (last ?? data);
    last = data;
    await writeFile(join(job.folder, frameName(number)), data, "base64");
  }
  return footage;
}

/** Plays a scene in a page that shares nothing with any other, and writes its frames into the job's folder. */
export async function film(browser: Browser, what: Shoot): Promise<Footage> {
  const { width, height } = what.plan.stage;
  const context = await browser.newContext({
    viewport: { width, height },
    locale: "en-US",
    timezoneId: "UTC",
    acceptDownloads: false,
  });
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, fail) => {
    timer = setTimeout(() => fail(timeIsUp(what.job)), what.job.deadline - performance.now());
  });
  try {
    return await Promise.race([shoot(context, what), late]);
  } finally {
    clearTimeout(timer);
    await context.close();
  }
}
