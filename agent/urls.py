"""The agent's routes."""

from django.urls import path

from agent import runs, views
from agent.mcp import views as mcp

urlpatterns = [
    path("runs/", views.run_list, name="runs"),
    path("runs/failed/", views.deal_with_failed, name="failed_runs"),
    path("runs/<id:pk>/", views.run_page, name="run"),
    path("runs/<id:pk>/follow-up/", views.follow_up, name="follow_up"),
    path("runs/<id:pk>/retry/", views.steer, {"action": runs.retry}, name="retry"),
    path("runs/<id:pk>/cancel/", views.steer, {"action": runs.cancel}, name="cancel"),
    path("runs/<id:pk>/extend/", views.steer, {"action": runs.extend}, name="extend"),
    path("mcp/", mcp.page, name="mcp"),
    path("mcp/servers/<id:pk>/check/", mcp.check, name="check_server"),
    path("mcp/tools/<id:pk>/accept/", mcp.accept, name="accept_tool"),
]
