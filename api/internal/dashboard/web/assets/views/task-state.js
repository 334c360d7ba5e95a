// What a task's state and stages amount to.
/** @import { Task } from "../types.js" */
import { badge } from "../status.js";

/**
 * @param {Task} task
 * @param {string} name
 */
const isDone = (task, name) => task.plan.some(({ stage, status }) => stage === name && status === "done");

/** @param {Task} task */
export const hasEnded = (task) => ["COMPLETED", "FAILED", "CANCELLED"].includes(task.state);

/** @param {Task} task */
export const hasFiles = (task) => isDone(task, "implementation");

/** @param {Task} task */
export const awaitsApproval = (task) =>
  (task.state === "BLOCKED" || (task.state === "READY" && task.mode === "plan_only")) &&
  isDone(task, "architecture") &&
  !hasFiles(task);

/** @param {Task} task */
export const hasStopped = (task) => hasEnded(task) || task.state === "BLOCKED" || awaitsApproval(task);

/** @param {Task} task */
export const stateBadge = (task) =>
  badge(awaitsApproval(task) ? "awaiting_approval" : task.state === "BLOCKED" ? "paused" : task.state);
