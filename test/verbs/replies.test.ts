import { defineAdapter } from "foundry-workbench";
import { expect, test } from "vitest";
import { open } from "../support/workbench.js";

test("a file whose check doesn't finish is refused as unchecked, and can be accepted", async () => {
  const slow = defineAdapter({
    ...{ name: "slow", description: "Slow", types: "export {};", handles: { extensions: [".big"] } },
    check: () => new Promise(() => {}),
    create: () => ({}),
  });
  const given = [];
  const { fs, ok, refused } = await open({
    stdlib: [slow],
    limits: { runTimeoutMs: 20 },
    onPresent: (file) => given.push(file),
  });
  await fs.writeFile("/out/a.big", "x");
  expect(await refused("present", { path: "/out/a.big", caption: "A" })).toContain("could not be checked");
  await ok("present", { path: "/out/a.big", caption: "A", accept: "It is large" });
  expect(given[0].findings).toMatchObject([{ kind: "unchecked" }]);
});

test("the end of a long answer from the user or the vision model can be reached", async () => {
  const answer = () => `${"a line\n".repeat(500)}the end`;
  const { fs, ok } = await open({ onAsk: answer, vision: { describe: answer } });
  await fs.writeFile("/inbox/a.gif", "GIF89a");
  for (const reply of [
    await ok("ask_user", { question: "Which?" }),
    await ok("view_image", { path: "/inbox/a.gif", prompt: "Read it" }),
  ]) {
    expect(await fs.readFile(/\/tmp\/[\w.-]+/.exec(reply)?.[0])).toBe(answer());
  }
});

test.each([
  ["a\r\nb\r\nc\r\n", "\nb", "\nB\nB", "a\r\nB\r\nB\r\nc\r\n"],
  ["a\r\nb\r\nc\r\n", "\nb", "", "a\r\nc\r\n"],
  ["a\r\nb\nc\n", "b\nc", "B\nC", "a\r\nB\nC\n"],
])("an edit of %j at %j leaves no stray carriage return", async (before, old_str, new_str, after) => {
  const { fs, ok } = await open();
  await fs.writeFile("/a.txt", before);
  await ok("edit_file", { path: "/a.txt", old_str, new_str });
  expect(await fs.readFile("/a.txt")).toBe(after);
});

test("a directory that is moved onto another says what it replaced", async () => {
  const { fs, ok } = await open();
  for (const path of ["/tmp/new/a.txt", "/tmp/new/b.txt", "/out/a.txt"]) await fs.writeFile(path, path);
  expect(await ok("mv", { from: "/tmp/new", to: "/out" })).toBe("moved /tmp/new to /out, replacing /out/a.txt");
});

test("grep shows a match whose context would fill the reply", async () => {
  const { fs, ok } = await open();
  await fs.writeFile("/a.txt", `${`${"x".repeat(1500)}\n`.repeat(10)}needle\n`);
  expect(await ok("grep", { pattern: "needle", path: "/a.txt", context: 10 })).toContain("/a.txt:11: needle");
});

test("grep says when a file's encoding may be why an accented word is not found", async () => {
  const { fs, ok } = await open();
  await fs.writeFile("/inbox/a.csv", Buffer.from("name\nMüller\n", "latin1"));
  expect(await ok("grep", { pattern: "Müller", path: "/inbox" })).toContain("/inbox/a.csv is not UTF-8");
  expect(await ok("grep", { pattern: "Miller", path: "/inbox" })).toBe("no matches in 1 file");
});

test("a file that is copied to a path ending in / goes inside it", async () => {
  const { fs, ok } = await open();
  await fs.writeFile("/inbox/a.txt", "one");
  expect(await ok("cp", { from: "/inbox/a.txt", to: "/data/" })).toBe("copied /inbox/a.txt to /data/a.txt");
  expect(await fs.readFile("/data/a.txt")).toBe("one");
});

test("a glob or a data file given as a path is answered with what to do", async () => {
  const { fs, refused } = await open();
  await fs.writeFile("/inbox/a.txt", "one");
  expect(await refused("rm", { path: "/inbox/*.txt" })).toContain("A path is not a glob");
  expect(await refused("run_script", { path: "/inbox/a.txt" })).toContain("is not a script");
});

test("a file whose lines end in carriage returns alone is read, searched and edited by line", async () => {
  const { fs, ok } = await open();
  await fs.writeFile("/a.csv", "name\rAda\rBo\r");
  expect(await ok("read_file", { path: "/a.csv" })).toBe("1\tname\n2\tAda\n3\tBo");
  expect(await ok("grep", { pattern: "^Ada$", path: "/a.csv", context: 1 })).toBe(
    "/a.csv:1- name\n/a.csv:2: Ada\n/a.csv:3- Bo",
  );
  expect(await ok("edit_file", { path: "/a.csv", old_str: "Ada\nBo", new_str: "Bo\nAda" })).toContain("line 2");
  expect(await fs.readFile("/a.csv")).toBe("name\rBo\rAda\r");
});

test("a finding's message is ended before its fix, once", async () => {
  const found = ["it is blank", "It is blank."].map((message) => ({
    kind: "k",
    where: "page 1",
    message,
    fix: "Fill it.",
  }));
  const pages = defineAdapter({
    ...{ name: "pages", description: "Pages", types: "export {};", handles: { extensions: [".pg"] } },
    check: async () => found,
    create: () => ({}),
  });
  const { fs, refused } = await open({ stdlib: [pages], onPresent: () => {} });
  await fs.writeFile("/out/a.pg", "x");
  expect(await refused("present", { path: "/out/a.pg", caption: "A" })).toContain(
    "- page 1: it is blank. Fill it.\n- page 1: It is blank. Fill it.",
  );
});
