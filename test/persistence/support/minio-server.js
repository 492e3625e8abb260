// Plain JavaScript, since the benchmark uses it too.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { get } from "node:http";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const INSTALLED = fileURLToPath(new URL("../../../.tools/minio/bin/minio", import.meta.url));
const BUCKET = "workbench";
const START_TIMEOUT_MS = 60_000;

const MINIO = existsSync(INSTALLED) ? INSTALLED : "minio";

/** Serves a folder on loopback, with one bucket. `spec` is the options for `s3Store`. */
export async function startMinio(dir) {
  const address = `127.0.0.1:${await freePort()}`;
  const credentials = { accessKeyId: "workbench", secretAccessKey: crypto.randomUUID() };
  // A folder in its data is a bucket.
  mkdirSync(join(dir, "data", BUCKET), { recursive: true });
  const child = spawn(MINIO, ["server", join(dir, "data"), "--address", address, "--quiet"], {
    stdio: "ignore",
    env: {
      PATH: process.env.PATH,
      HOME: dir,
      // It then starts and answers with a quarter less CPU.
      GOGC: "400",
      MINIO_API_ODIRECT: "off",
      MINIO_ROOT_USER: credentials.accessKeyId,
      MINIO_ROOT_PASSWORD: credentials.secretAccessKey,
      MINIO_UPDATE: "off",
      MINIO_BROWSER: "off",
      MINIO_CALLHOME_ENABLE: "off",
    },
  });
  const exited = once(child, "exit");
  await once(child, "spawn");
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  async function stop() {
    kill();
    await exited;
  }
  const endpoint = `http://${address}`;
  for (const deadline = Date.now() + START_TIMEOUT_MS; !(await isReady(endpoint)); await sleep(25)) {
    if (child.exitCode === null && Date.now() < deadline) continue;
    await stop();
    throw new Error(`MinIO did not start on ${address}`);
  }
  const client = { endpoint, region: "us-east-1", forcePathStyle: true, credentials };
  return { spec: { bucket: BUCKET, client }, stop };
}

function isReady(endpoint) {
  return once(get(`${endpoint}/minio/health/cluster`, { agent: false }), "response").then(
    ([response]) => response.resume().statusCode === 200,
    () => false,
  );
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
