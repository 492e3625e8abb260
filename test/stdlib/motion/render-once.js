import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { MOTION_LIMITS, motion } from "foundry-workbench/stdlib";
import { createAdapterTestEnv } from "foundry-workbench/testing";

/** Renders the test scene in every format, and gives the hash of each output. */
export async function renderOnce() {
  const { env, fs, script } = await createAdapterTestEnv(motion(), { limits: MOTION_LIMITS });
  await fs.writeFile("/scenes/a.jsx", readFileSync(new URL("./scene.jsx", import.meta.url)));
  await script(`import { render } from "env:motion";
  export default async function () {
    const options = { width: 200, height: 120, fps: 5, durationSeconds: 1, keepFrames: true };
    for (const format of ["mp4", "webm", "gif"]) await render("/scenes/a.jsx", "/out/a." + format, options);
  }`);
  const hashes = {};
  for (const path of await fs.glob("/out/**")) {
    hashes[path] = createHash("sha256")
      .update(await fs.readBytes(path))
      .digest("hex");
  }
  await env.close();
  return hashes;
}
