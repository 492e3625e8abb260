import { StoreError } from "../errors.js";
import type { ObjectStore } from "./store.js";

const NO_SUCH_TAG = `"${"0".repeat(32)}"`;

/** So that a long-lived host doesn't try its server again for each new workspace. */
const passed = new WeakSet<ObjectStore>();

/** Some servers accept a write whose condition fails, which would lose saves in silence. `key` is scratch. */
export async function assertConditionalWrites(store: ObjectStore, key: string): Promise<void> {
  if (passed.has(store)) return;
  await store.put(key, Uint8Array.of(1));
  await Promise.all([store.swap(key, Uint8Array.of(2), null), store.swap(key, Uint8Array.of(3), NO_SUCH_TAG)]);
  const kept = await store.read(key);
  // A role that may not delete can still save. Collection removes the scratch object then.
  await store.delete(key).catch(() => {});
  if (kept?.[0] === 1) return void passed.add(store);
  throw new StoreError(
    `${store.location} ignores conditional writes (If-Match and If-None-Match), so overlapping saves would erase ` +
      "each other. Nothing was saved. Use a store that has them, such as Amazon S3 or MinIO.",
    "unsupported",
  );
}
