import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempDir } from "../../support/temp.js";

export const SRT = "1\n00:00:00,200 --> 00:00:00,900\nCafé €5\n\n2\n00:00:01,000 --> 00:00:01,800\nSecond\n";

/** What plain ffmpeg writes as `name`, with `files` beside it. */
export function made(name: string, command: string, files = {}) {
  const cwd = tempDir();
  for (const [file, content] of Object.entries(files)) writeFileSync(join(cwd, file), content);
  execFileSync("ffmpeg", ["-v", "error", ...command.split(" "), name], { cwd, stdio: "pipe" });
  return readFileSync(join(cwd, name));
}

let talkBytes;

/** Two seconds at 96 x 64: red, then blue, with one keyframe, a tone and French subtitles. */
export function talk() {
  const picture = "color=red:96x64:r=10:d=1[a];color=blue:96x64:r=10:d=1[b];[a][b]concat";
  const output = "-sc_threshold 0 -c:s mov_text -metadata:s:s language=fra -movflags +faststart";
  talkBytes ??= made("talk.mp4", `-f lavfi -i ${picture} -f lavfi -i sine=d=2 -i a.srt ${output}`, { "a.srt": SRT });
  return talkBytes;
}

/** Each frame of a video as the channel that is strongest at its centre, such as "rrbb". */
export function colours(video: Uint8Array) {
  const rgb = made("a.rgb", "-i video -vf crop=2:2,scale=1:1 -vsync passthrough -pix_fmt rgb24", { video });
  const strongest = (pixel) => "rgb"[pixel.indexOf(Math.max(...pixel))];
  return Array.from({ length: rgb.length / 3 }, (_, at) => strongest(rgb.subarray(3 * at, 3 * at + 3))).join("");
}
