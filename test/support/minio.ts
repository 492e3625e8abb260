import { existsSync, mkdtempSync, rmSync, statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, type TestContext } from "vitest";
import { startMinio } from "../persistence/support/minio-server.js";

const MEMORY = "/dev/shm";
/** MinIO syncs several files for each object, so it is kept off the disk where memory has 4 GB to spare. */
const SCRATCH = existsSync(MEMORY) && statfsSync(MEMORY).bavail > 2 ** 20 ? MEMORY : tmpdir();

/**
 * Call it at the top of a test file. The function that it returns gives a bucket on a loopback MinIO, which starts
 * at the first call and stops when the file ends. Without MinIO, it skips the test.
 */
export function useMinio() {
  let dir: string | undefined;
  let server: ReturnType<typeof startMinio> | undefined;
  afterAll(async () => {
    await (await server?.catch(() => undefined))?.stop();
    if (dir) rmSync(dir, { recursive: true, force: true });
  });
  return async (context: TestContext) => {
    dir ??= mkdtempSync(join(SCRATCH, "workbench-minio-"));
    server ??= startMinio(dir);
    const { spec } = await server.catch((error) =>
      error.code === "ENOENT" ? context.skip("needs minio") : Promise.reject(error),
    );
    return spec;
  };
}
