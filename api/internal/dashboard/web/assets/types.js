// The API's shapes, as far as the dashboard reads them; /openapi.json has them in full.

/**
 * @typedef {{ calls: number, input_tokens: number, cached_input_tokens: number, output_tokens: number, unpriced_tokens: number, cost: number }} Usage
 * @typedef {{ stage: string, status: string, duration_ms: number }} Stage
 * @typedef {{ text: string, status: string, evidence_source: string, evidence: string[], awaited?: string[], reason?: string }} Entry
 * @typedef {{ rule: string, severity: string, file: string, line: number, message: string, fix?: string, blocking: boolean }} Finding
 * @typedef {{ attempt: number, class: string, fixer: string, diff: string, outcome: string, reason: string, files: string[] }} Repair
 * @typedef {{ path: string, size: number }} ProjectFile
 * @typedef {{ kind?: string, text: string }} Token
 * @typedef {{ binary: boolean, truncated: boolean, tokens: Token[] }} Highlighted
 */

/**
 * @typedef {object} Check
 * @property {string} name
 * @property {string} status
 * @property {string} summary
 * @property {number} duration_ms
 * @property {{ command: string, exit_code: number }[]} commands
 * @property {string[]} notes
 * @property {Finding[]} findings
 * @property {string[]} [artifacts]
 */

/**
 * @typedef {object} Task
 * @property {string} id
 * @property {string} goal
 * @property {string[]} requirements
 * @property {string} mode
 * @property {string} kind
 * @property {string} stack
 * @property {string} state
 * @property {number} max_budget
 * @property {number} budget_consumed
 * @property {Usage} usage
 * @property {string} created_at
 * @property {Stage[]} plan
 * @property {Entry[]} ledger
 * @property {string[]} assumptions
 * @property {{ tree_sha256?: string, checks?: Check[] }} report
 * @property {boolean} report_stale
 * @property {Repair[]} repairs
 * @property {string | null} error
 * @property {string | null} error_message
 */

/**
 * @typedef {object} Summary
 * @property {number} total_tasks
 * @property {number} completed_tasks
 * @property {number} failed_tasks
 * @property {number} success_rate_percentage
 * @property {number} average_duration_seconds
 * @property {Record<string, number>} tasks_by_state
 */

/**
 * @typedef {object} TaskEvent
 * @property {number} id
 * @property {string} time
 * @property {string} event
 * @property {string} task_id
 * @property {Stage} [stage]
 * @property {string} [state]
 * @property {string} [message]
 * @property {string} [result]
 * @property {number} [exit_code]
 * @property {string} [provider]
 * @property {string} [model]
 * @property {Usage} [usage]
 */

/**
 * @typedef {object} Run
 * @property {string} run_id
 * @property {string} kind
 * @property {string} title
 * @property {number} step_count
 * @property {string} model
 * @property {string} [state]
 * @property {string} [task_id]
 * @property {string} [source]
 * @property {string} [purpose]
 * @property {Usage} usage
 * @property {string} created_at
 */

/**
 * @typedef {{ number: number, hash: string, kind: string, summary: string, model?: string, usage?: Usage }} Step
 * @typedef {Step & { text: string, diff?: string, rewritable: boolean, value?: string }} WholeStep
 * @typedef {Run & { steps: Step[] }} RunWithSteps
 * @typedef {{ status: string, a?: Step, b?: Step }} StepPair
 */

/**
 * @typedef {object} Comparison
 * @property {Run} a
 * @property {Run} b
 * @property {number} shared
 * @property {StepPair[]} steps
 * @property {StepPair | null} first_divergence
 * @property {{ path: string, status: string }[]} files
 * @property {string} diff
 */

/**
 * What the address names. Its `draw` makes it anew from the API's replies, and `hear` says what an event does to it.
 * @typedef {object} View
 * @property {string} key The same for all the addresses of one page, such as a task's tabs.
 * @property {() => Promise<import("./dom.js").Child>} draw
 * @property {(event: TaskEvent) => "reread" | "redraw" | undefined} hear
 * @property {() => boolean} [polls] Whether it can change with no event, as by a deletion or a recorded call.
 */

export {};
