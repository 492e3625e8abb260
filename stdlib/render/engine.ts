export const RENDER_ENGINE = new URL("./render.offload.js", import.meta.url);
