export { describe, read, readRows, sheets } from "./reading.js";
