// Grades runs against the expected calls of an evals.json with agentevals.
import { readFileSync } from "node:fs";
import { createTrajectoryMatchEvaluator } from "agentevals";

const [evalsPath, runsPath] = process.argv.slice(2);
const turn = (name, args) => ({ role: "assistant", content: "", tool_calls: [{ function: { name, arguments: JSON.stringify(args) } }] });
const expected = new Map(
  JSON.parse(readFileSync(evalsPath, "utf8")).map((e) => [e.name, e.expectedCall.map((call) => turn(call.functionName, call.arguments))]),
);
const evaluate = createTrajectoryMatchEvaluator({ trajectoryMatchMode: "strict", toolArgsMatchMode: "superset" });

let passed = 0;
for (const line of readFileSync(runsPath, "utf8").trimEnd().split("\n")) {
  const run = JSON.parse(line);
  const { score } = await evaluate({ outputs: run.steps.map((step) => turn(step.tool, step.args)), referenceOutputs: expected.get(run.case) });
  passed += score;
}
console.log(`${passed} passed`);
