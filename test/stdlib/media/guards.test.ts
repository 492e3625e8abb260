import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { media } from "foundry-workbench/stdlib";
import { beforeEach, expect, test } from "vitest";
import { withModule } from "../../support/module-calls.js";
import { plantPicture } from "../../support/planted.js";
import { needs } from "../../support/programs.js";
import { colours, made, SRT, talk } from "./samples.js";

beforeEach((context) => needs(context, "ffmpeg", "ffprobe"));

const playlist = (target) =>
  `#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:1,\n${target}\n#EXT-X-ENDLIST\n`;

test("a playlist reaches no host file or address, as a video or as subtitles", async () => {
  const { dir, url, requests } = await plantPicture();
  const [video, words] = [join(dir, "planted.ts"), join(dir, "planted.vtt")];
  writeFileSync(video, made("a.ts", "-f lavfi -i color=lime:32x32:r=5:d=1"));
  writeFileSync(words, "WEBVTT\n\n00:00.000 --> 00:02.000\nplanted\n");
  // Plain ffmpeg does follow it.
  expect(colours(made("a.mp4", "-i a.m3u8", { "a.m3u8": playlist(video) }))).toBe("ggggg");

  const { call, fs } = await withModule(media(), { "/inbox/talk.mp4": talk() });
  const lists = [
    ["list.m3u8", playlist(video)],
    ["list.mp4", playlist(url.replace("png", "ts"))],
    ["list.srt", playlist(words)],
    // The name that the video's own copy has, which ffmpeg takes for a safe one.
    ["list.vtt", "ffconcat version 1.0\nfile input-0\n"],
  ];
  for (const [name, text] of lists) {
    const path = `/tmp/${name}`;
    await fs.writeFile(path, text);
    await expect(call("transcode", path, "/tmp/a.mp4")).rejects.toThrow(`${path} is a playlist`);
    await expect(call("burnSubtitles", "/inbox/talk.mp4", "/tmp/a.mp4", { subtitles: path })).rejects.toThrow(
      "is a playlist",
    );
  }
  await expect(call("describe", video)).rejects.toThrow(/no such|not exist|not found/i);
  await expect(call("describe", url)).rejects.toThrow();
  expect(requests).toEqual([]);
});

test("a script's text is never an option, a filter or a host path", async () => {
  const { dir, path } = await plantPicture();
  const odd = "/tmp/-i a,b;[c]:'d'%03d";
  const { call, fs } = await withModule(media(), { [`${odd}.mp4`]: talk(), [`${odd}.srt`]: SRT });
  const output = join("/tmp", dir, "-y.mp4");
  await call("burnSubtitles", `${odd}.mp4`, output, { subtitles: `${odd}.srt` });
  expect(colours(await fs.readBytes(output))).toHaveLength(20);
  expect(readdirSync(dir)).toEqual(["planted.png"]);
  const filter = `red[a];movie=${path}`;
  await expect(call("waveform", output, "/tmp/a.png", { colour: filter })).rejects.toThrow("colour must be a name");
  await expect(call("transcode", output, "/tmp/a.mp4", { scale: [filter, 2] })).rejects.toThrow("scale[0] must be");
  await expect(call("transcode", output, "/tmp/a.m3u8")).rejects.toThrow("must end in one of .mp4");
});

test("a call stops at timeoutMs", async () => {
  const { call } = await withModule(media({ timeoutMs: 1 }), { "/inbox/talk.mp4": talk() });
  await expect(call("transcode", "/inbox/talk.mp4", "/tmp/a.webm")).rejects.toThrow("after 1 ms (timeoutMs)");
});

test("without ffmpeg it is left out, and the host is told what to install", async () => {
  const { env } = await withModule(media({ ffmpegPath: "no-such-ffmpeg" }));
  expect(env.moduleDescriptions.has("media")).toBe(false);
  expect(env.warnings.join()).toMatch(/no-such-ffmpeg was not found.*apt-get install ffmpeg/);
  expect(() => media({ timeout: 5 })).toThrow('media has no option "timeout"');
});
