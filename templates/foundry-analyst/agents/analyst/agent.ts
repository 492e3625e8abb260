import { defineAgent, defineMemory } from "glove-foundry";
import { analyst, notes } from "../../lib/analyst.js";

const memory = defineMemory(notes);

export default defineAgent({ ...analyst, components: [memory], memory: [memory] });
