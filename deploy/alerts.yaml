# Prometheus's alert rules for Forge, which they expect to be scraped as the job `forge`.
groups:
  - name: forge-service
    rules:
      - alert: ForgeDown
        expr: up{job="forge"} == 0 or absent(up{job="forge"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Forge does not answer. Its log says why it stopped.

      - alert: ForgeNotReady
        expr: forge_ready == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Forge takes no work. Look at its database and its free disk space.

      - alert: ForgeRestarting
        expr: resets(forge_uptime_seconds[30m]) >= 3
        labels: { severity: warning }
        annotations:
          summary: Forge keeps restarting. Look at its log and the host's memory.

      - alert: ForgeServerErrors
        expr: >-
          rate(forge_errors_total[10m])
          / sum without (method, route, code) (rate(forge_requests_total[10m])) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over 5% of replies are 5xx.

  - name: forge-work
    rules:
      - alert: ForgeQueueNearlyFull
        expr: forge_queue_jobs{state="waiting"} / ignoring (state) forge_queue_capacity > 0.8
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The queue is over 80% full. Add workers, or raise FORGE_MAX_QUEUE.

      - alert: ForgeQueueStalled
        expr: forge_queue_jobs{state="waiting"} > 0 and ignoring (state) forge_queue_jobs{state="running"} == 0
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: Tasks are waiting, and no worker takes them.

      - alert: ForgeTasksFailing
        expr: >-
          increase(forge_tasks_total{status="FAILED"}[1h]) >= 10
          and ignoring (status) increase(forge_tasks_total{status="FAILED"}[1h])
          > ignoring (status) increase(forge_tasks_total{status="COMPLETED"}[1h])
        labels: { severity: warning }
        annotations:
          summary: Most tasks fail. Each one's error says whether its goal or Forge is at fault.

      - alert: ForgeCheckUnavailable
        # The series begins at its first count, which increase does not see.
        expr: >-
          increase(forge_checks_total{status="unavailable"}[30m]) > 0
          or (forge_checks_total{status="unavailable"} > 0 unless forge_checks_total offset 30m)
        labels: { severity: warning }
        annotations:
          summary: The {{ $labels.check }} check lacks a tool or a registry.

      - alert: ForgeModelFailing
        expr: increase(forge_model_calls_total{result="failed"}[15m]) >= 3
        labels: { severity: warning }
        annotations:
          summary: Calls to {{ $labels.provider }} fail. Look at its key and its quota.

  - name: forge-safety
    rules:
      - alert: ForgeUnconfined
        expr: forge_sandbox_info{tier="process"}
        labels: { severity: critical }
        annotations:
          summary: Commands run unconfined, and can read Forge's keys.

      - alert: ForgeSandboxWeakened
        expr: forge_sandbox_info{tier="landlock"}
        labels: { severity: warning }
        annotations:
          summary: The namespaces tier is not in force. /status says why.

      - alert: ForgeCommandsHitLimits
        expr: increase(forge_sandbox_commands_total{result="limit"}[30m]) >= 5
        labels: { severity: warning }
        annotations:
          summary: Commands keep being ended at a limit of the sandbox.

      - alert: ForgeAdvisoriesStale
        expr: forge_advisories_age_seconds > 30 * 86400 or (forge_ready unless forge_advisories_age_seconds)
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: The advisories are missing or over 30 days old. Run `forge vulndb update`.

  - name: forge-mesh
    rules:
      - alert: ForgePeerDown
        expr: forge_peer_up == 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Forge cannot reach {{ $labels.peer }}.

      - alert: ForgeCallbacksDropped
        expr: increase(forge_callbacks_total{result="dropped"}[30m]) > 0
        labels: { severity: warning }
        annotations:
          summary: A callback was given up, so a caller has not heard its result.
