import type { Assembly, Upload } from "foundry-workbench";
import { z } from "zod";
import { getStream } from "./storage.js";

const Payload = z.object({ files: z.array(z.string()) });

/**
 * The files that a request names in `payload.files`. Your server puts each at `uploads/WORKSPACE/KEY` in the store
 * first. The workspace comes from the run, so a request can't name another workspace's file.
 */
export function uploadsOf({ request, workspaceId }: Assembly): Upload[] {
  // A schedule's or an event's payload has a shape of its own.
  const { payload } = request;
  if (typeof payload !== "object" || payload === null || !("files" in payload)) return [];
  return Payload.parse(payload).files.map((key) => ({
    name: key,
    async bytes() {
      const segments = [encodeURIComponent(workspaceId), ...key.split("/")];
      if (segments.some((segment) => /^\.{0,2}$|\\/.test(segment)))
        throw new Error(`a key is a relative path with no "..", got ${JSON.stringify(key)}`);
      return getStream(["uploads", ...segments].join("/"));
    },
  }));
}
