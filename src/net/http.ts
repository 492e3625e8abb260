// An ES import would run these modules' lazy getters, which on Node 24 load undici and the root certificates in one turn.
export const { createServer, request } = process.getBuiltinModule("node:http");

export const tls = (): typeof import("node:tls") => process.getBuiltinModule("node:tls");
