# For `promtool test rules`. Each alert is quiet at one time, and at another fires for all instances but the healthy.
rule_files: [../alerts.yaml]

tests:
  - interval: 1m
    input_series:
      - { series: 'up{instance="bad",job="forge"}', values: 0x10 }
      - { series: 'up{instance="good",job="forge"}', values: 1x10 }
      - { series: 'up{instance="other",job="memora"}', values: 0x10 }
    alert_rule_test:
      - { alertname: ForgeDown, eval_time: 1m }
      - alertname: ForgeDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: { severity: critical, instance: bad, job: forge }
            exp_annotations: { summary: "Forge does not answer. Its log says why it stopped." }

  - interval: 1m
    input_series:
      - { series: 'up{instance="other",job="memora"}', values: 1x10 }
    alert_rule_test:
      - { alertname: ForgeDown, eval_time: 1m }
      - alertname: ForgeDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: { severity: critical, job: forge }
            exp_annotations: { summary: "Forge does not answer. Its log says why it stopped." }

  - interval: 1m
    input_series:
      - { series: 'forge_ready{instance="bad"}', values: 0x10 }
      - { series: 'forge_ready{instance="good"}', values: 1 1 1 1 0 0 1 }
    alert_rule_test:
      - { alertname: ForgeNotReady, eval_time: 1m }
      - alertname: ForgeNotReady
        eval_time: 5m
        exp_alerts:
          - exp_labels: { severity: critical, instance: bad }
            exp_annotations: { summary: "Forge takes no work. Look at its database and its free disk space." }

  - interval: 1m
    input_series:
      - { series: 'forge_uptime_seconds{instance="bad"}', values: 60 5 65 5 65 5 65 }
      - { series: 'forge_uptime_seconds{instance="good"}', values: 60 5 65 5 65 125 185 }
    alert_rule_test:
      - { alertname: ForgeRestarting, eval_time: 4m }
      - alertname: ForgeRestarting
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad }
            exp_annotations: { summary: "Forge keeps restarting. Look at its log and the host's memory." }

  - interval: 1m
    input_series:
      - { series: 'forge_errors_total{instance="bad"}', values: 0+6x30 }
      - { series: 'forge_requests_total{instance="bad",code="200"}', values: 0+94x30 }
      - { series: 'forge_requests_total{instance="bad",code="503"}', values: 0+6x30 }
      - { series: 'forge_errors_total{instance="good"}', values: 0+4x30 }
      - { series: 'forge_requests_total{instance="good",code="200"}', values: 0+96x30 }
      - { series: 'forge_requests_total{instance="good",code="503"}', values: 0+4x30 }
    alert_rule_test:
      - { alertname: ForgeServerErrors, eval_time: 5m }
      - alertname: ForgeServerErrors
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad }
            exp_annotations: { summary: "Over 5% of replies are 5xx." }

  - interval: 1m
    input_series:
      - { series: 'forge_queue_jobs{instance="bad",state="waiting"}', values: 81x20 }
      - { series: 'forge_queue_capacity{instance="bad"}', values: 100x20 }
      - { series: 'forge_queue_jobs{instance="good",state="waiting"}', values: 80x20 }
      - { series: 'forge_queue_capacity{instance="good"}', values: 100x20 }
    alert_rule_test:
      - { alertname: ForgeQueueNearlyFull, eval_time: 5m }
      - alertname: ForgeQueueNearlyFull
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad }
            exp_annotations: { summary: "The queue is over 80% full. Add workers, or raise FORGE_MAX_QUEUE." }

  - interval: 1m
    input_series:
      - { series: 'forge_queue_jobs{instance="bad",state="waiting"}', values: 1x20 }
      - { series: 'forge_queue_jobs{instance="bad",state="running"}', values: 0x20 }
      - { series: 'forge_queue_jobs{instance="good",state="waiting"}', values: 50x20 }
      - { series: 'forge_queue_jobs{instance="good",state="running"}', values: 2x20 }
      - { series: 'forge_queue_jobs{instance="idle",state="waiting"}', values: 0x20 }
      - { series: 'forge_queue_jobs{instance="idle",state="running"}', values: 0x20 }
    alert_rule_test:
      - { alertname: ForgeQueueStalled, eval_time: 5m }
      - alertname: ForgeQueueStalled
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: critical, instance: bad, state: waiting }
            exp_annotations: { summary: "Tasks are waiting, and no worker takes them." }

  - interval: 1m
    input_series:
      - { series: 'forge_tasks_total{instance="bad",status="FAILED"}', values: 0+2x20 }
      - { series: 'forge_tasks_total{instance="bad",status="COMPLETED"}', values: 0+1x20 }
      - { series: 'forge_tasks_total{instance="good",status="FAILED"}', values: 0+2x20 }
      - { series: 'forge_tasks_total{instance="good",status="COMPLETED"}', values: 0+3x20 }
    alert_rule_test:
      - { alertname: ForgeTasksFailing, eval_time: 3m }
      - alertname: ForgeTasksFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad, status: FAILED }
            exp_annotations: { summary: "Most tasks fail. Each one's error says whether its goal or Forge is at fault." }

  - interval: 1m
    input_series:
      - { series: 'forge_checks_total{instance="bad",check="browser",status="unavailable"}', values: 0 0 0 1x40 }
      - { series: 'forge_checks_total{instance="first",check="browser",status="unavailable"}', values: _ _ _ 1x40 }
      - { series: 'forge_checks_total{instance="good",check="browser",status="failed"}', values: 0+1x40 }
    alert_rule_test:
      - { alertname: ForgeCheckUnavailable, eval_time: 40m }
      - alertname: ForgeCheckUnavailable
        eval_time: 5m
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad, check: browser, status: unavailable }
            exp_annotations: { summary: "The browser check lacks a tool or a registry." }
          - exp_labels: { severity: warning, instance: first, check: browser, status: unavailable }
            exp_annotations: { summary: "The browser check lacks a tool or a registry." }

  - interval: 1m
    input_series:
      - { series: 'forge_model_calls_total{instance="bad",provider="openai",result="failed"}', values: 0+1x10 }
      - { series: 'forge_model_calls_total{instance="good",provider="openai",result="ok"}', values: 0+1x10 }
    alert_rule_test:
      - { alertname: ForgeModelFailing, eval_time: 1m }
      - alertname: ForgeModelFailing
        eval_time: 5m
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad, provider: openai, result: failed }
            exp_annotations: { summary: "Calls to openai fail. Look at its key and its quota." }

  - interval: 1m
    input_series:
      - { series: 'forge_sandbox_info{instance="bad",tier="process"}', values: '1' }
      - { series: 'forge_sandbox_info{instance="good",tier="landlock"}', values: 1x10 }
    alert_rule_test:
      - { alertname: ForgeUnconfined, eval_time: 10m }
      - alertname: ForgeUnconfined
        eval_time: 1m
        exp_alerts:
          - exp_labels: { severity: critical, instance: bad, tier: process }
            exp_annotations: { summary: "Commands run unconfined, and can read Forge's keys." }

  - interval: 1m
    input_series:
      - { series: 'forge_sandbox_info{instance="bad",tier="landlock"}', values: '1' }
      - { series: 'forge_sandbox_info{instance="good",tier="namespaces"}', values: 1x10 }
    alert_rule_test:
      - { alertname: ForgeSandboxWeakened, eval_time: 10m }
      - alertname: ForgeSandboxWeakened
        eval_time: 1m
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad, tier: landlock }
            exp_annotations: { summary: "The namespaces tier is not in force. /status says why." }

  - interval: 1m
    input_series:
      - { series: 'forge_sandbox_commands_total{instance="bad",result="limit"}', values: 0+1x10 }
      - { series: 'forge_sandbox_commands_total{instance="good",result="failed"}', values: 0+1x10 }
    alert_rule_test:
      - { alertname: ForgeCommandsHitLimits, eval_time: 2m }
      - alertname: ForgeCommandsHitLimits
        eval_time: 8m
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad, result: limit }
            exp_annotations: { summary: "Commands keep being ended at a limit of the sandbox." }

  - interval: 1m
    input_series:
      - { series: 'forge_ready{instance="bad"}', values: 1x70 }
      - { series: 'forge_advisories_age_seconds{instance="bad"}', values: 2600000x70 }
      - { series: 'forge_ready{instance="good"}', values: 1x70 }
      - { series: 'forge_advisories_age_seconds{instance="good"}', values: 2500000x70 }
      - { series: 'forge_ready{instance="no-copy"}', values: 1x70 }
    alert_rule_test:
      - { alertname: ForgeAdvisoriesStale, eval_time: 30m }
      - alertname: ForgeAdvisoriesStale
        eval_time: 65m
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad }
            exp_annotations: { summary: "The advisories are missing or over 30 days old. Run `forge vulndb update`." }
          - exp_labels: { severity: warning, instance: no-copy }
            exp_annotations: { summary: "The advisories are missing or over 30 days old. Run `forge vulndb update`." }

  - interval: 1m
    input_series:
      - { series: 'forge_peer_up{instance="bad",peer="memora"}', values: 0x20 }
      - { series: 'forge_peer_up{instance="good",peer="memora"}', values: 1x20 }
    alert_rule_test:
      - { alertname: ForgePeerDown, eval_time: 10m }
      - alertname: ForgePeerDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad, peer: memora }
            exp_annotations: { summary: "Forge cannot reach memora." }

  - interval: 1m
    input_series:
      - { series: 'forge_callbacks_total{instance="bad",result="dropped"}', values: 0 0 0 1x40 }
      - { series: 'forge_callbacks_total{instance="good",result="retried"}', values: 0+1x40 }
    alert_rule_test:
      - { alertname: ForgeCallbacksDropped, eval_time: 40m }
      - alertname: ForgeCallbacksDropped
        eval_time: 5m
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad, result: dropped }
            exp_annotations: { summary: "A callback was given up, so a caller has not heard its result." }
