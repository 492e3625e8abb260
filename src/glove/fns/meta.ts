import { LINK_KINDS } from "../../vfs/meta/record.js";
import type { Link, Metadata, SearchOptions } from "../../vfs/meta/types.js";
import { type FnDefinition, PATH, type Parameter, SCOPE } from "./types.js";

const KIND: Parameter = { type: "string", enum: LINK_KINDS };
const META_SHAPE =
  "{ path: string, metadata: { summary?: string, tags: string[], links: { kind: string, id: string, relation?: string }[] }, " +
  "provenance: { source: string, actor: string, timestamp: string }[], createdAt: string, updatedAt: string }";

const meta: FnDefinition<{ path: string }> = {
  description: "A file's summary, tags, links and provenance, or null if it has none.",
  parameters: { path: PATH },
  required: ["path"],
  resultShape: `${META_SHAPE} | null`,
  needs: "meta",
  run: ({ path }, { tree }) => tree.getMeta(path),
};

const linksFor: FnDefinition<Pick<Link, "kind" | "id">> = {
  description: "The files that link to an entity, episode or resource.",
  parameters: { kind: KIND, id: { type: "string" } },
  required: ["kind", "id"],
  resultShape: "{ path: string, relation?: string }[]",
  needs: "meta",
  run: ({ kind, id }, { tree }) => tree.linksFor(kind, id),
};

const setMeta: FnDefinition<{ path: string } & Partial<Metadata>> = {
  description: "Set a file's summary, tags or links. What you leave out stays as it is.",
  parameters: {
    path: PATH,
    summary: { type: "string" },
    tags: { type: "array", items: { type: "string" } },
    links: {
      type: "array",
      items: {
        type: "object",
        properties: { kind: KIND, id: { type: "string" }, relation: { type: "string" } },
        required: ["kind", "id"],
      },
    },
  },
  required: ["path"],
  resultShape: META_SHAPE,
  needs: "meta",
  changes: true,
  async run({ path, ...patch }, { tree, provenance }) {
    await tree.setMeta(path, patch, provenance());
    return tree.getMeta(path);
  },
};

const search: FnDefinition<{ query: string } & SearchOptions> = {
  description: "Find the files that are most about something, best first.",
  parameters: {
    query: { type: "string" },
    path: SCOPE,
    limit: { type: "integer", minimum: 1, description: "Default 10" },
    recencyWeight: {
      type: "number",
      minimum: 0,
      maximum: 1,
      description: "How much to favour recent files. Default 0",
    },
  },
  required: ["query"],
  resultShape: "{ path: string, summary?: string, score: number, distance: number }[]",
  needs: "search",
  run: ({ query, ...options }, { tree }) => tree.searchSemantic(query, options),
};

export const META_FNS: Record<string, FnDefinition> = { meta, links_for: linksFor, set_meta: setMeta, search };
