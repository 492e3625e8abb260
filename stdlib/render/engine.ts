export const ENGINE = new URL("./render.offload.js", import.meta.url);
