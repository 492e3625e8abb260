import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { listWorkspaces, openWorkspace } from "foundry-workbench/persistence";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { seeded } from "../support/random.js";
import { tempDir } from "../support/temp.js";
import { startHost } from "./support/hosts.js";
import { clientThat, LONG, placeAt, proxyTo, textsOf, useStores, writeTexts } from "./support/stores.js";

const fresh = useStores();
const isSwap = ({ method, url }) => method === "PUT" && url.includes("/head?");

// The SDK's waits between tries and ours are random shares of a maximum, so this shortens both.
beforeEach(() => {
  const random = seeded(5);
  vi.spyOn(Math, "random").mockImplementation(() => random() / 20);
});
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

async function proxied(context) {
  const direct = await fresh("s3", context);
  const proxy = await proxyTo(direct.spec);
  return { direct, proxy, place: placeAt(proxy.spec) };
}

function firstOnly(matches, fault) {
  let seen = 0;
  return (request) => {
    if (!matches(request) || seen++ > 0) return undefined;
    if (fault === "stall") vi.advanceTimersByTime(16_000);
    return fault;
  };
}

test.for(["lose-reply", 409, 503, "stall"] as const)(
  "a save lands once through %s at the head",
  async (fault, context) => {
    const { proxy, place, direct } = await proxied(context);
    if (fault === "stall") vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
    const workspace = await place.open();
    const notices: unknown[] = [];
    workspace.onNotice((notice) => notices.push(notice));
    for (const text of ["created", "changed"]) {
      proxy.fault = firstOnly(isSwap, fault);
      await writeTexts(workspace.fs, { "/a": text });
      await workspace.flush();
    }
    expect(notices).toEqual([1, 2].map((version) => ({ type: "saved", version, changed: 1 })));
    expect(await textsOf((await direct.open()).fs)).toEqual({ "/a": "changed" });
  },
);

test("a background save that fails is reported, and doesn't conflict with itself if it had landed", async (context) => {
  const { proxy, place, direct } = await proxied(context);
  const workspace = await place.open();
  let down = false;
  proxy.fault = (request) => {
    if (down) return 503;
    down = isSwap(request);
    return down ? "lose-reply" : undefined;
  };
  const notice = new Promise((resolve) => workspace.onNotice(resolve));
  await writeTexts(workspace.fs, { "/a": "1", "/brief": "here" });
  expect(await notice).toEqual({ type: "failed", message: expect.stringContaining("503 SlowDown") });
  await writeTexts(workspace.fs, { "/a": "2" });
  await workspace.fs.rm("/brief");
  proxy.fault = () => undefined;
  await workspace.flush();
  expect(await textsOf((await direct.open()).fs)).toEqual({ "/a": "2" });
});

test("a refusal, a missing bucket or silence is an error, never an empty workspace", async (context) => {
  const { proxy, place, direct } = await proxied(context);
  const { client } = direct.spec;
  const wrongKey = { ...client, credentials: { ...client.credentials, secretAccessKey: "wrong-secret" } };
  await expect(placeAt({ ...direct.spec, client: wrongKey }).open()).rejects.toMatchObject({ code: "denied" });
  await expect(placeAt({ ...direct.spec, bucket: "absent" }).open()).rejects.toMatchObject({ code: "no_bucket" });
  proxy.fault = () => 403;
  await expect(place.open()).rejects.toThrow(/403 AccessDenied.*s3:ListBucket/);
  proxy.fault = () => "stall";
  await expect(placeAt({ ...proxy.spec, requestTimeoutMs: 50 }).open()).rejects.toThrow("no reply for 50 ms");
});

