export { readAhead, tieOutFigures as tieOut } from "../formats/figures/tie-out.js";
