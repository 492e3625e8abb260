import { rm } from "node:fs/promises";
import { copyFonts } from "./build/fonts.js";
import { buildGuestBundles } from "./build/guest.js";
import { buildHost } from "./build/host.js";
import { buildMotionPlayer } from "./build/motion.js";
import { writeNotices } from "./build/notices.js";
import { buildRunner } from "./build/runner.js";
import { buildS3Sdk } from "./build/s3-sdk.js";
import { buildSharpLibrary } from "./build/sharp.js";

await rm("dist", { recursive: true, force: true });
const bundled = await Promise.all([
  buildHost(),
  buildRunner(),
  buildS3Sdk(),
  buildGuestBundles(),
  buildSharpLibrary(),
  buildMotionPlayer(),
]);
await writeNotices(bundled.flat());
await copyFonts();
