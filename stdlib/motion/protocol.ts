// What the engine and the page say to each other.

export interface SceneStage {
  fps: number;
  width: number;
  height: number;
  durationInFrames: number;
  background: string;
}

export interface SceneModule {
  /** CommonJS. */
  code: string;
  /** The module that each of its imports names, where there is one. */
  imports: Record<string, string>;
}

/** Modules by id: a path for the tree's files, and a name for React's. */
export type SceneModules = Record<string, SceneModule>;

export interface Setup {
  stage: SceneStage;
  scene: string;
  modules: SceneModules;
}

/** What happened during a step. */
export interface SceneReport {
  error?: string | undefined;
  /** Addresses that the page was not allowed to load. */
  blocked: string[];
  logged: string[];
}

/** The page's global `workbenchPlayer`. */
export interface Player {
  load(setup: Setup): void;
  step(frame: number): Promise<SceneReport>;
}

export const MOTION_MODULE = "glove/motion";
export const REACT_MODULES = ["react", "react/jsx-runtime", "react-dom", "react-dom/client"];
