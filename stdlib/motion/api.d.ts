export interface MotionOptions {
  /** 30 by default. */
  fps?: number;
  /** 3 by default. */
  durationSeconds?: number;
  /** In place of `durationSeconds`. */
  durationInFrames?: number;
  /** 1280 by 720 by default. */
  width?: number;
  height?: number;
  /** A CSS colour, "#ffffff" by default. A PNG can have "transparent". */
  background?: string;
  /** "frame" promises that the scene depends only on useFrame and useTime, so `still` skips the frames before. */
  mode?: "auto" | "clock" | "frame";
  /** For a video: from 0 to 51, 18 by default. Higher is smaller and worse. */
  crf?: number;
  /** For a video: a folder to write its frames to as well. */
  keepFrames?: string | boolean;
}

export interface Rendered {
  path: string;
  width: number;
  height: number;
  fps?: number;
  frames: number;
  durationSeconds?: number;
  bytes?: number;
  files?: string[];
  warnings: string[];
}

/**
 * Renders a file whose default export is a React component. The README says what it can import.
 * An output with no extension is a folder, for `frame-0000.png` and so on; a `.png` is the first frame.
 * For a video, end it in `.mp4`, `.webm` or `.gif`.
 */
export function render(scene: string, output: string, options?: MotionOptions): Promise<Rendered>;

/** One frame, counted from 0, as a PNG. */
export function still(scene: string, output: string, options?: MotionOptions & { frame?: number }): Promise<Rendered>;

export function capabilities(): Promise<{
  browser: string;
  canRender: boolean;
  reanimated: boolean;
  maxFrames: number;
  maxBrowsers: number;
  formats: string[];
}>;
