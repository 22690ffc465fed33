"""The gate's routes."""

from django.urls import path

from approvals.views import batch, metrics, oversight, policy, switch

urlpatterns = [
    path("review/batch/", batch.batch, name="batch"),
    path("policy/", policy.policy, name="policy"),
    path("policy/edit/", policy.edit, name="edit_policy"),
    path("policy/<id:number>/", policy.policy, name="policy_version"),
    path("policy/suggestions/<tool>/<kind>/", policy.suggestion, name="suggestion"),
    path("switch/", switch.throw, name="switch"),
    path("metrics/", metrics.dashboard, name="metrics"),
    path("metrics/calls/", metrics.calls, name="metric_calls"),
    path("metrics/download/", metrics.download, name="metrics_csv"),
    path("spot-checks/", oversight.checks, name="spot_checks"),
    path("spot-checks/<id:pk>/", oversight.approve, name="spot_check"),
    path("review/<id:pk>/incident/", oversight.report, name="report_incident"),
    path("incidents/<id:pk>/restore/", oversight.restore, name="restore_rule"),
]
