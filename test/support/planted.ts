import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { plain } from "./pictures.js";
import { tempDir } from "./temp.js";

export const MAGENTA = [255, 0, 255];

/** A magenta picture that nothing should reach: in a folder of the host, and on a loopback server that lists its requests. */
export async function plantPicture() {
  const dir = tempDir();
  const bytes = await plain(60, 60, "magenta").png().toBuffer();
  const path = join(dir, "planted.png");
  writeFileSync(path, bytes);
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.end(bytes);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { dir, path, bytes, requests, server, url: `http://127.0.0.1:${server.address().port}/planted.png` };
}