test("the SDK that we bundle finds a profile's credentials, region and endpoint", async (context) => {
  const direct = await fresh("s3", context);
  const { endpoint, region, credentials } = direct.spec.client;
  const file = join(tempDir(), "config");
  const keys = `aws_access_key_id = ${credentials.accessKeyId}\naws_secret_access_key = ${credentials.secretAccessKey}`;
  writeFileSync(file, `[profile ours]\nregion = ${region}\n${keys}\n`);
  const env = {
    ...{ AWS_CONFIG_FILE: file, AWS_SHARED_CREDENTIALS_FILE: `${file}.absent`, AWS_PROFILE: "ours" },
    ...{ AWS_ENDPOINT_URL: endpoint, AWS_EC2_METADATA_DISABLED: "true" },
  };
  const place = { spec: { ...direct.spec, client: { forcePathStyle: true } } };
  expect(await startHost("leaver", place, "w", "hello", env).ended).toEqual({ code: 0, stderr: "" });
  expect(await textsOf((await direct.open()).fs)).toEqual({ "/last.txt": "hello" });
});

test("a long history is read many commits at a time, in about one request for each", async (context) => {
  const { proxy, place, direct } = await proxied(context);
  const writer = await direct.open();
  for (let n = 0; n < 24; n++) {
    await writeTexts(writer.fs, { [`/${n}`]: `${n}`.repeat(5000) });
    await writer.flush();
  }
  const store: any = place.store();
  const reader = await openWorkspace(store, "w");
  const [read, inFlight] = [store.read.bind(store), { now: 0, most: 0 }];
  store.read = (...args) => {
    inFlight.most = Math.max(inFlight.most, ++inFlight.now);
    return read(...args).finally(() => inFlight.now--);
  };
  proxy.reset();
  expect((await reader.versions()).map(({ written }) => written[0])).toEqual(
    Array.from({ length: 24 }, (_, n) => `/${23 - n}`),
  );
  expect([inFlight.most, proxy.requests.length]).toEqual([20, 25]);
  await reader.close();
});

test.for([["IfMatch"], ["IfNoneMatch"]])("a server that ignores %s is refused", async ([condition], context) => {
  const direct = await fresh("s3", context);
  const client = await clientThat(direct.spec, ({ input }) => delete input[condition]);
  const workspace = await placeAt({ ...direct.spec, client }).open();
  await writeTexts(workspace.fs, { "/a": "a" });
  await expect(workspace.flush()).rejects.toThrow("ignores conditional writes");
  expect(await listWorkspaces(direct.store())).toEqual([]);
});

test("a server is probed once, and again when the workspace moves to another", async (context) => {
  const { proxy, place, direct } = await proxied(context);
  const requestsToSave = async (at, text) => {
    const workspace = await at.open();
    await writeTexts(workspace.fs, { "/a": text });
    proxy.requests.length = 0;
    await workspace.close();
    return proxy.requests.length;
  };
  await requestsToSave(direct, "1");
  expect([await requestsToSave(place, "2"), await requestsToSave(place, "3")]).toEqual([7, 2]);
});

test("writers and a collector lose nothing through random faults", { timeout: 1_200_000 }, async (context) => {
  const { proxy, place, direct } = await proxied(context);
  const random = seeded(3);
  const faults = [409, 503, "lose-reply", "cut-body"];
  proxy.fault = () => (random() < 0.2 ? faults[Math.floor(random() * faults.length)] : undefined);
  const persisting = async (attempt) => {
    for (;;) {
      try {
        return await attempt();
      } catch (error: any) {
        if (error.code !== "unavailable") throw error;
      }
    }
  };
  const expected = {};
  const work = async (name) => {
    for (let message = 0; message < (LONG ? 60 : 4); message++) {
      const workspace = await persisting(() => place.open());
      workspace.onNotice(() => {});
      const texts = { [`/${name}/${message}`]: `${name} ${message}`, [`/${name}/latest`]: `text ${message % 3}` };
      Object.assign(expected, texts);
      await writeTexts(workspace.fs, texts);
      if (name === "collector") await persisting(() => workspace.collect({ retentionMs: 0 }));
      expect(Buffer.from(await persisting(() => workspace.fs.read(`/${name}/0`))).toString()).toBe(`${name} 0`);
      await persisting(() => workspace.close());
    }
  };
  await Promise.all(["one", "two", "collector"].map(work));
  const workspace = await direct.open();
  expect(await textsOf(workspace.fs)).toEqual(expected);
  expect((await workspace.verify()).problems).toEqual([]);
  if (LONG) console.log(`${proxy.requests.length} requests went through the proxy`);
});
