# For a Prometheus on Forge's network. It reaches Forge through no proxy, and so needs no key.
global:
  scrape_interval: 15s
  evaluation_interval: 1m

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: forge
    static_configs:
      - targets: ["forge:8000"]
