export { tieOut } from "../formats/figures/tie-out.js";
