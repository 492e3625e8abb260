import { media } from "foundry-workbench/stdlib";
import { beforeEach, expect, test } from "vitest";
import { runExamples } from "../../support/examples.js";
import { withModule } from "../../support/module-calls.js";
import { BLUE, pixels, plain, RED, WHITE } from "../../support/pictures.js";
import { needs } from "../../support/programs.js";
import { colours, made, SRT, talk } from "./samples.js";

beforeEach((context) => needs(context, "ffmpeg", "ffprobe"));

const TALK = "/inbox/talk.mp4";

async function withTalk(files = {}, options = {}) {
  const module = await withModule(media(), { [TALK]: talk(), ...files }, options);
  const bytes = async (name, ...args) => module.fs.readBytes(await module.call(name, ...args));
  return { ...module, bytes };
}

test("its types match its bindings, and its examples run", async () => {
  const { env, audit } = await withTalk();
  expect((await audit()).problems).toEqual([]);
  await runExamples(env, media());
});

test("describe gives the streams, also through the verb and whatever the file is called", async () => {
  const { call, verb } = await withTalk({ "/inbox/upload": talk() });
  expect(await call("describe", TALK)).toMatchObject({
    ...{ format: "mp4", bytes: talk().length, duration: 2, width: 96, height: 64, fps: 10 },
    streams: [
      { kind: "video", codec: "h264", track: 0 },
      { kind: "audio", codec: "aac", track: 0, channels: 1, sampleRate: 44100 },
      { kind: "subtitle", track: 0, language: "fra" },
    ],
  });
  expect(JSON.stringify(await verb("describe", { path: "/inbox/upload" }))).toContain("h264");
});

test("a video is measured as it is shown: with wide pixels, and with no stated length", async () => {
  const recording = made("a.webm", "-f lavfi -i color=red:32x32:r=5:d=1,setsar=2 -live 1");
  const { call, bytes } = await withTalk({ "/inbox/a.webm": recording });
  expect(await call("describe", "/inbox/a.webm")).toMatchObject({ format: "webm", duration: 1, width: 64, height: 32 });
  expect((await pixels(await bytes("thumbnail", "/inbox/a.webm", "/tmp/a.JPG"))).size).toEqual([64, 32]);
});

test("thumbnail and frames give the picture that is showing at each time", async () => {
  const { bytes, run, fs } = await withTalk();
  const at = async (...time) => (await pixels(await bytes("thumbnail", TALK, "/tmp/a.png", ...time))).at(9, 9);
  expect([await at(0.95), await at(), await at(2)]).toEqual([RED, BLUE, BLUE]);
  const { result, stderr } = await run("frames", TALK, "/tmp/f", { fps: 2, limit: 3 });
  expect(result).toEqual([1, 2, 3].map((number) => `/tmp/f/frame-000${number}.png`));
  const seen = await Promise.all(result.map(async (path) => (await pixels(await fs.readBytes(path))).at(9, 9)));
  expect(seen).toEqual([RED, RED, BLUE]);
  expect(stderr).toContain("limit of 3, after 1.5 s of 2 s");
});

test("clip cuts between keyframes, and the subtitles move with it", async () => {
  const { bytes } = await withTalk();
  expect(colours(await bytes("clip", TALK, "/tmp/a.mp4", { start: 0.8, end: 1.3 }))).toBe("rrbbb");
  expect(colours(await bytes("clip", TALK, "/tmp/a.gif", { start: 0.8, end: 1.3 }))).toBe("rrbbb");
  expect(Buffer.from(await bytes("extractSubtitles", "/tmp/a.mp4", "/tmp/a.srt")).toString()).toMatch(
    /00,000 --> 00:00:00,100\nCafé.*00,200 --> 00:00:00,500\nSecond/s,
  );
});

test("a subtitle past 24 hours keeps its time", async () => {
  const late = "1\n00:00:00,000 --> 00:00:01,000\nEarly\n\n2\n24:00:00,200 --> 25:00:01,000\nLate\n";
  const { bytes, call } = await withTalk({
    "/inbox/long.mkv": made("a.mkv", "-i talk -i late.srt -map 0:v -map 1 -c copy", { talk: talk(), "late.srt": late }),
  });
  await call("transcode", "/inbox/long.mkv", "/tmp/a.mkv");
  expect(Buffer.from(await bytes("extractSubtitles", "/tmp/a.mkv", "/tmp/a.srt")).toString()).toContain(
    "24:00:00,200 --> 25:00:01,000\nLate",
  );
  expect(Buffer.from(await bytes("extractSubtitles", "/tmp/a.srt", "/tmp/a.ass")).toString()).toMatch(
    /Early\nDialogue: 0,24:00:00.20,25:00:01.00,Default,.*,Late\n$/,
  );
});

