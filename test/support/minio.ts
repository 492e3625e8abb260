import { spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CreateBucketCommand, S3Client } from "@aws-sdk/client-s3";
import { afterAll, type TestContext, vi } from "vitest";

const INSTALLED = fileURLToPath(new URL("../../.tools/minio/bin/minio", import.meta.url));

/**
 * Call it at the top of a test file. The function that it returns gives a bucket on a loopback MinIO, which starts
 * at the first call and stops when the file ends. Without MinIO, it skips the test.
 */
export function useMinio() {
  let server: ReturnType<typeof start> | undefined;
  afterAll(async () => (await server)?.stop());
  return async (context: TestContext) => {
    const program = existsSync(INSTALLED) ? INSTALLED : "minio";
    if (!server && spawnSync(program, ["--version"]).status !== 0) context.skip("needs minio");
    server ??= start(program);
    const { bucket, client } = await server;
    return { bucket, client };
  };
}

async function start(program: string) {
  const dir = mkdtempSync(join(tmpdir(), "workbench-minio-"));
  const address = `127.0.0.1:${await freePort()}`;
  const credentials = { accessKeyId: "workbench", secretAccessKey: randomBytes(16).toString("hex") };
  const child = spawn(program, ["server", join(dir, "data"), "--address", address, "--quiet"], {
    stdio: "ignore",
    env: {
      PATH: process.env.PATH,
      HOME: dir,
      MINIO_ROOT_USER: credentials.accessKeyId,
      MINIO_ROOT_PASSWORD: credentials.secretAccessKey,
      MINIO_UPDATE: "off",
      MINIO_BROWSER: "off",
      MINIO_CALLHOME_ENABLE: "off",
    },
  });
  const exited = once(child, "exit");
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  const stop = async () => {
    kill();
    await exited;
    rmSync(dir, { recursive: true, force: true });
  };
  const bucket = "workbench";
  const client = { endpoint: `http://${address}`, region: "us-east-1", forcePathStyle: true, credentials };
  const admin = new S3Client(client);
  try {
    await vi.waitFor(() => admin.send(new CreateBucketCommand({ Bucket: bucket })), { timeout: 60_000, interval: 100 });
  } catch (error) {
    await stop();
    throw error;
  } finally {
    admin.destroy();
  }
  return { bucket, client, stop };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
