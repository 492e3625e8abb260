import { once } from "node:events";
import { existsSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { Desk } from "./desk.js";
import { serve } from "./server.js";

if (existsSync(".env")) process.loadEnvFile();

try {
  const desk = await Desk.open(process.env.DESK_DATA || ".workbench");
  // There is no login, so only this machine may connect.
  const server = serve(desk).listen(Number(process.env.PORT || 4180), "127.0.0.1");
  await once(server, "listening");

  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.on(signal, async () => {
      server.close();
      await desk.close();
      process.exit();
    });
  }
  for (const warning of desk.env.warnings) console.warn(warning);
  console.log(desk.provider ? `Model: ${desk.provider}.` : "No provider's key is set, so a scripted model answers.");
  console.log(`The desk is at http://127.0.0.1:${(server.address() as AddressInfo).port}`);
} catch (error) {
  const { message, code } = error as NodeJS.ErrnoException;
  console.error(`The desk could not start: ${message}${code === "EADDRINUSE" ? ". Set PORT to another port." : ""}`);
  process.exit(1);
}