test("a time is found in a stream with no index, and within a picture that lasts long", async () => {
  const { bytes, call } = await withTalk({
    "/inbox/a.mts": made("a.mts", "-i talk -c copy -sn", { talk: talk() }),
    "/inbox/slow.mkv": made("a.mkv", "-i talk -r 1 -an -sn", { talk: talk() }),
  });
  expect((await pixels(await bytes("thumbnail", "/inbox/a.mts", "/tmp/a.png", 1.5))).at(9, 9)).toEqual(BLUE);
  expect(colours(await bytes("clip", "/inbox/a.mts", "/tmp/a.mp4", { start: 0.8, end: 1.3 }))).toBe("rrbbb");
  expect((await call("describe", "/tmp/a.mp4")).duration).toBeCloseTo(0.5, 1);
  expect(colours(await bytes("clip", "/inbox/slow.mkv", "/tmp/a.mp4", { start: 0.1, end: 0.4 }))).toBe("r");
});

test("concat joins files of other sizes, rates and codecs, with silence for one that has no sound", async () => {
  const { bytes, call } = await withTalk({ "/inbox/b.webm": made("b.webm", "-f lavfi -i color=lime:30x50:r=5:d=1") });
  expect(colours(await bytes("concat", [TALK, "/inbox/b.webm", TALK], "/tmp/a.mp4"))).toMatch(
    /^r{10}b{10}g{10}r{10}b{10}$/,
  );
  const wav = await bytes("extractAudio", "/tmp/a.mp4", "/tmp/a.wav", { sampleRate: 8000 });
  const samples = new Int16Array(wav.slice(100, 80_000).buffer);
  const loud = (second) => samples.subarray(second * 8000, second * 8000 + 100).some((level) => level > 1000);
  expect([1.8, 2.2, 2.8, 3.2].map(loud)).toEqual([true, false, false, true]);
  await call("concat", ["/tmp/a.wav", TALK], "/tmp/a.flac");
  expect((await call("describe", "/tmp/a.flac")).duration).toBeCloseTo(7, 1);
});

test("transcode scales to even sides and keeps the sound and subtitles", async () => {
  const { call } = await withTalk();
  expect(
    await call("describe", await call("transcode", TALK, "/tmp/a.webm", { scale: [49, -1], fps: 5 })),
  ).toMatchObject({
    ...{ format: "webm", width: 50, height: 34, fps: 5 },
    streams: [{ codec: "vp9" }, { codec: "opus" }, { codec: "webvtt" }],
  });
});

test("normalize reaches the loudness asked for, after mixing, and keeps the picture", async () => {
  const { call, bytes } = await withTalk({ "/inbox/quiet.wav": made("a.wav", "-f lavfi -i anullsrc=r=8000:d=1") });
  // A sine at an eighth of full scale is at -18.06 - 3.01 dB, and the weighting takes 0.7 off at 440 Hz.
  expect((await call("loudness", TALK)).lufs).toBeCloseTo(-21.8, 0);
  expect(colours(await bytes("normalize", TALK, "/tmp/a.mp4", { lufs: -16, channels: 2 }))).toHaveLength(20);
  expect((await call("loudness", "/tmp/a.mp4")).lufs).toBeCloseTo(-16, 0);
  await call("normalize", TALK, "/tmp/a.opus");
  await expect(call("normalize", "/inbox/quiet.wav", "/tmp/a.mp3")).rejects.toThrow("is silent");
});

test("waveform draws in the colour given", async () => {
  const { bytes, call } = await withTalk();
  const wave = await pixels(await bytes("waveform", TALK, "/tmp/a.png", { size: [60, 80], colour: "#f00" }));
  expect([wave.size, wave.at(30, 40), wave.at(30, 5)]).toEqual([[60, 80], RED, WHITE]);
  await expect(call("waveform", TALK, "/tmp/a.png", { colour: "blurple" })).rejects.toThrow('unknown colour "blurple"');
});

