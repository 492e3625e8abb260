import { fetchFiles } from "foundry-workbench/stdlib";
import { site } from "../../net/site.js";
import { withModule } from "../../support/module-calls.js";

/** `env:fetch` in an environment where every host is one mock. */
export async function fetching(handler?, { addresses = {}, limits = {}, ...options }: any = {}) {
  const mock = await site(handler, addresses);
  const adapter = fetchFiles({ allowedDomains: ["*"], timeoutMs: 100_000, ...mock.network, ...options });
  return { ...mock, adapter, ...(await withModule(adapter, {}, { limits: { runTimeoutMs: 110_000, ...limits } })) };
}

/** Answers `/307?to=URL` with that redirect, and anything else with a greeting. */
export function redirecting(request, response) {
  const { pathname, searchParams } = new URL(request.url, "http://a.test");
  if (!searchParams.has("to")) return response.end("hello");
  response.writeHead(Number(pathname.slice(1)), { location: searchParams.get("to") }).end("moved");
}
