# Alert rules for Prometheus. Every web process of a desk gives the same figures, so each rule takes
# the highest within a job. Name that job `kitebase`, or anything that starts so for several desks.
groups:
  - name: kitebase
    rules:
      - alert: KitebaseDown
        expr: max by (job) (up{job=~"kitebase.*"}) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No web process can be scraped. Check the desk, its database and the token.

      - alert: KitebaseNotSweeping
        expr: max by (job) (kitebase_sweep_age_seconds) > 90
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No worker is sweeping, so no mail comes in and no reply leaves.

      - alert: KitebaseOutage
        expr: max by (job, service) (kitebase_outage) == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The service “{{ $labels.service }}” of the desk is failing."

      - alert: KitebaseUnknownOutcome
        expr: max by (job) (kitebase_unknown_outcomes) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: A reply or a refund may have gone through. Someone must record on its card whether it did.

      - alert: KitebaseEffectStuck
        expr: >
          max by (job) (kitebase_oldest_effect_age_seconds) > 1800
          unless max by (job) (kitebase_agent_stopped + kitebase_tools_stopped) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Something that was cleared over half an hour ago has still not happened.

      - alert: KitebaseRunsNeedAPerson
        expr: max by (job) (kitebase_failed_runs + kitebase_limited_runs) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: A run has failed or stopped at a limit. Retry, extend or dismiss it on the Runs page.

      - alert: KitebaseCustomersOverdue
        expr: max by (job) (kitebase_customers_overdue) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A customer has waited for longer than the desk's target.

      # Three days outlast a weekend, and leave a day before a draft expires by default.
      - alert: KitebaseCardForgotten
        expr: max by (job) (kitebase_oldest_card_age_seconds) > 3 * 86400
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A card has waited for a decision for three days.

      - alert: KitebaseBudgetNearlySpent
        expr: max by (job) (kitebase_spend_today_usd) > 0.8 * max by (job) (kitebase_daily_budget_usd)
        labels: {severity: warning}
        annotations:
          summary: Over 80% of the day's budget is spent. Once all of it is, drafts wait for tomorrow.

      - alert: KitebaseLeftStopped
        expr: max by (job) (kitebase_agent_stopped) == 1
        for: 4h
        labels: {severity: warning}
        annotations:
          summary: The agent has been stopped for four hours. A manager can start it again.
