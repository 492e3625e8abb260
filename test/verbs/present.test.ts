import { defineAdapter, fromSnapshot } from "foundry-workbench";
import { describe, expect, test } from "vitest";
import { open } from "../support/workbench.js";

async function presenting(options = {}) {
  const presented = [];
  return { presented, ...(await open({ onPresent: (file) => presented.push(file), ...options })) };
}

test("present hands over a copy of a file in /out, and nothing from elsewhere", async () => {
  const { fs, ok, refused, presented } = await presenting();
  await fs.writeFile("/tmp/a.md", "# Done");
  expect(await refused("present", { path: "/tmp/a.md", caption: "x" })).toMatch(
    /cp \{"from":"\/tmp\/a.md","to":"\/out\/a.md"\}/,
  );
  await fs.mv("/tmp/a.md", "/out/a.md");
  expect(await refused("present", { path: "/out/a.md", caption: " " })).toMatch(/caption must not be empty/);
  await ok("present", { path: "/out/a.md", caption: "The note" });
  expect(presented).toMatchObject([
    {
      path: "/out/a.md",
      name: "a.md",
      mediaType: "text/markdown",
      caption: "The note",
      findings: [],
      provenance: null,
    },
  ]);
  presented[0].bytes.fill(0);
  expect(await fs.readFile("/out/a.md")).toBe("# Done");
});

test("a delivery that fails is an error", async () => {
  const { fs, refused } = await open({ onPresent: () => Promise.reject(new Error("the mailbox is full")) });
  await fs.writeFile("/out/a.md", "x");
  expect(await refused("present", { path: "/out/a.md", caption: "x" })).toMatch(/not delivered: the mailbox is full/);
});

describe("findings", () => {
  const kinds = async ({ fs, ok }, name, content) => {
    await fs.writeFile(`/out/${name}`, content);
    return JSON.parse(await ok("describe", { path: `/out/${name}` })).findings.map(
      ({ kind, where }) => `${kind} at ${where}`,
    );
  };

  test.each([
    [
      "a.md",
      "ok\nRevenue: undefined",
      "leftover-undefined at line 2",
      "An undefined term, left undefined. `undefined`",
    ],
    ["a.txt", "Growth: $NaN%", "leftover-nan at line 1", "NaNoWriMo, Nan and NaN3"],
    ["a.csv", "a\n[object Object]", "leftover-object at line 2", "a\nobject Object"],
    [
      "a.html",
      "<p>Dear {{ name }}",
      "leftover-placeholder at line 1",
      "<p>{{1}, {2}}<script>x = `{{name}}` + undefined</script>",
    ],
    ["a.txt", " \n", "empty at the file", "0"],
    ["a.json", "{oops", "wont-open at the file", '{"a":1}'],
    ["a.pdf", "Just text", "wont-open at the file", "%PDF-1.7\0"],
    ["big.txt", `${"fine\n".repeat(60_000)}NaN`, "leftover-nan at line 60001", "fine\n".repeat(60_000)],
  ])(
    "case %#, in %s: the planted fault is caught and its near miss is not",
    async (name, planted, finding, nearMiss) => {
      const workbench = await open();
      expect(await kinds(workbench, name, planted)).toEqual([finding]);
      expect(await kinds(workbench, name, nearMiss)).toEqual([]);
    },
  );

  test.each([
    ["In JavaScript, 0/0 gives NaN, and a missing field is undefined.", 0],
    ['The function returns "undefined" for an empty list.', 0],
    ["We dropped 12 rows with NaN values.", 0],
    ["NaN stands for Not a Number.", 0],
    ["Treat null or undefined as empty.", 0],
    ["The average order value is NaN.", 1],
    ["Returns were between NaN and NaN", 1],
    ["Jobs in Python: NaN", 1],
    ["Jobs in Python grew NaN% this year.", 1],
    ["The function returns early. The top region is undefined.", 1],
    ["| NaN values | NaN |", 1],
    ['Customer "undefined" owes the most.', 1],
  ])("prose about a value is not a leftover: %j has %i", async (text, count) => {
    expect(await kinds(await open(), "a.md", text)).toHaveLength(count);
  });

  test("source code is not prose", async () => {
    expect(await kinds(await open(), "a.js", "let a = undefined")).toEqual([]);
  });

  test("they come with the run, and present refuses until they are accepted", async () => {
    const { ok, refused, save, presented } = await presenting();
    const path = await save('await fs.writeFile("/out/a.md", `Total: ${args.total}`)');
    expect(await ok("run_script", { path })).toMatch(
      /\/out\/a.md has 1 finding:\n- line 1: "undefined" is in the text/,
    );
    expect(await refused("present", { path: "/out/a.md", caption: "x", accept: " " })).toMatch(
      /not presented.*"accept"[\s\S]*- line 1/,
    );
    expect(presented).toEqual([]);
    await ok("present", { path: "/out/a.md", caption: "x", accept: "It quotes a bug report" });
    expect(presented).toMatchObject([
      { findings: [{ kind: "leftover-undefined" }], accepted: "It quotes a bug report" },
    ]);
  });

  test("a host can turn refusal off", async () => {
    const { fs, ok, presented } = await presenting({ refuseFindings: false });
    await fs.writeFile("/out/a.md", "NaN");
    expect(await ok("present", { path: "/out/a.md", caption: "x" })).toMatch(/^presented .* with 1 finding:/);
    expect(presented[0].findings).toHaveLength(1);
  });

  test("a module adds checks and text for its own format, which grep uses too", async () => {
    const cards = defineAdapter({
      name: "cards",
      description: "Cards",
      types: "export {};",
      handles: { extensions: [".cards"] },
      create: () => ({}),
      check: async () => [{ kind: "dull", where: "card 1", message: "It is dull.", fix: "Add colour." }],
      text: async () => [
        { where: "card 1", text: "Hello" },
        { where: "card 2", text: "Dear {{name}}" },
      ],
    });
    const workbench = await open({ stdlib: [cards] });
    expect(await kinds(workbench, "a.cards", "\0")).toEqual(["dull at card 1", "leftover-placeholder at card 2"]);
    expect(await workbench.ok("grep", { pattern: "Dear", path: "/out/a.cards" })).toBe(
      "/out/a.cards:card 2: Dear {{name}}",
    );
    expect(await workbench.ok("grep", { pattern: "Dear", path: "/out" })).toMatch(
      /1 binary file not searched: to search a document/,
    );
  });
});

