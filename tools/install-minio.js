// Installs the S3 server that the tests run against into .tools/, if it is missing and micromamba is here.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const prefix = fileURLToPath(new URL("../.tools/minio", import.meta.url));

/** @type {(program: string) => boolean} */
const runs = (program) => spawnSync(program, ["--version"]).status === 0;

if (!existsSync(`${prefix}/bin/minio`) && !runs("minio")) {
  const create = ["create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "-c", "conda-forge"];
  const installed =
    runs("micromamba") && spawnSync("micromamba", [...create, "minio-server"], { stdio: "inherit" }).status === 0;
  // The tests that need it skip and say so, and in CI a skipped test fails.
  if (!installed) console.warn("MinIO is not installed, so the S3 tests will skip. Put minio on the PATH to run them.");
}
