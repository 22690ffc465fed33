# For `promtool test rules`. Each alert fires once its fault has lasted, and at no other time.
rule_files: [../../deploy/alerts.yml]
evaluation_interval: 1m

tests:
  - name: one process that answers is enough
    interval: 1m
    input_series:
      - {series: 'up{job="kitebase", instance="a"}', values: 0x20}
      - {series: 'up{job="kitebase", instance="b"}', values: 1x9 0x10}
      - {series: 'up{job="something else"}', values: 0x20}
    promql_expr_test:
      - {expr: &firing 'sum without (alertstate, severity) (ALERTS{alertstate="firing"})', eval_time: 11m}
      - expr: *firing
        eval_time: 12m
        exp_samples: [{labels: '{alertname="KitebaseDown", job="kitebase"}', value: 1}]

  - name: a desk that is busy and sound
    interval: 1m
    input_series:
      - {series: 'up{job="kitebase"}', values: 1x300}
      - {series: 'kitebase_sweep_age_seconds{job="kitebase"}', values: 32x300}
      - {series: 'kitebase_outage{job="kitebase", service="model"}', values: 0x296 1x3}
      - {series: 'kitebase_unknown_outcomes{job="kitebase"}', values: 0x280 1x19}
      - {series: 'kitebase_oldest_effect_age_seconds{job="kitebase"}', values: 0+60x300}
      - {series: 'kitebase_agent_stopped{job="kitebase"}', values: 0x300}
      - {series: 'kitebase_tools_stopped{job="kitebase"}', values: 1x300}
      - {series: 'kitebase_failed_runs{job="kitebase"}', values: 0x250 1x49}
      - {series: 'kitebase_limited_runs{job="kitebase"}', values: 0x300}
      - {series: 'kitebase_customers_overdue{job="kitebase"}', values: 0x300}
      - {series: 'kitebase_oldest_card_age_seconds{job="kitebase"}', values: 230000+60x300}
      - {series: 'kitebase_spend_today_usd{job="kitebase"}', values: 40x300}
      - {series: 'kitebase_daily_budget_usd{job="kitebase"}', values: 50x300}
    promql_expr_test:
      - {expr: *firing, eval_time: 300m}

  - name: a desk with every fault, and two processes that tell of one outage
    interval: 1m
    input_series:
      - {series: 'kitebase_sweep_age_seconds{job="kitebase"}', values: 0+60x60}
      - {series: 'kitebase_outage{job="kitebase", instance="a", service="sending"}', values: 1x60}
      - {series: 'kitebase_outage{job="kitebase", instance="b", service="sending"}', values: 1x60}
      - {series: 'kitebase_outage{job="kitebase", instance="a", service="model"}', values: 0x60}
      - {series: 'kitebase_unknown_outcomes{job="kitebase"}', values: 1x60}
      - {series: 'kitebase_oldest_effect_age_seconds{job="kitebase"}', values: 0+60x60}
      - {series: 'kitebase_agent_stopped{job="kitebase"}', values: 0x60}
      - {series: 'kitebase_tools_stopped{job="kitebase"}', values: 0x60}
      - {series: 'kitebase_failed_runs{job="kitebase"}', values: 0x60}
      - {series: 'kitebase_limited_runs{job="kitebase"}', values: 1x60}
      - {series: 'kitebase_customers_overdue{job="kitebase"}', values: 2x60}
      - {series: 'kitebase_oldest_card_age_seconds{job="kitebase"}', values: 259000+60x60}
      - {series: 'kitebase_spend_today_usd{job="kitebase"}', values: 41x60}
      - {series: 'kitebase_daily_budget_usd{job="kitebase"}', values: 50x60}
    promql_expr_test:
      - expr: *firing
        eval_time: 60m
        exp_samples:
          - {labels: '{alertname="KitebaseNotSweeping", job="kitebase"}', value: 1}
          - {labels: '{alertname="KitebaseOutage", job="kitebase", service="sending"}', value: 1}
          - {labels: '{alertname="KitebaseUnknownOutcome", job="kitebase"}', value: 1}
          - {labels: '{alertname="KitebaseEffectStuck", job="kitebase"}', value: 1}
          - {labels: '{alertname="KitebaseRunsNeedAPerson", job="kitebase"}', value: 1}
          - {labels: '{alertname="KitebaseCustomersOverdue", job="kitebase"}', value: 1}
          - {labels: '{alertname="KitebaseCardForgotten", job="kitebase"}', value: 1}
          - {labels: '{alertname="KitebaseBudgetNearlySpent", job="kitebase"}', value: 1}
    alert_rule_test:
      - alertname: KitebaseOutage
        eval_time: 5m
        exp_alerts:
          - exp_labels: {job: kitebase, service: sending, severity: critical}
            exp_annotations: {summary: The service “sending” of the desk is failing.}

  - name: a stop that is forgotten
    interval: 1m
    input_series:
      - {series: 'kitebase_agent_stopped{job="kitebase"}', values: 1x240}
    promql_expr_test:
      - {expr: *firing, eval_time: 239m}
      - expr: *firing
        eval_time: 240m
        exp_samples: [{labels: '{alertname="KitebaseLeftStopped", job="kitebase"}', value: 1}]
