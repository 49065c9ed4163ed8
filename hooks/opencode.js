// Copy this file into .opencode/plugins/ or ~/.config/opencode/plugins/.
// opencode stops a call when the hook throws, and gives the model the message.
import { spawnSync } from "node:child_process";

export const SkilllintGate = async ({ directory }) => ({
  "tool.execute.before": async ({ tool }, { args }) => {
    if (args?.command === undefined) return;
    const input = JSON.stringify({ cwd: directory, tool_name: tool, tool_input: args });
    const gate = spawnSync("skilllint", ["gate", "--host", "opencode"], { input, cwd: directory, encoding: "utf8" });
    if (gate.status !== 0) {
      throw new Error(gate.stderr || `skilllint gate: Blocked. The gate could not be run: ${gate.error ?? gate.signal}`);
    }
  },
});
