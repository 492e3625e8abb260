import { join } from "node:path";
import { directoryPersistence, directoryStore, s3Persistence, s3Store } from "foundry-workbench/persistence";

const { DATA_DIR, WORKBENCH_BUCKET: bucket, AWS_ENDPOINT_URL: endpoint } = process.env;

export const dataDir = DATA_DIR || ".data";
const dir = join(dataDir, "workbench");
const client = endpoint ? { endpoint, forcePathStyle: true } : {};

/** One tree for each agent instance, across its conversations. */
export const persistence = bucket
  ? s3Persistence({ bucket, client, scope: "agent" })
  : directoryPersistence({ dir, scope: "agent" });

/** The same place, for transcripts, uploads and presented files. */
export const store = bucket ? s3Store({ bucket, client }) : directoryStore(dir);