describe("provenance", () => {
  async function built(options = {}) {
    const workbench = await presenting(options);
    await workbench.env.mount({ text: "5" }, "/inbox/n.txt");
    const copy = await workbench.save("await fs.writeFile(args.to, `${await fs.readFile(args.from)}!`)", "copy");
    await workbench.env.runScript(copy, { from: "/inbox/n.txt", to: "/tmp/step.txt" });
    await workbench.env.runScript(copy, { from: "/tmp/step.txt", to: "/out/a.txt" });
    return workbench;
  }
  const PRESENT = { path: "/out/a.txt", caption: "x" };

  test("history and onPresent give the script, its arguments and its inputs by hash, also after a snapshot", async () => {
    const { ok, presented } = await presenting({ filesystem: fromSnapshot(await (await built()).env.snapshot()) });
    expect(await ok("history", { path: "/out/a.txt" })).toMatch(
      /made by run_\w+: \/scripts\/copy.js \{"from".*\nfrom .*\/tmp\/step.txt \(sha256 /,
    );
    await ok("present", PRESENT);
    const sha256 = Buffer.from(await crypto.subtle.digest("SHA-256", Buffer.from("5!"))).toString("hex");
    expect(presented[0].provenance).toMatchObject({
      script: "/scripts/copy.js",
      args: { from: "/tmp/step.txt", to: "/out/a.txt" },
      inputs: [{ path: "/scripts/copy.js" }, { path: "/tmp/step.txt", sha256 }],
    });
  });

  test("a changed input makes a file stale through the steps between, and the calls given rebuild it", async () => {
    const { env, fs, ok, refused } = await built();
    await env.mount({ text: "6" }, "/inbox/n.txt");
    const message = await refused("present", PRESENT);
    expect(message).toMatch(/stale: \/inbox\/n.txt changed/);
    expect(await fs.readFile("/.env/orientation.md")).toMatch(
      /\/out\/a.txt: It is stale: \/inbox\/n.txt changed.*run_script/,
    );
    for (const [, input] of message.matchAll(/run_script (\{.*?\}\})/g)) await ok("run_script", JSON.parse(input));
    await ok("present", PRESENT);
    expect(await fs.readFile("/out/a.txt")).toBe("6!!");
  });

  test("a changed script does too, but not the same bytes written again, nor clearing /tmp", async () => {
    const { env, fs, ok, refused } = await built();
    await env.mount({ text: "5" }, "/inbox/n.txt");
    await fs.rm("/tmp");
    await ok("present", PRESENT);
    await fs.appendFile("/scripts/copy.js", "\n// changed");
    expect(await refused("present", PRESENT)).toMatch(/\/scripts\/copy.js changed/);
  });

  test("it follows a move, ends with an edit and comes back with an undo", async () => {
    const { fs, ok } = await built();
    await fs.mv("/out/a.txt", "/out/b.txt");
    const made = async () => (await ok("history", { path: "/out/b.txt" })).includes("made by");
    expect(await made()).toBe(true);
    await fs.appendFile("/out/b.txt", "?");
    expect(await made()).toBe(false);
    await ok("undo", { path: "/out/b.txt" });
    expect(await made()).toBe(true);
  });
});

test("view_image shows an image as it is and a document through its renderer, leaving no file behind", async () => {
  const png = (label) => Buffer.from(`\x89PNG\0${label}`, "latin1");
  const pages = defineAdapter({
    name: "pages",
    description: "Pages",
    types: "render",
    renders: { magic: [{ bytes: "%PDF" }] },
    create: (fs) => ({
      async render(_input, dir, { pages: [page] }) {
        await fs.writeFile(`${dir}/p.png`, png(`page ${page}`));
        return { pages: [{ path: `${dir}/p.png` }] };
      },
    }),
  });
  const describe = ({ bytes, mediaType, prompt }) => `${prompt} ${mediaType} ${Buffer.from(bytes).subarray(5)}`;
  const { fs, ok, refused } = await open({ stdlib: [pages], vision: { describe } });
  await fs.writeFile("/out/a.png", png("plain"));
  await fs.writeFile("/out/a", "%PDF-");
  await fs.writeFile("/out/a.txt", "text");
  expect(await ok("view_image", { path: "/out/a.png", prompt: "See:" })).toBe("See: image/png plain");
  expect(await ok("view_image", { path: "/out/a", prompt: "See:", page: 2 })).toBe("See: image/png page 2");
  expect(await refused("view_image", { path: "/out/a.txt", prompt: "See:" })).toMatch(/no mounted module renders it/);
  expect(await fs.readdir("/tmp")).toEqual([]);
});
