import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { seeded } from "../support/random.js";
import { startHost } from "./support/hosts.js";
import { KINDS, LONG, textsOf, useStores } from "./support/stores.js";

const fresh = useStores();

describe.each(KINDS)("processes on the %s store", (kind) => {
  const racers = LONG ? 16 : 4;

  test(`${racers} that each save 10 times at once lose nothing`, { timeout: 600_000 }, async (context) => {
    const place = await fresh(kind, context);
    const names = Array.from({ length: racers }, (_, n) => `p${n}`);
    const hosts = names.map((name) => startHost("racer", place, "w", name));
    await Promise.all(hosts.map(({ started }) => started));
    for (const { child } of hosts) child.stdin.end();
    for (const { ended } of hosts) expect(await ended).toEqual({ code: 0, stderr: "" });

    const workspace = await place.open();
    const texts = await textsOf(workspace.fs);
    for (const name of names) for (let n = 0; n < 10; n++) expect(texts[`/${name}/${n}`]).toBe(`${name} ${n}`);
    const shared = (await workspace.fs.files()).filter((path) => path.startsWith("/shared."));
    const versions = await Promise.all(
      shared.map(async (path) => Buffer.from(await workspace.fs.read(path)).toString()),
    );
    expect(versions.sort()).toEqual(names.sort());
    expect((await workspace.verify()).problems).toEqual([]);
  });

  test("one that ends without flushing has saved", async (context) => {
    const place = await fresh(kind, context);
    expect(await startHost("leaver", place, "w", "bye").ended).toEqual({ code: 0, stderr: "" });
    expect(await textsOf((await place.open()).fs)).toEqual({ "/last.txt": "bye" });
  });

  test("one that is killed at any moment leaves a whole workspace", { timeout: 1_800_000 }, async (context) => {
    const place = await fresh(kind, context);
    const lanes = LONG ? ["flusher", "idler", "idler", "idler"] : ["flusher"];
    const killRepeatedly = async (role, lane) => {
      const random = seeded(lane + 1);
      for (let kill = 0, last = 0; kill < (LONG ? 50 : 3); kill++) {
        // Verifying reads every version, so one workspace for all the kills would take quadratic time.
        const id = `w${lane}-${Math.floor(kill / 5)}`;
        if (kill % 5 === 0) last = 0;
        const host = startHost(role, place, id, last + 1);
        await host.started;
        await sleep(random() * (role === "idler" ? 4000 : LONG ? 2000 : 400));
        host.child.kill("SIGKILL");
        expect(await host.ended).toEqual({ code: null, stderr: "" });

        const workspace = await place.open(id);
        const texts = await textsOf(workspace.fs);
        const reached = Number.parseInt(texts["/left"] ?? "0", 10);
        expect(reached).toBeGreaterThanOrEqual(last);
        last = reached;
        const steps = Array.from({ length: last }, (_, n) => [`/steps/${n + 1}`, `${n + 1} `.repeat(500)]);
        const newest = steps.at(-1)?.[1];
        expect(texts).toEqual({ "/left": newest, "/right": newest, ...Object.fromEntries(steps) });
        expect((await workspace.verify()).problems).toEqual([]);
        const unsaved = host.said.filter(([, step]) => Number(step) > last);
        expect(unsaved.filter(([word]) => word === "saved")).toEqual([]);
        await workspace.close();
      }
    };
    await Promise.all(lanes.map(killRepeatedly));
  });
});
