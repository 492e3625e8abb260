export { readAhead, tieOut } from "../formats/figures/tie-out.js";
