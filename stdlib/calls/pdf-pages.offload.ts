export { pdfPages } from "../formats/figures/paper/documents.js";