test("subtitles are drawn only while they last, from a file or from the video's own track", async () => {
  const big = "1\n00:00:00,000 --> 00:00:00,500\n<font size=90>HH</font>\n";
  const { call, bytes } = await withTalk({ "/inbox/big.srt": big });
  const red = async (path, time) => (await pixels(await bytes("thumbnail", path, "/tmp/a.png", time))).count(RED);
  await call("burnSubtitles", TALK, "/tmp/file.mp4", { subtitles: "/inbox/big.srt" });
  await call("burnSubtitles", TALK, "/tmp/own.mp4");
  expect(await red("/tmp/file.mp4", 0.2)).toBeLessThan(6050);
  expect(await red("/tmp/file.mp4", 0.8)).toBeGreaterThan(6100);
  expect(await red("/tmp/own.mp4", 0.5)).toBeLessThan(await red("/tmp/own.mp4", 0));
});

test("a subtitle file reads the same however it was saved, or says what is wrong", async () => {
  const typed = SRT.replace("00:00:00,200 --> 00:00:00,900", "0:00:00.2-->00:00.9 ").replace("01,000", "01");
  const { bytes, fs } = await withTalk();
  const read = async (content, options = {}) => {
    await fs.writeFile("/tmp/in.srt", content);
    return Buffer.from(await bytes("extractSubtitles", "/tmp/in.srt", "/tmp/out.srt", options))
      .toString()
      .trim();
  };
  const legacy = Buffer.from(SRT.replace("€", "\x80"), "latin1");
  expect(await read(Buffer.from(`\ufeff\r\n${typed.replaceAll("\n", "\r\n")}`, "utf16le"))).toBe(SRT.trim());
  expect(await read(legacy, { encoding: "windows-1252" })).toBe(SRT.trim());
  await expect(read(SRT.replace("Second", "Sec\0ond"))).rejects.toThrow("line 7: it has a NUL");
  await expect(read(legacy)).rejects.toThrow("Give the encoding option");
  await expect(read(SRT.replace("01,000 -->", "01,000 ->"))).rejects.toThrow("line 6: write the times like");
});

test("slideshow shows each image, of any format and size, for as long as asked", async () => {
  const images = {
    "/tmp/a.png": plain(40, 30, "red").png().toBuffer(),
    "/tmp/b.jpg": plain(21, 90, "blue").jpeg().toBuffer(),
  };
  const { bytes, call } = await withTalk(images);
  expect(colours(await bytes("slideshow", Object.keys(images), "/tmp/a.mp4", { frameMs: 300 }))).toBe("rrrbbb");
  expect(colours(await bytes("slideshow", Object.keys(images), "/tmp/a.gif", { frameMs: 1500 }))).toBe("rb");
  expect(await call("describe", "/tmp/a.gif")).toMatchObject({ duration: 3, width: 40, height: 30 });
});

test("a file that was cut short is reported, not passed off as whole", async () => {
  const { run, verb } = await withTalk({ "/inbox/cut.mp4": talk().subarray(0, talk().length - 4000) });
  expect((await run("extractAudio", "/inbox/cut.mp4", "/tmp/a.wav")).stderr).toContain("The input is damaged");
  expect(JSON.stringify(await verb("describe", { path: "/inbox/cut.mp4" }))).toContain("It is damaged");
});

test("a mistake is named, with the way out", async () => {
  const { call } = await withTalk(
    { "/inbox/a.mp3": "not sound" },
    { limits: { maxFileBytes: 60_000, runTimeoutMs: 110_000 } },
  );
  const mistakes = [
    [["describe", "/inbox/a.mp3"], "/inbox/a.mp3 can't be read as video, sound or subtitles"],
    [["thumbnail", TALK, "/tmp/a.png", 9], "at is 9, but /inbox/talk.mp4 is only 2 s long"],
    [["clip", TALK, "/tmp/a.mp4", { start: 2, end: 1 }], "end must be after start"],
    [["clip", TALK, "/tmp/a.mp4", { strat: 1 }], 'Did you mean "start"?'],
    [["extractSubtitles", TALK, "/tmp/a.srt", { track: 1 }], "no subtitle track 1. It has: 0 (fra)"],
    [["extractAudio", TALK, "/tmp/a.mp3", { codec: "copy" }], "can't hold aac sound. Leave out codec, or write a .m4a"],
    [["extractAudio", TALK, "/tmp/a.wav"], "limits.maxFileBytes"],
  ];
  for (const [args, message] of mistakes) await expect(call(...args)).rejects.toThrow(message);
});
