// Three conversations take turns at one workspace, in an order that comes from a seed, and now and then are killed.
// Each change adds a token that appears nowhere else, so that any loss can be named.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { rounds } from "../support/fuzz.js";
import { seeded } from "../support/random.js";
import { inFoundryData, inStore, openMessage } from "./support/conversations.js";
import { copyFixture } from "./support/fixtures.js";
import { useStores } from "./support/stores.js";

const fresh = useStores();
beforeEach(() => void vi.spyOn(process, "emitWarning").mockImplementation(() => {}));
afterEach(() => void vi.restoreAllMocks());

const [LOG, NOTES, PAY] = ["/memory/log.md", "/memory/notes.md", "/hr/pay.csv"];
const FENCE = [{ path: PAY, access: "none" }];
const APPEND = `import { appendFile } from "env:fs"; export default ({ path, line }) => appendFile(path, line);`;
const STEPS = 70;

const tokensIn = (text: string): string[] => text.match(/<[^>]+>/g) ?? [];

async function simulate(storage, seed: number) {
  const random = seeded(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const acknowledged = new Map<string, string>();
  const withdrawn = new Set<string>();
  const uploads = new Map<string, string>();
  const counts = { kills: 0, rewinds: 0, uploads: 0, conflicts: 0 };
  let count = 0;

  const first = await openMessage(storage, "setup");
  for (const path of [LOG, NOTES, PAY]) await first.env.fs.writeFile(path, `one <setup ${count++}>\ntwo\n`);
  await first.env.fs.writeFile("/scripts/append.js", APPEND);
  await first.close();

  const conversations = ["ann", "bob", "cat"].map((name) => {
    const isFenced = name === "cat";
    const heard: string[] = [];
    let message: Awaited<ReturnType<typeof openMessage>> | undefined;
    /** A process loads the workspace some time before its attachments land. */
    let loaded: object | undefined;
    let unsaved: Array<[token: string, path: string]> = [];
    /** What the model has in its context. */
    let read: { path: string; text: string } | undefined;

    const anyPath = () => pick(isFenced ? [LOG, NOTES] : [LOG, NOTES, PAY]);
    async function add(path, change: (token: string) => Promise<boolean>) {
      const token = `<${name} ${count++}${path === PAY ? " secret" : ""}>`;
      if (read?.path === path) read = undefined;
      if (await change(token)) unsaved.push([token, path]);
    }
    async function visibleTokens() {
      const paths = isFenced ? [LOG, NOTES] : [LOG, NOTES, PAY];
      // Not through the environment, since that would count as the model's reading them.
      const bytesAt = async (path) => (await message.filesystem.open(path)).content.bytes();
      const texts = await Promise.all(paths.map((path) => bytesAt(path).catch(() => Buffer.alloc(0))));
      return tokensIn(Buffer.concat(texts).toString());
    }
    async function rewind(verb, input) {
      const before = await visibleTokens();
      if (await message.call(verb, input)) counts.rewinds++;
      const after = await visibleTokens();
      for (const token of before.filter((one) => !after.includes(one))) {
        expect(token, "rewound another's work").toContain(name);
        withdrawn.add(token);
      }
      read = undefined;
    }
    async function save() {
      await message.keeper.flush();
      for (const [token, path] of unsaved.splice(0)) acknowledged.set(token, path);
    }
    async function end(isKilled = false) {
      if (isKilled) message.killAfter(Math.floor(random() * 4));
      await (isKilled ? save().catch(() => counts.kills++) : save());
      await message.close().catch((error) => isKilled || Promise.reject(error));
      heard.push(...message.replies);
      [message, read, unsaved] = [undefined, undefined, []];
    }
    const append = (path = anyPath()) =>
      add(path, (token) => message.call("write_file", { path, content: `${token}\n`, append: true }));
    /** Reads a file, or writes back what was read some steps ago, with a line added or amended. */
    async function rewrite() {
      if (!read) {
        const path = pick(isFenced ? [NOTES] : [NOTES, PAY]);
        read = { path, text: await message.env.fs.readFile(path) };
        return;
      }
      if (random() < 0.5) await message.refresh();
      const { path, text } = read;
      const lines = text.split("\n");
      const [at, joint] = random() < 0.6 ? [0, " "] : [Math.floor(random() * (lines.length - 1)), "\n"];
      await add(path, (token) => {
        const content = lines.with(at, `${lines[at]}${joint}${token}`).join("\n");
        return message.call("write_file", { path, content });
      });
    }
    const rewriteAtOnce = () => rewrite().then(rewrite);
    const actions = [
      ...[rewriteAtOnce, rewriteAtOnce, rewriteAtOnce],
      ...[append, rewrite, rewrite, rewrite, rewrite, save, save, save, end, () => end(true), () => message.refresh()],
      (path = anyPath()) =>
        add(path, (token) =>
          message.call("run_script", { path: "/scripts/append.js", args: { path, line: `${token}\n` } }),
        ),
      () => add(NOTES, (token) => message.call("edit_file", { path: NOTES, old_str: "two", new_str: `two ${token}` })),
      () => rewind(pick(["undo", "undo", "redo"]), { path: anyPath() }),
      () => message.call("checkpoint", { action: "fork", name: "safe" }),
      () => rewind("checkpoint", { action: "restore", name: "safe" }),
    ];

    async function begin(attachment?: string) {
      const found = loaded ?? (await storage());
      loaded = undefined;
      message = await openMessage(() => found, name, { rules: isFenced ? FENCE : [], attachment });
      if (!attachment) return;
      expect(uploads.has(message.upload), "two uploads have one path").toBe(false);
      uploads.set(message.upload, attachment);
      counts.uploads++;
    }
    return {
      ...{ name, isFenced, heard },
      async step() {
        if (message) await pick(actions)();
        else if (loaded) await begin(random() < 0.5 ? `upload ${count++}` : undefined);
        else loaded = await storage();
      },
      async end() {
        if (loaded) await begin();
        if (message) await end();
      },
      async lookRound() {
        await begin();
        await message.call("grep", { pattern: "secret", path: "/" });
        await message.call("read_file", { path: "/.env/orientation.md" });
        await message.call("diff", { path: "/", checkpoint: "safe" });
        await end();
      },
    };
  });

  try {
    for (let step = 0; step < STEPS; step++) await pick(conversations).step();
  } finally {
    for (const { end } of conversations) await end();
  }
  for (const { lookRound } of conversations) await lookRound();

  const last = await openMessage(storage, "audit");
  const files = new Map<string, string>();
  for (const path of await last.filesystem.files()) files.set(path, await last.env.fs.readFile(path));
  await last.close();
  const copies = [...files.keys()].filter((path) => path.includes(".conflict-"));
  for (const [token, path] of acknowledged) {
    const places = [path, ...copies.filter((copy) => copy.replace(/\.conflict-\w+/, "") === path)];
    expect(withdrawn.has(token) || places.some((at) => files.get(at).includes(token)), `${token} was lost`).toBe(true);
  }
  const logged = tokensIn(files.get(LOG));
  expect(logged, "a line was logged twice").toEqual([...new Set(logged)]);
  for (const [path, text] of uploads) expect(files.get(path), "an upload was replaced").toBe(text);
  for (const { name, isFenced, heard } of conversations) {
    if (isFenced) expect(heard.join("\n"), "the fence leaked").not.toMatch(/secret>|pay\./);
    for (const copy of copies.filter((path) => !isFenced || !path.startsWith("/hr"))) {
      expect(heard.join("\n"), `${name} was not told`).toContain(`kept as ${copy}`);
    }
  }
  return { ...counts, conflicts: copies.length, acknowledged: acknowledged.size };
}

const STORAGES = {
  "a directory": async (context) => inStore(await fresh("directory", context)),
  "a directory in format 1": async (context) =>
    inStore(await copyFixture("format-1-history", await fresh("directory", context))),
  S3: async (context) => inStore(await fresh("s3", context)),
  "Foundry's data adapter": async () => inFoundryData(),
  "cachedRemote on a directory": async (context) => inStore(await fresh("directory", context), { remoteMemory: true }),
  "cachedRemote on S3": async (context) => inStore(await fresh("s3", context), { remoteMemory: true }),
};

test.for(Object.keys(STORAGES))(
  "conversations on %s lose and leak nothing",
  { timeout: 3_600_000 },
  async (kind, context) => {
    const totals: Record<string, number> = {};
    const start = Object.keys(STORAGES).indexOf(kind) * 1000;
    for (let seed = start + 1; seed <= start + rounds(1, 40); seed++) {
      const counts = await simulate(await STORAGES[kind](context), seed).catch((cause) => {
        throw new Error(`schedule ${seed} failed: ${cause.message}`, { cause });
      });
      for (const [name, count] of Object.entries(counts)) totals[name] = (totals[name] ?? 0) + count;
    }
    expect(totals.acknowledged).toBeGreaterThan(0);
    if (rounds(0, 1)) console.log(kind, totals);
  },
);

/** Each takes an open message, reaches the class that holds one rule, and takes the rule out. */
const WEAKENINGS = {
  "a refresh moves a write's base": [
    /was lost/,
    ({ keeper }) => {
      const replica = Object.getPrototypeOf(keeper.replica);
      const { advance } = replica;
      vi.spyOn(replica, "advance").mockImplementation(function (tree, latest, ignored) {
        return advance.call(this, tree, latest, ignored, false);
      });
    },
  ],
  "an attachment's path is not claimed": [
    /upload/,
    ({ keeper }) => vi.spyOn(Object.getPrototypeOf(keeper), "claim").mockResolvedValue(true),
  ],
  "anyone's work is rewound": [
    /another's work/,
    ({ keeper }) => vi.spyOn(Object.getPrototypeOf(keeper.writer.conversation), "owns").mockReturnValue(true),
  ],
  "a conflict's copy is not fenced": [
    /leaked/,
    ({ filesystem }) =>
      vi.spyOn(Object.getPrototypeOf(filesystem.policy), "verdictAt").mockImplementation(function (path) {
        return this.ruleFor(path);
      }),
  ],
} as const;

test.for(Object.keys(WEAKENINGS))("the simulation fails when %s", async (rule, context) => {
  const [failure, weaken] = WEAKENINGS[rule];
  const storage = () => STORAGES[rule.includes("refresh") ? "a directory" : "Foundry's data adapter"](context);
  const probe = await openMessage(await storage(), "probe");
  await weaken(probe);
  await probe.close();
  const schedules = async () => {
    for (let seed = 1; seed <= 40; seed++) await simulate(await storage(), seed);
  };
  await expect(schedules()).rejects.toThrow(failure);
});
