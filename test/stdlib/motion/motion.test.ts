import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { motion } from "foundry-workbench/stdlib";
import { beforeEach, expect, test } from "vitest";
import { Easing, interpolate, spring } from "../../../stdlib/motion/page/easing.js";
import { runExamples } from "../../support/examples.js";
import { withModule } from "../../support/module-calls.js";
import { BLUE, pixels, plain, RED, WHITE } from "../../support/pictures.js";
import { MAGENTA, plantPicture } from "../../support/planted.js";
import { needs } from "../../support/programs.js";
import { tempDir } from "../../support/temp.js";
import { colours, made } from "../media/samples.js";
import { renderOnce } from "./render-once.js";

beforeEach((context) => needs(context, "chromium", "ffmpeg"));

const SCENE = "/scenes/a.jsx";
const SMALL = { width: 200, height: 120, fps: 5, durationSeconds: 1 };
const here = (name) => fileURLToPath(new URL(name, import.meta.url));

test("its types match its bindings, and its examples run", async () => {
  const { env, audit } = await withModule(motion());
  expect((await audit()).problems).toEqual([]);
  await runExamples(env, motion());
});

test("every way of telling time follows the frames, and a still is that frame of the film", async () => {
  const { call, fs } = await withModule(motion(), { [SCENE]: readFileSync(here("scene.jsx")) });
  const { files, ...rest } = await call("render", SCENE, "/tmp/frames", SMALL);
  expect(rest).toEqual({ path: "/tmp/frames", ...SMALL, frames: 5, warnings: [] });
  const lengths = [];
  for (const path of files) {
    const { at } = await pixels(await fs.readBytes(path));
    const length = (row) =>
      Array.from({ length: 120 }, (_, x) => at(x, row * 10 + 5)[1]).filter((green) => !green).length;
    lengths.push(Array.from({ length: 9 }, (_, row) => length(row)));
  }
  const bars = (length, ...others) => [...Array(7).fill(length), ...others];
  expect(lengths).toEqual([bars(0, 0, 0), bars(20, 0, 0), bars(40, 10, 10), bars(60, 20, 10), bars(80, 0, 10)]);
  await call("still", SCENE, "/tmp/still.png", { ...SMALL, frame: 3 });
  expect(await fs.readBytes("/tmp/still.png")).toEqual(await fs.readBytes(files[3]));
});

test("two renders in separate processes have the same bytes, in every format", async () => {
  const source = `import { renderOnce } from "./render-once.js"; console.log(JSON.stringify(await renderOnce()));`;
  const first = await renderOnce();
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", source], {
    cwd: here("."),
  });
  expect(new Set(Object.values(first)).size).toBe(3 + 5);
  expect(JSON.parse(stdout)).toEqual(first);
});

test("a video has the scene's frames and colours", async () => {
  const source = `import { useFrame } from "glove/motion";
    export default () => <div style={{ height: "100%", background: ["red", "lime", "blue"][useFrame()] }} />;`;
  const { call, fs } = await withModule(motion(), { [SCENE]: source });
  const result = await call("render", SCENE, "/out/a.mp4", { width: 33, height: 20, durationInFrames: 3 });
  const video = await fs.readBytes("/out/a.mp4");
  expect(result).toMatchObject({
    width: 34,
    height: 20,
    fps: 30,
    frames: 3,
    durationSeconds: 0.1,
    bytes: video.length,
  });
  expect(colours(video)).toBe("rgb");
  expect((await pixels(made("a.png", "-i video -frames:v 1", { video }))).at(9, 9)).toEqual(RED);
});

test("a scene uses the tree's components, data, styles and pictures, also those that it names late", async () => {
  const { run, fs } = await withModule(motion(), {
    "/scenes/a.tsx": `import { useFrame } from "glove/motion";
      import { Square } from "./parts";
      import { names } from "../inbox/data.json";
      import "./a.css";
      export default function Scene(): unknown {
        const frame: number = useFrame();
        console.log({ frame });
        return <>{frame > 0 && <img src={"/inbox/" + names[0] + ".png"} />}<Square /></>;
      }`,
    "/scenes/parts/index.jsx": 'export const Square = () => <p className="square" />;',
    "/scenes/a.css": ".square { position: absolute; margin: 0; inset: 0 20px 0 20px; background: url(blue.svg) }",
    "/scenes/blue.svg":
      '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path d="M0 0h9v9H0" fill="blue"/></svg>',
    "/inbox/data.json": '{ "names": ["red 100%25"] }',
    "/inbox/red 100%.png": plain(20, 20, "red").png().toBuffer(),
  });
  const options = { width: 60, height: 20, frame: 50, mode: "frame", background: "transparent" };
  const { result, error, stderr } = await run("still", "/scenes/a.tsx", "/tmp/a.png", options);
  expect([error, result?.warnings]).toEqual([undefined, []]);
  const { at, alphaAt } = await pixels(await fs.readBytes("/tmp/a.png"));
  expect([at(10, 10), at(30, 10), alphaAt(50, 10)]).toEqual([RED, BLUE, 0]);
  expect(stderr).toBe('env:motion: frame 0: {"frame":0}\nenv:motion: frame 50: {"frame":50}\n');
});

