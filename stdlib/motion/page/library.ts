import { MOTION_MODULE, type SceneStage } from "../protocol.js";
import { Easing, interpolate, spring } from "./easing.js";

/** The little of React that we use. */
export interface React {
  createElement(type: unknown, props?: object | null, ...children: unknown[]): unknown;
  createContext(value: number): { Provider: unknown };
  useContext(context: object): number;
}

interface SequenceProps {
  from?: number;
  durationInFrames?: number;
  children?: unknown;
}

/** What a scene imports as `glove/motion`, and how to give it a frame's number. */
export function motionLibrary(
  react: React,
  { fps, width, height, durationInFrames }: SceneStage,
): { exports: object; atFrame(frame: number, children: unknown): unknown } {
  const Frame = react.createContext(0);
  const useFrame = (): number => react.useContext(Frame);
  const atFrame = (value: number, children: unknown): unknown =>
    react.createElement(Frame.Provider, { value }, children);
  const members = {
    useFrame,
    useTime: (): number => useFrame() / fps,
    useVideoConfig: (): object => ({ fps, width, height, durationInFrames }),
    Sequence({ from = 0, durationInFrames = Number.POSITIVE_INFINITY, children }: SequenceProps): unknown {
      const frame = useFrame() - from;
      return frame >= 0 && frame < durationInFrames ? atFrame(frame, children) : null;
    },
    interpolate,
    spring,
    Easing: strict("Easing", Easing),
  };
  return { exports: strict(MOTION_MODULE, members), atFrame };
}

/** Scenes are untyped, and a missing name would otherwise be `undefined`, or be ignored. */
function strict(what: string, members: object): object {
  return new Proxy(members, {
    get(target, name): unknown {
      if (name in target || typeof name !== "string" || /^(__esModule|then)$/.test(name))
        return Reflect.get(target, name);
      throw new TypeError(`${what} has no ${name}. It has: ${Object.keys(target).join(", ")}.`);
    },
  });
}
