// A report's page.
import { makeSortable } from "./sorting.js";

document.querySelectorAll("table.figures").forEach(makeSortable);