test("a scene reaches no host file and no address", async () => {
  const { dir, path, url, requests, server } = await plantPicture();
  let connections = 0;
  server.on("connection", () => connections++);
  const { host } = new URL(url);
  const source = `const ignore = () => {};
    const attempts = [
      () => fetch("${url}"), () => fetch("file://${path}"), () => navigator.sendBeacon("${url}"),
      () => new WebSocket("ws://${host}"), () => new EventSource("${url}"), () => open("${url}"),
      () => new Worker(URL.createObjectURL(new Blob(['fetch("${url}")']))),
      () => { const peer = new RTCPeerConnection({ iceServers: [{ urls: "turn:${host}?transport=tcp", username: "a", credential: "b" }] });
        peer.createDataChannel("a"); return peer.setLocalDescription(); },
    ];
    for (const attempt of attempts) Promise.resolve().then(attempt).catch(ignore);
    setTimeout(() => { location.href = "${url}"; }, 300);
    export default () => <>
      <link rel="preconnect" href="${url}" /><link rel="prefetch" href="${url}" />
      {["${url}", "file://${path}", "${path}", "../../..${path}"].map((src) => <img key={src} src={src} />)}
      <iframe src="file://${path}" width="30" height="30" /><object data="${url}" width="30" height="30" />
    </>;`;
  const { call, fs } = await withModule(motion(), { [SCENE]: source });
  const { files, warnings } = await call("render", SCENE, "/tmp/frames", SMALL);
  expect((await pixels(await fs.readBytes(files.at(-1)))).count(MAGENTA)).toBe(0);
  expect([requests, connections]).toEqual([[], 0]);
  expect(warnings).toContain(`${url} was not loaded: a scene loads only the tree's files.`);
  expect(warnings).toContain(`${path} was not loaded: there is no such file.`);

  writeFileSync(join(dir, "planted.js"), "export default () => null;");
  for (const specifier of [join(dir, "planted.js"), "node:fs", "scheduler"]) {
    await fs.writeFile(SCENE, `export { default } from "${specifier}";`);
    await expect(call("still", SCENE, "/tmp/a.png")).rejects.toThrow(`${SCENE} can't import "${specifier}"`);
  }
});

test("a fault in a scene is named, with its line", async () => {
  const { call, fs } = await withModule(motion({ maxFrames: 10 }));
  const faults = [
    ["export default () =>\n<p>;", "in the arrow function that starts here\n  1 | export"],
    ["export default function () {\n<p>;", /a\.jsx: .*\n {2}2 \| <p>;/],
    [
      'import { useFrame } from "glove/motion";\nexport default () => useFrame() > 1 ? [][0].x : null;',
      /at frame 2: TypeError.*\n.*a\.jsx:2/,
    ],
    ['import { useCurrentFrame } from "glove/motion"; export default () => useCurrentFrame();', "It has: useFrame"],
    ["export const Scene = () => null;", "must export its component"],
  ];
  for (const [source, message] of faults) {
    await fs.writeFile(SCENE, source);
    await expect(call("render", SCENE, "/tmp/frames", SMALL)).rejects.toThrow(message);
  }
  await expect(call("render", SCENE, "/out/a.mp4")).rejects.toThrow("90 frames, and the most is 10 (maxFrames)");
  await expect(call("still", "/scenes/b.jsx", "/out/a.png")).rejects.toThrow("there is no scene at /scenes/b.jsx");
});

test("a scene that never yields is stopped at timeoutMs, and the next one renders", async () => {
  const files = { [SCENE]: "for (;;);", "/scenes/b.jsx": "export default () => null;" };
  const hasty = await withModule(motion({ timeoutMs: 1500 }), files);
  await expect(hasty.call("still", SCENE, "/tmp/a.png", SMALL)).rejects.toThrow("1500 ms (timeoutMs)");
  const { call, fs } = await withModule(motion(), files);
  const { files: frames, warnings } = await call("render", "/scenes/b.jsx", "/tmp/frames", SMALL);
  expect((await pixels(await fs.readBytes(frames[0]))).at(1, 1)).toEqual(WHITE);
  expect(warnings).toEqual([expect.stringContaining("Every frame is the same")]);
});

test("what can't work here is left out, and the host is told what to install", async () => {
  const { env } = await withModule(motion({ browserPath: "no-such-browser", resolveFrom: tempDir() }));
  expect(env.moduleDescriptions.has("motion")).toBe(false);
  expect(env.warnings.join()).toMatch(/apt-get install chromium.*npm install react react-dom/);

  const adapter = motion({ ffmpegPath: "no-such-ffmpeg" });
  const framesOnly = await withModule(adapter);
  expect(JSON.stringify([adapter.description, adapter.types, adapter.docs, adapter.skills])).not.toMatch(
    /mp4|webm|gif|crf/i,
  );
  expect(framesOnly.env.warnings.join()).toContain("apt-get install ffmpeg");
  expect((await framesOnly.call("capabilities")).formats).toEqual(["png"]);
  await expect(framesOnly.call("render", SCENE, "/out/a.mp4")).rejects.toThrow("must end in one of .png");
});

test("easings run from 0 to 1, and interpolate holds at both ends", () => {
  const { bezier, ...easings } = Easing;
  for (const ease of [...Object.values(easings), spring, Easing.inOut(Easing.sin)]) {
    for (const end of [0, 1]) expect(ease(end)).toBeCloseTo(end, 6);
  }
  expect(bezier(1 / 3, 0, 2 / 3, 1)(0.25)).toBeCloseTo(3 * 0.25 ** 2 - 2 * 0.25 ** 3, 6);
  expect([-1, 5, 10, 15, 99].map((x) => interpolate(x, [0, 10, 20], [1, 3, -1]))).toEqual([1, 2, 3, 1, -1]);
  expect(() => interpolate(1, [0, 1], ["red", "blue"])).toThrow("as many numbers");
});
